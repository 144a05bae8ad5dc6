"""Linear-chain inference for all of a class's attributes in one pass.

Arrays end in an axis of attributes, so that each step runs over all of them in vector registers.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Bytes, Flags, Floats, Ints
from luchs_corpus.kernels import kernel

LABELS = "OBI"
OUTSIDE, BEGIN, INSIDE = range(3)
"""A span starts at BEGIN, or at an INSIDE that follows OUTSIDE, and goes on while INSIDE."""

LONGEST_SPAN = 40
# Odds beyond e to this power change no probability, and their products would overflow.
_CERTAIN = 200.0
_NO_SPAN = (0.0, 0.0, 0.0, 0.0)
"""Begins a kernel's list, since Numba cannot make an array of an empty one."""


class Spans(NamedTuple):
    attributes: Ints
    starts: Ints
    ends: Ints
    probabilities: Floats

    @classmethod
    def joined(cls, parts: Iterable["Spans"]) -> "Spans":
        none = [*np.zeros((3, 0), np.int64), np.zeros(0)]
        return cls._make(map(np.concatenate, zip(none, *parts, strict=True)))

    def take(self, which: Ints | Flags) -> "Spans":
        which = np.flatnonzero(which) if which.dtype == bool else which
        return Spans._make(column.take(which) for column in self)


class Lattice:
    """All ways to label some sentences. `scores` go by token and label, `transitions` by label and next label."""

    def __init__(self, bounds: Ints, scores: Floats, transitions: Floats) -> None:
        self.bounds, self.scores, self.transitions = bounds, scores, transitions
        self.steps = np.exp(np.clip(transitions, -_CERTAIN, _CERTAIN))
        self.ahead = np.clip(scores, -_CERTAIN, _CERTAIN, dtype=np.float64)
        _look_ahead(bounds, np.exp(self.ahead, out=self.ahead), self.steps)
        self.marginals = _marginals(bounds, self.ahead, self.steps)

    def best_labels(self) -> Bytes:
        return _viterbi(self.bounds, self.scores.astype(np.float64), self.transitions)

    def best_spans(self) -> Spans:
        """The spans of the most probable label sequences."""
        return _as_spans(_labelled_spans(self.bounds, self.marginals, self.ahead, self.steps, self.best_labels()))

    def likely_spans(self, floor: float) -> Spans:
        """Every span with at least this probability; they may overlap."""
        return _as_spans(_likely_spans(self.bounds, self.marginals, self.ahead, self.steps, floor))


def _as_spans(found: Floats) -> Spans:
    """From rows of attribute, start, end and probability."""
    columns = found.T
    return Spans._make([*columns[:3].astype(np.int64, order="C"), columns[3].clip(0, 1)])


@kernel(inline="always")
def _onward(ahead: Floats, steps: Floats, token: int, label: int, attribute: int) -> float:
    """The weight of all ways to label the sentence from this token on, after `label`."""
    weight: float = (
        steps[label, OUTSIDE, attribute] * ahead[token, OUTSIDE, attribute]
        + steps[label, BEGIN, attribute] * ahead[token, BEGIN, attribute]
        + steps[label, INSIDE, attribute] * ahead[token, INSIDE, attribute]
    )
    return weight


@kernel(error_model="numpy")
def _look_ahead(bounds: Ints, ahead: Floats, steps: Floats) -> None:
    """The backward pass: each label's own weight becomes its share of the weight of the rest of the sentence."""
    for sentence in range(len(bounds) - 1):
        last = bounds[sentence + 1] - 1
        for token in range(last, bounds[sentence] - 1, -1):
            for attribute in range(ahead.shape[2]):
                outside, begin, inside = (
                    ahead[token, 0, attribute],
                    ahead[token, 1, attribute],
                    ahead[token, 2, attribute],
                )
                if token < last:
                    outside *= _onward(ahead, steps, token + 1, OUTSIDE, attribute)
                    begin *= _onward(ahead, steps, token + 1, BEGIN, attribute)
                    inside *= _onward(ahead, steps, token + 1, INSIDE, attribute)
                scale = 1 / (outside + begin + inside)
                ahead[token, OUTSIDE, attribute] = outside * scale
                ahead[token, BEGIN, attribute] = begin * scale
                ahead[token, INSIDE, attribute] = inside * scale


