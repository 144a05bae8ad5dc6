"""Statistics within groups of rows, given back for each row."""

import numpy as np

from luchs_corpus.arrays import Floats, Ints, Keys
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import mix
from luchs_extractor.tables import ABSENT, slot_of


def combined(*columns: Ints | Keys) -> Keys:
    """One key for each row's values."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        column = np.ascontiguousarray(column)
        _mix_in(keys, column.view(np.uint64) if column.itemsize == 8 else column.astype(np.uint64))
    return keys


class Groups:
    """The rows that agree in all of some columns."""

    def __init__(self, *columns: Ints | Keys) -> None:
        self.numbers, self.ordinals = _number(combined(*columns))
        """Each row's group, and how many rows of that group come before it."""

    def sum(self, values: Floats) -> Floats:
        return np.bincount(self.numbers, values).astype(np.float64, copy=False)[self.numbers]

    def max(self, values: Floats) -> Floats:
        """Of values that are not negative."""
        maxima = np.zeros(len(values))
        np.maximum.at(maxima, self.numbers, values)
        return maxima[self.numbers]

    def max_of_others(self, values: Floats) -> Floats:
        best = self.max(values)
        is_best = values >= best
        second = np.where(self.sum(is_best * 1.0) > 1, best, self.max(values * ~is_best))
        return np.where(is_best, second, best)

    def ranks(self, values: Floats) -> Ints:
        """Zero for a group's greatest value; of equals, the earlier row comes first."""
        # The bits of floats that are not negative sort as they do, and sorting integers is much quicker than argsort.
        descending = ~values.astype(np.float32).view(np.uint32)
        order = np.sort(descending.astype(np.uint64) << np.uint64(32) | np.arange(len(values), dtype=np.uint64))
        order = order.astype(np.uint32)
        ranks = np.empty(len(values), np.int64)
        ranks[order] = Groups(self.numbers[order]).ordinals
        return ranks


@kernel()
def _mix_in(keys: Keys, column: Keys) -> None:
    for row in range(len(keys)):
        keys[row] = mix(keys[row], column[row])


@kernel()
def _number(keys: Keys) -> tuple[Ints, Ints]:
    """A group is numbered by its first row."""
    size = 16
    while size < 2 * len(keys):
        size *= 2
    slots, sizes = np.full(size, ABSENT, np.int32), np.zeros(len(keys), np.int64)
    numbers, ordinals = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    for row, key in enumerate(keys):
        slot = slot_of(keys, slots, key)
        if slots[slot] == ABSENT:
            slots[slot] = row
        numbers[row], ordinals[row] = slots[slot], sizes[slots[slot]]
        sizes[slots[slot]] += 1
    return numbers, ordinals
