"""What each character is to the tokeniser, as two tables by code point that fill as characters are met."""

import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

CodePoints = NDArray[np.uint32]

# Kinds from LOWER on join up into words; each of the others is a token alone. Zero is "not met yet".
SPACE, PUNCTUATION, SYMBOL, LOWER, UPPER, DIGIT, ACCENT = range(1, 8)

KINDS = np.zeros(sys.maxunicode + 1, np.uint8)
FOLDED = np.zeros(sys.maxunicode + 1, np.uint32)
"""The character without case or accent, and one for all dashes and quotes; zero for one that doesn't count."""

_LOOK_ALIKES = dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("‘’`´", "'") | dict.fromkeys("“”„«»", '"')


def code_points(text: str) -> CodePoints:
    """The text as an array, each of whose characters is in the tables."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    rare = points[points > 127]
    for point in np.unique(rare[KINDS[rare] == 0]).tolist():
        _learn(point)
    return points


def _learn(point: int) -> None:
    character = chr(point)
    kind = _kind(character)
    if kind == DIGIT:
        FOLDED[point] = ord("0") + unicodedata.decimal(character)
    elif kind != ACCENT or not (unicodedata.combining(character) or unicodedata.category(character) == "Cf"):
        plain = unicodedata.normalize("NFD", _LOOK_ALIKES.get(character, character).casefold())
        # Hangul syllables also decompose, but into letters.
        FOLDED[point] = ord(plain[0]) if all(map(unicodedata.combining, plain[1:])) else point
    KINDS[point] = kind


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs") or character in "\u200b\ufeff":
        return SPACE
    if category[0] == "M" or category == "Cf":
        return ACCENT
    if category == "Nd":
        return DIGIT
    if category in ("Lu", "Lt"):
        return UPPER
    # Chinese and Japanese put no spaces between words, and "C++" is not "C".
    if "\u3040" <= character <= "\u9fff" or character in "+#":
        return SYMBOL
    return LOWER if category[0] in "LN" else PUNCTUATION


for _point in range(128):
    _learn(_point)