@kernel(error_model="numpy")
def _marginals(bounds: Ints, ahead: Floats, steps: Floats) -> Floats:
    marginals = ahead.copy()
    for sentence in range(len(bounds) - 1):
        for token in range(bounds[sentence] + 1, bounds[sentence + 1]):
            for attribute in range(ahead.shape[2]):
                outside = marginals[token - 1, OUTSIDE, attribute] / _onward(ahead, steps, token, OUTSIDE, attribute)
                begin = marginals[token - 1, BEGIN, attribute] / _onward(ahead, steps, token, BEGIN, attribute)
                inside = marginals[token - 1, INSIDE, attribute] / _onward(ahead, steps, token, INSIDE, attribute)
                for label in range(3):
                    marginals[token, label, attribute] *= (
                        outside * steps[OUTSIDE, label, attribute]
                        + begin * steps[BEGIN, label, attribute]
                        + inside * steps[INSIDE, label, attribute]
                    )
    return marginals


@kernel(inline="always", error_model="numpy")
def _goes_inside(ahead: Floats, steps: Floats, token: int, after: int, attribute: int) -> float:
    """The probability that a token is INSIDE, given the label before it."""
    weight: float = steps[after, INSIDE, attribute] * ahead[token, INSIDE, attribute]
    return weight / _onward(ahead, steps, token, after, attribute)


@kernel(inline="always", error_model="numpy")
def _opened(
    marginals: Floats, ahead: Floats, steps: Floats, token: int, is_first: bool, attribute: int
) -> tuple[float, float]:
    """The probabilities that a span starts at the token with BEGIN, and with INSIDE."""
    inside = marginals[token, INSIDE, attribute]
    if not is_first:
        inside = marginals[token - 1, OUTSIDE, attribute] * _goes_inside(ahead, steps, token, OUTSIDE, attribute)
    return marginals[token, BEGIN, attribute], inside


@kernel(inline="always", error_model="numpy")
def _going_on(begin: float, inside: float, ahead: Floats, steps: Floats, token: int, attribute: int) -> float:
    """The probability that a span which has got this far takes in the token too."""
    further = inside * _goes_inside(ahead, steps, token, INSIDE, attribute)
    if begin:
        further += begin * _goes_inside(ahead, steps, token, BEGIN, attribute)
    return further


@kernel(error_model="numpy")
def _likely_spans(bounds: Ints, marginals: Floats, ahead: Floats, steps: Floats, floor: float) -> Floats:
    found = [_NO_SPAN]
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for start in range(first, stop):
            for attribute in range(marginals.shape[2]):
                if marginals[start, OUTSIDE, attribute] > 1 - floor:
                    continue
                begin, inside = _opened(marginals, ahead, steps, start, start == first, attribute)
                for end in range(start + 1, min(start + LONGEST_SPAN, stop) + 1):
                    further = 0.0
                    if end < stop:
                        further = _going_on(begin, inside, ahead, steps, end, attribute)
                    if begin + inside - further >= floor:
                        found.append((float(attribute), float(start), float(end), begin + inside - further))
                    if further < floor:
                        break
                    begin, inside = 0.0, further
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


@kernel(error_model="numpy")
def _labelled_spans(bounds: Ints, marginals: Floats, ahead: Floats, steps: Floats, labels: Bytes) -> Floats:
    found = [_NO_SPAN]
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for attribute in range(labels.shape[1]):
            end = first
            while end < stop:
                start, end = end, end + 1
                if labels[start, attribute] != OUTSIDE:
                    begin, inside = _opened(marginals, ahead, steps, start, start == first, attribute)
                    while end < stop:
                        further = _going_on(begin, inside, ahead, steps, end, attribute)
                        if labels[end, attribute] != INSIDE:
                            inside -= further
                            break
                        begin, inside, end = 0.0, further, end + 1
                    found.append((float(attribute), float(start), float(end), begin + inside))
    return np.array(found)[1:]
