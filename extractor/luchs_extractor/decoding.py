"""From the scores of all of a class's CRFs to their spans. Arrays end in an axis of attributes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Bytes, Flags, Floats, Ints
from luchs_corpus.kernels import kernel
from luchs_extractor.chances import ON_FROM_BEGIN, ON_FROM_INSIDE, OPENS_AT_BEGIN, OPENS_INSIDE, chances_of
from luchs_extractor.labels import BEGIN, INSIDE, OUTSIDE

LONGEST_SPAN = 40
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

    def shifted(self, by: int) -> "Spans":
        return self._replace(starts=self.starts + by, ends=self.ends + by)

    def take(self, which: Ints | Flags) -> "Spans":
        which = np.flatnonzero(which) if which.dtype == bool else which
        return Spans._make(column.take(which) for column in self)


class Lattice:
    """All ways to label some sentences, none empty. `scores` go by token and label, `transitions` by label and next."""

    def __init__(self, bounds: Ints, scores: Floats, transitions: Floats) -> None:
        self.bounds, self.scores, self.transitions = bounds, scores, transitions
        self.attributes = transitions.shape[2]
        self.chances = chances_of(bounds, scores, transitions)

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
