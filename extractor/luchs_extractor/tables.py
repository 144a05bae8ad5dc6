"""The two structures that a model's arrays come in: a table of keys, and a sparse matrix."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Flags, Floats, Ints, Keys, bounds_of
from luchs_corpus.kernels import kernel

ABSENT = -1


class KeyTable(Struct, dict=True):
    """Numbers distinct keys by their place in `keys`."""

    keys: Keys

    @cached_property
    def slots(self) -> Ints:
        return _fill_slots(self.keys)

    def find(self, keys: Keys) -> Ints:
        """Each key's number, or ABSENT."""
        return _find_all(self.keys, self.slots, keys.ravel()).reshape(keys.shape)

    def holds(self, keys: Keys) -> Flags:
        return self.find(keys) > ABSENT


class Rows(Struct):
    """A sparse matrix: row r has `columns` and `values` from `bounds[r]` to `bounds[r + 1]`."""

    bounds: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, height: int, rows: Ints, columns: Ints, values: Floats) -> "Rows":
        order = np.lexsort((columns, rows))
        bounds = bounds_of(np.bincount(rows, minlength=height))
        return cls(bounds.astype(np.int32), columns[order].astype(np.int32), values[order])


@kernel(inline="always")
def slot_of(keys: Keys, slots: Ints, key: np.uint64) -> np.uint64:
    """Where the key's number is, or would be, in an open-addressed hash table."""
    last = np.uint64(len(slots) - 1)
    slot = (key >> np.uint64(32)) & last
    while slots[slot] != ABSENT and keys[slots[slot]] != key:
        slot = (slot + np.uint64(1)) & last
    return slot


@kernel()
def _fill_slots(keys: Keys) -> Ints:
    size = 16
    while size < 4 * len(keys):
        size *= 2
    slots = np.full(size, ABSENT, np.int32)
    for number, key in enumerate(keys):
        slots[slot_of(keys, slots, key)] = number
    return slots


@kernel()
def _find_all(keys: Keys, slots: Ints, wanted: Keys) -> Ints:
    numbers = np.empty(len(wanted), np.int32)
    for at, key in enumerate(wanted):
        numbers[at] = slots[slot_of(keys, slots, key)]
    return numbers
