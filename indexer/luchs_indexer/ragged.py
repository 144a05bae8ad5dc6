"""Rows of unequal length, kept in two flat arrays."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Flags, Ints, bounds_of, ranges

PADDING = b"\xff"
"""Never part of UTF-8, so it can fill up rows of text."""


class Ragged(NamedTuple):
    """Row i is `values[offsets[i] : offsets[i + 1]]`."""

    values: Ints
    offsets: Ints

    @classmethod
    def of_lengths(cls, values: Ints, lengths: Ints) -> "Ragged":
        return cls(values, bounds_of(lengths))

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "Ragged":
        """Each one-line text as a row of UTF-8. A line feed ends each, so that many rows decode in one call."""
        values = np.frombuffer("\n".join([*texts, ""]).encode(), np.uint8)
        return cls(values, np.append(0, np.flatnonzero(values == ord("\n")) + 1))

    def texts(self) -> list[str]:
        texts = self.values.tobytes().translate(None, PADDING).decode().split("\n")
        texts.pop()
        return texts

    def lengths(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    def lengths_of(self, rows: Ints) -> Ints:
        return self.offsets[1:].take(rows) - self.offsets.take(rows)

    def take(self, rows: Ints) -> "Ragged":
        starts = self.offsets.take(rows)
        ends = self.offsets[1:].take(rows)
        return Ragged(self.values.take(ranges(starts, ends)), bounds_of(ends - starts))

    def views(self, rows: Ints) -> list[Ints]:
        """Some rows, neither copied nor read."""
        spans = zip(self.offsets.take(rows).tolist(), self.offsets[1:].take(rows).tolist(), strict=True)
        return [self.values[start:end] for start, end in spans]

    def blocks(self, size: int) -> Iterator[tuple[slice, "Ragged"]]:
        """Runs of whole rows with about `size` values each, for work that must not need memory for all at once."""
        cuts = np.searchsorted(self.offsets, np.arange(0, self.offsets[-1], size))
        for first, end in pairwise(sorted({*cuts.tolist(), len(self.offsets) - 1})):
            offsets = self.offsets[first : end + 1]
            yield slice(first, end), Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    differs = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs.nonzero()[0]


def sorted_pairs(firsts: Ints, seconds: Ints) -> tuple[Ints, Ints]:
    """Pairs of 32-bit numbers, in order. Packed into one number, they sort several times faster than by `argsort`."""
    pairs = firsts.astype(np.uint64) << np.uint64(32)
    pairs |= seconds.astype(np.uint64)
    pairs.sort()
    return (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.uint32)


def first_places(values: Ints) -> Ints:
    """Where each distinct value, which must fit in 32 bits, first occurs, in order of place."""
    ordered, places = sorted_pairs(values, np.arange(len(values)))
    return np.sort(places[run_starts(ordered)]).astype(np.intp)


def present(rows: Iterable[Ints], size: int) -> Flags:
    """Which of the numbers below `size` any of the rows holds."""
    flags = np.zeros(size, np.bool_)
    for row in rows:
        flags[row] = True
    return flags
