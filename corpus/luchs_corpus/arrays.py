"""Array types and the few array idioms that every stage uses."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Keys = NDArray[np.uint64]
"""64-bit hashes that stand for words, phrases and features."""


def bounds_of(lengths: Ints | Flags | list[int]) -> Ints:
    """Where each of some adjoining runs starts, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.asarray(lengths, np.int64).cumsum(out=bounds[1:])
    return bounds


def ranges(starts: Ints, ends: Ints) -> Ints:
    """`range(start, end)` for each pair, end to end."""
    lengths = ends - starts
    bounds = bounds_of(lengths)
    positions = (starts - bounds[:-1]).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def owners(bounds: Ints) -> Ints:
    """For each element, the number of the run that holds it."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def blocks(sizes: Ints, size: int) -> list[slice]:
    """Runs of elements whose sizes add up to about `size`."""
    cuts = np.flatnonzero(np.diff(bounds_of(sizes)[:-1] // size, prepend=-1)).tolist()
    return [slice(start, end) for start, end in pairwise([*cuts, len(sizes)])]


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Sorted, without repeats. `np.unique` hashes, which is several times slower on large arrays."""
    values = np.sort(values, axis=None)
    return values[np.flatnonzero(np.concatenate([[len(values) > 0], values[1:] != values[:-1]]))]


def sigmoid(log_odds: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -50, 50)))
    return probabilities
