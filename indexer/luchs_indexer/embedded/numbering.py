"""Giving each distinct hash a row, at twelve bytes apiece where a dict would take a hundred."""

from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Flags, Ints


class SortedHashes(NamedTuple):
    hashes: Ints
    rows: Ints

    def find(self, hashes: Ints) -> tuple[Flags, Ints]:
        """Which of `hashes` are here, and the rows of those that are."""
        if not len(self.hashes):
            return np.zeros(len(hashes), np.bool_), self.rows
        places = self.hashes.searchsorted(hashes)
        found = self.hashes.take(places, mode="clip") == hashes
        return found, self.rows[places[found]]


class Numbering:
    """The hashes of a growing table, in a few sorted runs. Only runs of like size are merged, which is seldom."""

    def __init__(self, hashes: Ints) -> None:
        order = hashes.argsort()
        self._runs = [SortedHashes(hashes[order], order.astype(np.uint32))]
        self._size = len(hashes)

    def number(self, hashes: Ints) -> tuple[Ints, Ints]:
        """The row of each hash, and the places in `hashes` of the rows that are new, in the order of those rows."""
        distinct, firsts, inverse = np.unique(hashes, return_index=True, return_inverse=True)
        rows = np.empty(len(distinct), np.uint32)
        new = np.arange(len(distinct))
        for run in self._runs:
            found, known_rows = run.find(distinct[new])
            rows[new[found]] = known_rows
            new = new[~found]

        # Rows follow the input's order, which keeps a list's phrases near each other on disk.
        arrivals = new[firsts[new].argsort()]
        rows[arrivals] = np.arange(self._size, self._size + len(new))
        self._size += len(new)
        self._keep(SortedHashes(distinct[new], rows[new]))
        return rows[inverse], firsts[arrivals]

    def _keep(self, run: SortedHashes) -> None:
        while self._runs and len(self._runs[-1].hashes) <= 2 * len(run.hashes):
            hashes, rows = map(np.concatenate, zip(self._runs.pop(), run, strict=True))
            order = hashes.argsort(kind="stable")
            run = SortedHashes(hashes[order], rows[order])
        self._runs.append(run)
