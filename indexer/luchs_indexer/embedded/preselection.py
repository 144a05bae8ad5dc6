"""Leaving out, before any scoring, most of the lists that hold only the commonest seed."""

from collections.abc import Callable

import numpy as np

from luchs_corpus.arrays import Floats, Ints, distinct
from luchs_indexer.ragged import Ragged
from luchs_indexer.store import Preselection

FEW_LISTS = 1000
"""Scoring so many takes no longer than choosing among them."""
MARGIN = 1e-9
"""Cosines that differ by less may tie once they are rounded."""


def preselect(rows: list[Ints], norms: Callable[[Ints], Floats], wanted: Callable[[int], int] | None) -> Preselection:
    """Lists that hold just one seed rank by their norms alone, and a second seed can only raise a list's cosine."""
    counts = np.array([len(row) for row in rows], np.int64)
    if wanted is None or counts.max(initial=0) <= FEW_LISTS:
        return Preselection(_joined(rows), counts, len(distinct(_joined(rows).values)))

    commonest = int(counts.argmax())
    lists, others = rows[commonest], distinct(_joined(rows[:commonest] + rows[commonest + 1 :]).values)
    places = lists.searchsorted(others)
    shared = places[lists.take(places, mode="clip") == others]
    total = len(lists) + len(others) - len(shared)
    if 0 < (depth := wanted(total)) < len(lists):
        lengths = norms(lists)
        is_kept = lengths <= np.partition(lengths, depth - 1)[depth - 1] * (1 + MARGIN)
        is_kept[shared] = True
        rows = [*rows[:commonest], lists[is_kept], *rows[commonest + 1 :]]
    return Preselection(_joined(rows), counts, total)


def _joined(rows: list[Ints]) -> Ragged:
    lengths = np.array([len(row) for row in rows], np.int64)
    return Ragged.of_lengths(np.concatenate([np.empty(0, np.uint32), *rows]), lengths)
