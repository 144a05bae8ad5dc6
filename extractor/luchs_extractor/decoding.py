"""Linear-chain inference for all of a class's attributes in one pass.

Arrays end in an axis of attributes, so that each step runs over several of them in vector registers.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Bytes, Flags, Floats, Ints
from luchs_corpus.kernels import kernel
from luchs_extractor.lanes import LANES, Lanes, clamp, load, padded, spread, store

LABELS = "OBI"
OUTSIDE, BEGIN, INSIDE = range(3)
"""A span starts at BEGIN, or at an INSIDE that follows OUTSIDE, and goes on while INSIDE."""

OPENS_AT_BEGIN, OPENS_INSIDE, ON_FROM_BEGIN, ON_FROM_INSIDE = range(4)
"""A token's chances: that a span starts there, with either label; and that one takes it in, after either label."""

LONGEST_SPAN = 40
# Longer odds change no probability, and single precision cannot hold them.
_CERTAIN = 1e35
_NO_SPAN = (0.0, 0.0, 0.0, 0.0)
"""Begins a kernel's list, since Numba cannot make an array of an empty one."""
_Trio = tuple[Lanes, Lanes, Lanes]
"""One for each label."""


class Spans(NamedTuple):
    attributes: Ints
    starts: Ints
    ends: Ints
    probabilities: Floats

    @classmethod
    def joined(cls, parts: Iterable["Spans"]) -> "Spans":
        none = [*np.zeros((3, 0), np.int64), np.zeros(0)]
        return cls._make(map(np.concatenate, zip(none, *parts, strict=True)))

    def shifted(self, by: int) -> "Spans":
        return self._replace(starts=self.starts + by, ends=self.ends + by)

    def take(self, which: Ints | Flags) -> "Spans":
        which = np.flatnonzero(which) if which.dtype == bool else which
        return Spans._make(column.take(which) for column in self)


class Lattice:
    """All ways to label some sentences. `scores` go by token and label, `transitions` by label and next label."""

    def __init__(self, bounds: Ints, scores: Floats, transitions: Floats) -> None:
        self.bounds, self.scores, self.transitions = bounds, scores, transitions
        self.attributes = transitions.shape[2]
        with np.errstate(over="ignore"):
            odds, steps = (np.exp(padded(each), dtype=np.float32) for each in (scores, transitions))
        self.chances = _chances(bounds, odds, steps)
        """By token, kind of chance and attribute."""

    def marginals(self) -> Floats:
        """The probability of each token's labels."""
        return _marginals(self.chances, self.attributes)

    def best_labels(self) -> Bytes:
        return _viterbi(self.bounds, self.scores[:, :, : self.attributes].astype(np.float64, "C"), self.transitions)

    def best_spans(self) -> Spans:
        """The spans of the most probable label sequences."""
        return _as_spans(_labelled_spans(self.bounds, self.chances, self.best_labels()))

    def likely_spans(self, floor: float) -> Spans:
        """Every span with at least this probability; they may overlap."""
        return _as_spans(_likely_spans(self.bounds, self.chances, self.attributes, floor))


def _as_spans(found: Floats) -> Spans:
    """From rows of attribute, start, end and probability."""
    columns = found.T
    return Spans._make([*columns[:3].astype(np.int64, order="C"), columns[3].clip(0, 1)])


@kernel()
def _chances(bounds: Ints, odds: Floats, steps: Floats) -> Floats:
    """The forward-backward algorithm, for a sentence and a few attributes at a time."""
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


@kernel()
def _trio(array: Floats, row: int, lane: int) -> _Trio:
    return load(array, (row, OUTSIDE, lane)), load(array, (row, BEGIN, lane)), load(array, (row, INSIDE, lane))


@kernel()
def _odds(array: Floats, row: int, lane: int) -> _Trio:
    (outside, begin, inside), low, high = _trio(array, row, lane), spread(1 / _CERTAIN), spread(_CERTAIN)
    return clamp(outside, low, high), clamp(begin, low, high), clamp(inside, low, high)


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


