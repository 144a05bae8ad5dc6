"""The forward-backward algorithm, for several attributes at a time. It gives what any span's probability needs."""

import numpy as np

from luchs_corpus.arrays import Floats, Ints
from luchs_corpus.kernels import kernel
from luchs_extractor.labels import BEGIN, INSIDE, OUTSIDE
from luchs_extractor.lanes import LANES, Lanes, clamp, load, padded, spread, store

OPENS_AT_BEGIN, OPENS_INSIDE, ON_FROM_BEGIN, ON_FROM_INSIDE = range(4)
"""A token's chances: that a span starts there, with either label; and that one takes it in, after either label."""

# A perceptron's odds are too long for single precision, so their fourth roots are kept: up to this, or e^240 in all.
_CERTAIN = 1e26
_Trio = tuple[Lanes, Lanes, Lanes]
"""One for each label."""


def chances_of(bounds: Ints, scores: Floats, transitions: Floats) -> Floats:
    """By token, kind of chance and attribute. The attributes are padded to whole lanes."""
    with np.errstate(over="ignore"):
        odds, steps = (np.exp(padded(each) * 0.25, dtype=np.float32) for each in (scores, transitions))
    return _chances(bounds, odds, steps)


@kernel()
def _chances(bounds: Ints, odds: Floats, steps: Floats) -> Floats:
    chances = np.empty((len(odds), 4, odds.shape[2]), np.float32)
    ahead, one = np.empty((len(odds), 3, LANES)), spread(1)
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        for lane in range(0, odds.shape[2], LANES):
            from_outside, from_begin, from_inside = _odds(steps, 0, lane), _odds(steps, 1, lane), _odds(steps, 2, lane)

            # Backwards: each label's share of the weight of all ways to label the rest of the sentence.
            onward = one, one, one
            for at in range(length - 1, -1, -1):
                shares = _shares(_odds(odds, first + at, lane), onward)
                for label in range(3):
                    store(ahead, (at, label, 0), shares[label])
                onward = _dot(from_outside, shares), _dot(from_begin, shares), _dot(from_inside, shares)

            # Forwards: each label's probability, from those of the token before.
            here = _trio(ahead, 0, 0)
            _store_all(chances, first, lane, (here[BEGIN], here[INSIDE], spread(0), spread(0)))
            for at in range(1, length):
                before, shares = here, _trio(ahead, at, 0)
                outside = _shares(from_outside, shares)
                begin, inside = _shares(from_begin, shares), _shares(from_inside, shares)
                here = (
                    _dot(before, (outside[OUTSIDE], begin[OUTSIDE], inside[OUTSIDE])),
                    _dot(before, (outside[BEGIN], begin[BEGIN], inside[BEGIN])),
                    _dot(before, (outside[INSIDE], begin[INSIDE], inside[INSIDE])),
                )
                opens_inside = before[OUTSIDE] * outside[INSIDE]
                _store_all(chances, first + at, lane, (here[BEGIN], opens_inside, begin[INSIDE], inside[INSIDE]))
    return chances


@kernel(inline="always")
def _trio(array: Floats, row: int, lane: int) -> _Trio:
    return load(array, (row, OUTSIDE, lane)), load(array, (row, BEGIN, lane)), load(array, (row, INSIDE, lane))


@kernel(inline="always")
def _odds(array: Floats, row: int, lane: int) -> _Trio:
    outside, begin, inside = _trio(array, row, lane)
    return _from_root(outside), _from_root(begin), _from_root(inside)


@kernel()
def _from_root(root: Lanes) -> Lanes:
    root = clamp(root, spread(1 / _CERTAIN), spread(_CERTAIN))
    return (root * root) * (root * root)


@kernel()
def _store_all(array: Floats, row: int, lane: int, values: tuple[Lanes, ...]) -> None:
    for place, value in enumerate(values):
        store(array, (row, place, lane), value)


@kernel()
def _dot(left: _Trio, right: _Trio) -> Lanes:
    return left[0] * right[0] + left[1] * right[1] + left[2] * right[2]


@kernel()
def _shares(left: _Trio, right: _Trio) -> _Trio:
    """The three products, scaled to a sum of one."""
    scale = spread(1) / _dot(left, right)
    return left[0] * right[0] * scale, left[1] * right[1] * scale, left[2] * right[2] * scale
