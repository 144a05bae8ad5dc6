from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from luchs_extractor.decoding import Lattice
from luchs_extractor.labels import BEGIN, INSIDE, OUTSIDE
from luchs_extractor.lanes import LANES


def spans_in(labels):
    starts = [at for at, label in enumerate(labels) if label == BEGIN or (label and (not at or not labels[at - 1]))]
    return [
        (start, next(end for end in range(start + 1, 99) if labels[end : end + 1] != (INSIDE,))) for start in starts
    ]


@pytest.mark.parametrize("attributes", [1, 2, LANES, LANES + 1, 2 * LANES + 3])
def test_span_probabilities_equal_a_sum_over_all_label_sequences(attributes):
    rng, bounds = np.random.default_rng(attributes), np.array([0, 5, 6, 10])
    scores, transitions = rng.normal(0, 2, (10, 3, attributes)), rng.normal(0, 2, (3, 3, attributes))
    expected, best = defaultdict(float), set()
    for attribute, (first, last) in product(range(attributes), [(0, 5), (5, 6), (6, 10)]):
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
    assert likely == pytest.approx({span: p for span, p in expected.items() if p >= 0.01}, abs=1e-6)
    assert set(zip(*lattice.best_spans()[:3], strict=True)) == best


def test_huge_weights_leave_probabilities_finite():
    scores = np.random.default_rng(0).choice([-5000.0, 0, 5000], (300, 3, 4))
    scores[:, OUTSIDE] = 0
    lattice = Lattice(np.array([0, 300]), scores, np.random.default_rng(1).choice([-1000.0, 1000], (3, 3, 4)))
    np.testing.assert_allclose(lattice.marginals().sum(axis=1), 1, atol=1e-5)
    probabilities = lattice.best_spans().probabilities
    assert len(probabilities) and all((probabilities >= 0) & (probabilities <= 1))


def test_a_perceptron_s_large_score_outweighs_its_large_transitions():
    scores, transitions = np.zeros((3, 3, 1), np.float32), np.full((3, 3, 1), -60.0)
    scores[:, 1:], scores[1, 2], transitions[0, 0] = -np.inf, 150, 0
    assert Lattice(np.array([0, 3]), scores, transitions).best_spans().probabilities == pytest.approx([1])
