"""Where sentences end."""

from collections.abc import Iterator
from itertools import accumulate

import sentencex

# sentencex's time grows with the square of a paragraph's length, so a long text goes in windows.
WINDOW = 20_000


def sentence_ends(text: str, language: str = "en") -> Iterator[int]:
    """The offset after each sentence and the space behind it. Blank lines count as sentences."""
    start = 0
    while start < len(text):
        window = text[start : start + WINDOW]
        ends = list(accumulate(map(len, sentencex.segment(language, window)), initial=start))[1:]
        if start + WINDOW < len(text) and len(ends) > 1:
            ends.pop()  # cut by the window: the next one starts with it
        yield from ends
        start = ends[-1]
