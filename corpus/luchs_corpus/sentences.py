"""Where sentences end."""

import re
from collections.abc import Iterator
from itertools import accumulate

import sentencex

# sentencex's time grows with the square of a paragraph's length, so a long text goes in windows.
WINDOW = 20_000
# Every fact carries its sentence, so text with no full stops is cut at a space.
LONGEST_SENTENCE = 2_000
# It panics on a space of several bytes, as in "A\u00a0.", and refuses lone surrogates.
UNSAFE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ud800-\udfff]")


def sentence_ends(text: str) -> Iterator[int]:
    """The offset after each sentence and the space behind it. Blank lines count as sentences."""
    start = 0
    while start < len(text):
        window = text[start : start + WINDOW]
        if not window.isascii():
            window = UNSAFE.sub(" ", window)
        ends = list(accumulate(map(len, sentencex.segment("en", window)), initial=start))[1:]
        if start + WINDOW < len(text) and len(ends) > 1:
            ends.pop()  # cut by the window: the next one starts with it
        for end in ends:
            while end - start > LONGEST_SENTENCE:
                start = text.rfind(" ", start, start + LONGEST_SENTENCE) + 1 or start + LONGEST_SENTENCE
                yield start
            yield (start := end)


def sentence_spans(text: str, by_lines: bool = False) -> Iterator[tuple[int, int]]:
    """Where each sentence is, without the space around it. With `by_lines`, each line is one."""
    start = 0
    for end in accumulate(len(line) + 1 for line in text.split("\n")) if by_lines else sentence_ends(text):
        if sentence := text[start:end].strip():
            start = text.index(sentence, start)
            yield start, start + len(sentence)
        start = end
