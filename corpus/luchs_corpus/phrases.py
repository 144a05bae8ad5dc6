"""The phrase key: what two spellings of one phrase have in common."""

import re
import unicodedata

# Signs that tell one name from another, as in C, C++ and C#. Currency signs count too.
MEANINGFUL_SIGNS = "+#&%°♯♭"
# Normalising takes time with the square of a run of accents, so a long text goes in pieces, cut at spaces if it can be.
_LONGEST_PIECE = 200
_PIECE = re.compile(rf".{{1,{_LONGEST_PIECE}}}(?![^ ])|.{{1,{_LONGEST_PIECE}}}", re.DOTALL)


def phrase_key(text: str) -> str:
    """The words and meaningful signs of `text`, folded and joined by single spaces; empty if it has none.

    Each sign stands alone, so a text has the same key before and after it is cut into tokens.
    """
    if not text.isascii():
        # NFKC would turn an acute accent that stands for an apostrophe into a stray combining mark.
        folded = _nfkc(_nfkc(text.replace("´", "'")).casefold())
        text = _nfkc(folded.translate(_KEY_CHARACTERS))
    elif text.replace(" ", "").isalnum():
        text = text.lower()
    else:
        text = text.lower().translate(_KEY_CHARACTERS)
    return " ".join(text.split())


def _nfkc(text: str) -> str:
    if len(text) > _LONGEST_PIECE:
        return "".join(map(_nfkc, _PIECE.findall(text)))
    return unicodedata.normalize("NFKC", text)


class _KeyCharacters(dict[int, str]):
    """What each character becomes in a key, worked out on first sight: all of Unicode would slow every start."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, ""):
            self[code] = ""
        elif category[0] in "LMN":
            self[code] = character
        elif category == "Sc" or character in MEANINGFUL_SIGNS:
            self[code] = f" {character} "
        else:
            self[code] = " "
        return self[code]


_KEY_CHARACTERS = _KeyCharacters()
