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
        return self._weigh(_labelled_spans(self.bounds, self.best_labels()))

    def likely_spans(self, floor: float) -> Spans:
        """Every span with at least this probability; they may overlap."""
        spans = self._weigh(_possible_spans(self.bounds, self.marginals, floor))
        return spans.take(spans.probabilities >= floor)

    def _weigh(self, found: Ints) -> Spans:
        sentences, attributes, starts, ends = np.ascontiguousarray(found.reshape(-1, 4).T)
        lattice = self.bounds, self.marginals, self.ahead, self.steps
        return Spans(attributes, starts, ends, _span_probabilities(*lattice, sentences, attributes, starts, ends))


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


@kernel(error_model="numpy")
def _span_probabilities(
    bounds: Ints,
    marginals: Floats,
    ahead: Floats,
    steps: Floats,
    sentences: Ints,
    attributes: Ints,
    starts: Ints,
    ends: Ints,
) -> Floats:
    probabilities = np.empty(len(starts))
    for span, attribute in enumerate(attributes):
        start, end, sentence = starts[span], ends[span], sentences[span]
        # The probability of the span so far, by the label of its last token.
        begin, inside = marginals[start, BEGIN, attribute], marginals[start, INSIDE, attribute]
        if start > bounds[sentence]:
            inside = marginals[start - 1, OUTSIDE, attribute] * _goes_inside(ahead, steps, start, OUTSIDE, attribute)
        probability = begin + inside
        for token in range(start + 1, min(end + 1, bounds[sentence + 1])):
            inside *= _goes_inside(ahead, steps, token, INSIDE, attribute)
            inside += begin * _goes_inside(ahead, steps, token, BEGIN, attribute)
            begin = 0.0
            probability = inside if token < end else probability - inside
        probabilities[span] = min(max(probability, 0.0), 1.0)
    return probabilities


@kernel()
def _possible_spans(bounds: Ints, marginals: Floats, floor: float) -> Ints:
    """Spans none of whose tokens rules them out, as a flat list of sentence, attribute, start and end."""
    found = []
    for sentence in range(len(bounds) - 1):
        for start in range(bounds[sentence], bounds[sentence + 1]):
            for attribute in range(marginals.shape[2]):
                if marginals[start, OUTSIDE, attribute] > 1 - floor:
                    continue
                for end in range(start + 1, min(start + LONGEST_SPAN, bounds[sentence + 1]) + 1):
                    for number in (sentence, attribute, start, end):
                        found.append(number)
                    if end < len(marginals) and marginals[end, INSIDE, attribute] < floor:
                        break
    return np.array(found, np.int64)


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
def _labelled_spans(bounds: Ints, labels: Bytes) -> Ints:
    """A flat list of sentence, attribute, start and end."""
    found = []
    for sentence in range(len(bounds) - 1):
        for attribute in range(labels.shape[1]):
            token = bounds[sentence]
            while token < bounds[sentence + 1]:
                start = token
                token += 1
                if labels[start, attribute] != OUTSIDE:
                    while token < bounds[sentence + 1] and labels[token, attribute] == INSIDE:
                        token += 1
                    for number in (sentence, attribute, start, token):
                        found.append(number)
    return np.array(found, np.int64)
