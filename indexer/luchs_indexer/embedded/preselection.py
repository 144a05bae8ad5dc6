"""Leaving out, before any scoring, most of the lists that hold only common seeds.

Lists are numbered by rising norm, and a list's cosine is in proportion to its seeds' squared weights over its norm. So
each seed's postings can be cut at the norm past which not even all the commoner seeds could lift a list among the best.
"""

import math
from collections.abc import Callable

import numpy as np

from luchs_corpus.arrays import Floats, Ints, distinct
from luchs_indexer.embedded.postings import among, joined, union_size, up_to
from luchs_indexer.similarity import squared_weights
from luchs_indexer.store import Preselection

FEW_LISTS = 1000
"""Scoring so many takes no longer than choosing among them."""
NOTHING = 1e-100
"""Every list reaches this, and dividing by less could overflow."""
MARGIN = 1e-9
"""Cosines that differ by less may tie once they are rounded."""


def preselect(rows: list[Ints], norms: Floats, wanted: Callable[[int], int], threshold: float | None) -> Preselection:
    counts = np.array([len(row) for row in rows], np.int64)
    if counts.max(initial=0) <= FEW_LISTS:
        postings = joined(rows)
        return Preselection(postings, counts, len(distinct(postings.values)))

    total, squares = union_size(rows), squared_weights(counts)
    least = _reached_by_one_seed(rows, norms, squares, wanted(total))
    if threshold is not None:
        least = min(least, threshold * math.sqrt(squares.sum()))
    if least < NOTHING:
        return Preselection(joined(rows), counts, total)
    commonest_first = (-counts).argsort()
    highest = squares[commonest_first].cumsum() / least * (1 + MARGIN)
    return Preselection(among(rows, up_to([rows[seed] for seed in commonest_first], norms, highest)), counts, total)


def _reached_by_one_seed(rows: list[Ints], norms: Floats, squares: Floats, depth: int) -> float:
    """A sum of squared weights over a norm that at least `depth` lists reach."""
    if not depth:
        return math.inf
    edges = (square / norms[row[depth - 1]] for row, square in zip(rows, squares, strict=True) if len(row) >= depth)
    return float(max(edges, default=0))
