"""Leaving out, before any scoring, most of the lists that hold only one common seed.

Lists are numbered by rising norm. So those that hold just one seed come best first in its postings, and a second seed
can only raise a list's cosine.
"""

from collections.abc import Callable

import numpy as np

from luchs_corpus.arrays import Floats, Ints, distinct
from luchs_indexer.ragged import Ragged
from luchs_indexer.store import Preselection

FEW_LISTS = 1000
"""Scoring so many takes no longer than choosing among them."""
MARGIN = 1e-9
"""Cosines that differ by less may tie once they are rounded."""


def preselect(rows: list[Ints], norms: Floats, wanted: Callable[[int], int] | None) -> Preselection:
    counts = np.array([len(row) for row in rows], np.int64)
    if wanted is None or counts.max(initial=0) <= FEW_LISTS:
        postings = _joined(rows)
        return Preselection(postings, counts, len(distinct(postings.values)))

    total, shared = _overlap(rows)
    if 0 < (depth := wanted(total)) < counts.max():
        # A lone seed's cosine falls with the cost, norm × count². At least `depth` lists cost no more than this.
        cost = min(norms[row[depth - 1]] * len(row) ** 2 for row in rows if len(row) >= depth) * (1 + MARGIN)
        ends = norms.searchsorted(cost / np.maximum(counts, 1.0) ** 2, "right").astype(np.uint32)
        rows = [_cut(row, end, shared) if len(row) > FEW_LISTS else row for row, end in zip(rows, ends, strict=True)]
    return Preselection(_joined(rows), counts, total)


def _overlap(rows: list[Ints]) -> tuple[int, Ints]:
    """How many lists are in any row, and which are in several. The longest row is only probed, never read through."""
    *shorter, longest = sorted(rows, key=len)
    hits = np.sort(_joined(shorter).values)
    is_repeat = hits[1:] == hits[:-1]
    others = np.concatenate([hits[:1], hits[1:][~is_repeat]])
    in_longest = _common(others, longest)
    return len(longest) + len(others) - len(in_longest), distinct(np.concatenate([hits[1:][is_repeat], in_longest]))


def _cut(row: Ints, end: int, shared: Ints) -> Ints:
    """The row's lists before `end`, and its shared ones from there on."""
    place = row.searchsorted(end)
    return np.concatenate([row[:place], _common(row[place:], shared)])


def _common(some: Ints, others: Ints) -> Ints:
    """What two ascending arrays both hold."""
    few, many = sorted((some, others), key=len)
    common: Ints = few[many.take(many.searchsorted(few), mode="clip") == few]
    return common


def _joined(rows: list[Ints]) -> Ragged:
    lengths = np.array([len(row) for row in rows], np.int64)
    return Ragged.of_lengths(np.concatenate([np.empty(0, np.uint32), *rows]), lengths)
