"""Texts as arrays of tokens, many texts at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Bytes, Floats, Ints, Keys, bounds_of, owners, ranges
from luchs_corpus.characters import (
    ACCENT,
    DIGIT,
    FOLDED,
    KINDS,
    LOWER,
    PUNCTUATION,
    SPACE,
    SYMBOL,
    UPPER,
    CodePoints,
    code_points,
)
from luchs_corpus.kernels import kernel
from luchs_corpus.sentences import sentence_ends

_COMMA, _POINT, _ZERO, _MINUS = map(ord, ",.0-")
_GRADES = int.from_bytes(b"X"), int.from_bytes(b"XX")
_SHAPE_OF_KIND = np.frombuffer(b"????xXd?", np.uint8)
_SHAPE_LENGTH = 8
SUFFIX_LENGTH = 3


class Tokens(NamedTuple):
    """Words, numbers ("1,300.5" is one) and single marks, grouped into sentences."""

    bounds: Ints
    """Sentence s is tokens `bounds[s]` to `bounds[s + 1]`. None is empty."""
    texts: Ints
    """For each sentence, which text it is from. The other arrays have an element for each token."""
    starts: Ints
    ends: Ints
    """Offsets into the token's own text, in code points."""
    words: Keys
    """The same for any case and accents."""
    suffixes: Keys
    shapes: Keys
    """Up to eight bytes such as "Xx", "XX", "dddd" or "d,ddd"."""
    kinds: Bytes
    """The kind of the first character."""
    numbers: Floats
    """NaN for what is not a number."""

    def positions(self, sentences: Ints) -> Ints:
        return ranges(self.bounds[sentences], self.bounds[sentences + 1])

    def select(self, sentences: Ints) -> "Tokens":
        positions = self.positions(sentences)
        bounds = bounds_of(self.bounds[sentences + 1] - self.bounds[sentences])
        return Tokens._make([bounds, self.texts[sentences], *(column.take(positions) for column in self[2:])])

    def part(self, first: int, end: int) -> "Tokens":
        """A run of sentences, without copying their tokens."""
        bounds = self.bounds[first : end + 1]
        positions = slice(bounds[0], bounds[-1])
        return Tokens._make([bounds - bounds[0], self.texts[first:end], *(column[positions] for column in self[2:])])

    def text_of_each(self) -> Ints:
        return np.repeat(self.texts, np.diff(self.bounds))

    def sentence_ranks(self) -> Ints:
        """Each sentence's number within its text."""
        return np.arange(len(self.texts)) - np.searchsorted(self.texts, self.texts)


def tokenise(texts: Sequence[str]) -> Tokens:
    ends = [list(sentence_ends(text)) for text in texts]
    text_of_sentence = owners(bounds_of([len(of_text) for of_text in ends]))
    return _tokenise(texts, text_of_sentence, np.array([end for of_text in ends for end in of_text], np.int64))


def tokenise_phrases(phrases: Sequence[str]) -> Tokens:
    """Tokenise short texts, such as titles and values, that are one sentence each."""
    return _tokenise(phrases, np.arange(len(phrases)), np.fromiter(map(len, phrases), np.int64, len(phrases)))


def word_keys(words: Sequence[str]) -> Keys:
    return tokenise_phrases(words).words


def _tokenise(texts: Sequence[str], text_of_sentence: Ints, ends: Ints) -> Tokens:
    origins = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)[text_of_sentence]
    points = code_points(" ".join(texts))
    bounds, starts, ends = _cut(points, KINDS, origins + ends)
    columns = _describe(points, KINDS, FOLDED, starts, ends)
    lengths = np.diff(bounds)
    origins = np.repeat(origins, lengths)
    return Tokens(
        bounds_of(lengths[lengths > 0]), text_of_sentence[lengths > 0], starts - origins, ends - origins, *columns
    )


@kernel(inline="always")
def mix(key: np.uint64, other: np.uint64) -> np.uint64:
    """The key of a sequence, from the key of its beginning and its next element."""
    key = (key ^ other) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return key ^ (key >> np.uint64(29))


@kernel()
def _cut(points: CodePoints, kinds: Bytes, sentence_ends: Ints) -> tuple[Ints, Ints, Ints]:
    bounds = np.zeros(len(sentence_ends) + 1, np.int64)
    starts, ends = np.empty(len(points), np.int64), np.empty(len(points), np.int64)
    count = at = 0
    for sentence, stop in enumerate(sentence_ends):
        while at < stop:
            kind = kinds[points[at]]
            at += 1
            if kind in (SPACE, ACCENT):
                continue
            starts[count] = at - 1
            while kind >= LOWER and at < stop:
                if kinds[points[at]] < LOWER and not (
                    (points[at] == _COMMA or points[at] == _POINT)
                    and at + 1 < stop
                    and kinds[points[at - 1]] == kinds[points[at + 1]] == DIGIT
                ):
                    break
                at += 1
            ends[count] = at
            count += 1
        bounds[sentence + 1] = count
    return bounds, starts[:count], ends[:count]


@kernel()
def _describe(
    points: CodePoints, kinds: Bytes, folded: CodePoints, starts: Ints, ends: Ints
) -> tuple[Keys, Keys, Keys, Bytes, Floats]:
    count = len(starts)
    words, suffixes, shapes = np.empty(count, np.uint64), np.empty(count, np.uint64), np.empty(count, np.uint64)
    first_kinds, numbers = np.empty(count, np.uint8), np.empty(count, np.float64)
    for token in range(count):
        word = suffix = shape = np.uint64(0)
        previous = run = length = 0
        for at in range(starts[token], ends[token]):
            letter, kind = np.uint64(folded[points[at]]), kinds[points[at]]
            if letter:
                word = mix(word, letter)
                suffix = suffix << np.uint64(21) | letter
            run = run + 1 if kind == previous else 1
            previous = kind
            if length < _SHAPE_LENGTH and kind != ACCENT and run <= (4 if kind == DIGIT else 2 if kind == UPPER else 1):
                sign = letter if kind == PUNCTUATION and letter < 128 else np.uint64(_SHAPE_OF_KIND[kind])
                shape = shape << np.uint64(8) | sign
                length += 1
        words[token], suffixes[token], shapes[token] = word, suffix << np.uint64(1), shape
        first_kinds[token] = kinds[points[starts[token]]]
        # The minus of a grade such as "AB-" counts as its plus does.
        if shape == _MINUS and token and shapes[token - 1] in _GRADES and ends[token - 1] == starts[token]:
            joins = token + 1 < count and starts[token + 1] == ends[token] and kinds[points[ends[token]]] >= LOWER
            first_kinds[token] = PUNCTUATION if joins else SYMBOL
        numbers[token] = _number(points, folded, starts[token], ends[token]) if first_kinds[token] == DIGIT else np.nan
    return words, suffixes, shapes, first_kinds, numbers


@kernel()
def _number(points: CodePoints, folded: CodePoints, start: int, end: int) -> float:
    """The number that a token starts with."""
    number, fraction = 0.0, 0.0
    for at in range(start, end):
        digit = int(folded[points[at]]) - _ZERO
        if 0 <= digit <= 9:
            number = number + digit * fraction if fraction else number * 10 + digit
            fraction /= 10
        elif points[at] == _POINT and not fraction:
            fraction = 0.1
        elif points[at] != _COMMA:
            break
    return number
