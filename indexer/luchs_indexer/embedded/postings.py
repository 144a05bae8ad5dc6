"""Working with long postings, each an ascending row of list numbers, without reading them through where that can be."""

import numpy as np

from luchs_corpus.arrays import Floats, Ints, distinct
from luchs_indexer.ragged import Ragged, present

READS_PER_PROBE = 16
"""A binary search takes about as long as looking up so many flags."""
FLAGS_PER_PROBE = 64
"""Or as clearing so many."""


def joined(rows: list[Ints]) -> Ragged:
    lengths = np.array([len(row) for row in rows], np.int64)
    return Ragged.of_lengths(np.concatenate([np.empty(0, np.uint32), *rows]), lengths)


def up_to(rows: list[Ints], norms: Floats, highest: Floats) -> Ints:
    """The lists of each row whose norm is at most that row's `highest`, ascending and distinct."""
    ends = norms.searchsorted(highest, "right").astype(np.uint32)
    return distinct(joined([row[: row.searchsorted(end)] for row, end in zip(rows, ends, strict=True)]).values)


def among(rows: list[Ints], lists: Ints) -> Ragged:
    """Of each row, what the ascending `lists` hold too."""
    size = _span([lists, *rows])
    if sum(min(len(row), len(lists)) for row in rows) * FLAGS_PER_PROBE < size:
        return joined([_common(row, lists) for row in rows])
    flags, longest_read = present([lists], size), READS_PER_PROBE * len(lists)
    return joined([row.compress(flags.take(row)) if len(row) < longest_read else _common(row, lists) for row in rows])


def union_size(rows: list[Ints]) -> int:
    *shorter, longest = sorted(rows, key=len)
    if sum(map(len, shorter)) * READS_PER_PROBE > len(longest):
        return int(np.count_nonzero(present(rows, _span(rows))))
    others = distinct(joined(shorter).values)
    return len(longest) + len(others) - len(_common(others, longest))


def _span(rows: list[Ints]) -> int:
    return max((int(row[-1]) + 1 for row in rows if len(row)), default=0)


def _common(some: Ints, others: Ints) -> Ints:
    few, many = sorted((some, others), key=len)
    common: Ints = few[many.take(many.searchsorted(few), mode="clip") == few]
    return common
