from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from luchs_extractor.decoding import BEGIN, INSIDE, OUTSIDE, Lattice


def spans_in(labels):
    starts = [at for at, label in enumerate(labels) if label == BEGIN or (label and (not at or not labels[at - 1]))]
    return [
        (start, next(end for end in range(start + 1, 99) if labels[end : end + 1] != (INSIDE,))) for start in starts
    ]


@pytest.mark.parametrize("seed", range(5))
def test_span_probabilities_equal_a_sum_over_all_label_sequences(seed):
    rng = np.random.default_rng(seed)
    bounds, scores, transitions = np.array([0, 5, 6, 10]), rng.normal(0, 2, (10, 3, 2)), rng.normal(0, 2, (3, 3, 2))
    expected, best = defaultdict(float), set()
    for attribute, (first, last) in product(range(2), [(0, 5), (5, 6), (6, 10)]):
        weights = {
            labels: np.exp(
                scores[range(first, last), labels, attribute].sum()
                + transitions[labels[:-1], labels[1:], attribute].sum()
            )
            for labels in product(range(3), repeat=last - first)
        }
        for labels, weight in weights.items():
            for start, end in spans_in(labels):
                expected[attribute, first + start, first + end] += weight / sum(weights.values())
        best |= {(attribute, first + start, first + end) for start, end in spans_in(max(weights, key=weights.get))}

    lattice = Lattice(bounds, scores, transitions)
    likely = {(attribute, start, end): p for attribute, start, end, p in zip(*lattice.likely_spans(0.01), strict=True)}
    assert likely == pytest.approx({span: p for span, p in expected.items() if p >= 0.01})
    assert set(zip(*lattice.best_spans()[:3], strict=True)) == best


def test_huge_weights_leave_probabilities_finite():
    scores = np.random.default_rng(0).choice([-5000.0, 0, 5000], (300, 3, 4))
    scores[:, OUTSIDE] = 0
    lattice = Lattice(np.array([0, 300]), scores, np.random.default_rng(1).choice([-1000.0, 1000], (3, 3, 4)))
    np.testing.assert_allclose(lattice.marginals.sum(axis=1), 1)
    probabilities = lattice.best_spans().probabilities
    assert len(probabilities) and all((probabilities >= 0) & (probabilities <= 1))
