"""Lexicon and Gaussian features. Each gives every token a mark: a byte with a bit for each of its features."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Bytes, Floats, Ints, Keys, bounds_of, distinct
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import Tokens
from luchs_extractor.phrases import find_mentions
from luchs_extractor.tables import KeyTable

TIERS = 4
"""Bit i of a mark says that the token is in a phrase of tier i, or within i + 1 deviations of the mean."""
BEGINS, ENDS = 1 << TIERS, 2 << TIERS
MARK_BITS = TIERS + 2
_ALL_TIERS = BEGINS - 1


class Lexicon(Struct, tag=True):
    name: str
    keys: Keys
    tiers: Bytes
    """For each phrase, the first tier that holds it."""
    beginnings: Keys

    def feature_name(self, bit: int) -> str:
        place = (
            f"in tier {bit} of" if bit < TIERS else "begins a phrase of" if 1 << bit == BEGINS else "ends a phrase of"
        )
        return f"{place} lexicon '{self.name}'"


class Gaussian(Struct, tag=True):
    mean: float
    deviation: float

    def feature_name(self, bit: int) -> str:
        return f"within {bit + 1}σ of {self.mean:g}"


class Marker(Struct):
    """Many lexicons and Gaussians in one, with a column of marks for each."""

    phrases: KeyTable
    bounds: Ints
    """Phrase p has `columns` and `marks` from `bounds[p]` to `bounds[p + 1]`."""
    columns: Ints
    marks: Bytes
    gaussians: Floats
    """Each column's mean and deviation; NaN for a lexicon."""

    @classmethod
    def of(cls, sources: Sequence[Lexicon | Gaussian]) -> "Marker":
        lexicons = {column: source for column, source in enumerate(sources) if isinstance(source, Lexicon)}
        no_keys = np.zeros(0, np.uint64)
        table = KeyTable(distinct(np.concatenate([no_keys, *(each.beginnings for each in lexicons.values())])))
        rows = table.find(np.concatenate([no_keys, *(each.keys for each in lexicons.values())]))
        tiers = np.concatenate([np.zeros(0, np.uint8), *(each.tiers for each in lexicons.values())])
        columns = np.repeat(np.array(list(lexicons), np.int32), [len(each.keys) for each in lexicons.values()])
        order = np.argsort(rows, kind="stable")
        gaussians = [
            (each.mean, each.deviation) if isinstance(each, Gaussian) else (np.nan, np.nan) for each in sources
        ]
        return cls(
            table,
            bounds_of(np.bincount(rows, minlength=len(table.keys))).astype(np.int32),
            columns[order],
            (_ALL_TIERS << tiers[order] & _ALL_TIERS).astype(np.uint8),
            np.array(gaussians, np.float64).reshape(-1, 2),
        )

    def mark(self, tokens: Tokens) -> Bytes:
        """A row for each token."""
        marks = np.zeros((len(tokens.words), len(self.gaussians)), np.uint8)
        _mark_phrases(marks, *find_mentions(tokens, self.phrases), self.bounds, self.columns, self.marks)
        _mark_numbers(marks, tokens.numbers, self.gaussians)
        return marks


@kernel()
def _mark_phrases(
    marks: Bytes, starts: Ints, ends: Ints, phrases: Ints, bounds: Ints, columns: Ints, phrase_marks: Bytes
) -> None:
    for mention, phrase in enumerate(phrases):
        for entry in range(bounds[phrase], bounds[phrase + 1]):
            column = columns[entry]
            for token in range(starts[mention], ends[mention]):
                marks[token, column] |= phrase_marks[entry]
            marks[starts[mention], column] |= BEGINS
            marks[ends[mention] - 1, column] |= ENDS


@kernel()
def _mark_numbers(marks: Bytes, numbers: Floats, gaussians: Floats) -> None:
    for token, number in enumerate(numbers):
        if np.isnan(number):
            continue
        for column in range(len(gaussians)):
            for band in range(TIERS):
                if abs(number - gaussians[column, 0]) <= (band + 1) * gaussians[column, 1]:
                    marks[token, column] |= 1 << band