@kernel(inline="always")
def _opening(chances: Floats, token: int, attribute: int) -> tuple[float, float]:
    return np.float64(chances[token, OPENS_AT_BEGIN, attribute]), np.float64(chances[token, OPENS_INSIDE, attribute])


@kernel(inline="always")
def _going_on(begin: float, inside: float, chances: Floats, token: int, attribute: int) -> float:
    """The probability that a span which has got this far, with either label, takes in the token too."""
    after_begin, after_inside = chances[token, ON_FROM_BEGIN, attribute], chances[token, ON_FROM_INSIDE, attribute]
    further: float = begin * after_begin + inside * after_inside
    return further


@kernel()
def _marginals(chances: Floats, attributes: int) -> Floats:
    marginals = np.empty((len(chances), 3, attributes))
    for attribute in range(attributes):
        begin = inside = 0.0
        for token in range(len(chances)):
            further = _going_on(begin, inside, chances, token, attribute)
            begin, inside = _opening(chances, token, attribute)
            inside += further
            marginals[token, :, attribute] = max(1 - begin - inside, 0), begin, inside
    return marginals


@kernel()
def _likely_spans(bounds: Ints, chances: Floats, attributes: int, floor: float) -> Floats:
    found = [_NO_SPAN]
    for sentence in range(len(bounds) - 1):
        stop = bounds[sentence + 1]
        for start in range(bounds[sentence], stop):
            for attribute in range(attributes):
                begin, inside = _opening(chances, start, attribute)
                end = start + 1
                while begin + inside >= floor and end - start <= LONGEST_SPAN:
                    further = _going_on(begin, inside, chances, end, attribute) if end < stop else 0.0
                    if begin + inside - further >= floor:
                        found.append((float(attribute), float(start), float(end), begin + inside - further))
                    begin, inside, end = 0.0, further, end + 1
    return np.array(found)[1:]


@kernel()
def _viterbi(bounds: Ints, best: Floats, transitions: Floats) -> Bytes:
    """`best` starts as the tokens' scores, and ends as those of the best paths to them."""
    tokens, _, attributes = best.shape
    labels, came_from = np.empty((tokens, attributes), np.uint8), np.empty(best.shape, np.uint8)
    for sentence in range(len(bounds) - 1):
        start, last = bounds[sentence], bounds[sentence + 1] - 1
        for token in range(start + 1, last + 1):
            for label in range(3):
                for attribute in range(attributes):
                    came_from[token, label, attribute], score = _best_of(
                        best[token - 1, OUTSIDE, attribute] + transitions[OUTSIDE, label, attribute],
                        best[token - 1, BEGIN, attribute] + transitions[BEGIN, label, attribute],
                        best[token - 1, INSIDE, attribute] + transitions[INSIDE, label, attribute],
                    )
                    best[token, label, attribute] += score
        for attribute in range(attributes):
            labels[last, attribute], _ = _best_of(
                best[last, 0, attribute], best[last, 1, attribute], best[last, 2, attribute]
            )
        for token in range(last, start, -1):
            for attribute in range(attributes):
                labels[token - 1, attribute] = came_from[token, labels[token, attribute], attribute]
    return labels


@kernel(inline="always")
def _best_of(outside: float, begin: float, inside: float) -> tuple[int, float]:
    top = max(outside, begin, inside)
    return OUTSIDE if outside == top else BEGIN if begin == top else INSIDE, top


@kernel()
def _labelled_spans(bounds: Ints, chances: Floats, labels: Bytes) -> Floats:
    found = [_NO_SPAN]
    for sentence in range(len(bounds) - 1):
        stop = bounds[sentence + 1]
        for attribute in range(labels.shape[1]):
            end = bounds[sentence]
            while end < stop:
                start, end = end, end + 1
                if labels[start, attribute] != OUTSIDE:
                    begin, inside = _opening(chances, start, attribute)
                    while end < stop:
                        further = _going_on(begin, inside, chances, end, attribute)
                        if labels[end, attribute] != INSIDE:
                            inside -= further
                            break
                        begin, inside, end = 0.0, further, end + 1
                    found.append((float(attribute), float(start), float(end), begin + inside))
    return np.array(found)[1:]
