"""The default recipe's second stage, one for the whole model: how likely is each candidate to be right?

A linear model of the candidate's clues gives a first opinion. Each clue has a weight for the attribute, one for all
attributes of that name and one for all attributes, so that a sparse attribute borrows from its kin. A small network
then sets that opinion against the candidate's rivals and the value's history.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from luchs_corpus.arrays import Floats, Keys, sigmoid
from luchs_corpus.kernels import kernel
from luchs_extractor.candidates import Candidates
from luchs_extractor.grouping import Groups, combined
from luchs_extractor.rivals import rivalry, unbeaten
from luchs_extractor.tables import KeyTable

# The part of a CRF's log-odds that the first opinion starts from.
CRF_SHARE = 0.4
LEAST_CONFIDENCE = 0.01
# BLAS shares larger products out among threads, which is several times slower when the other cores are busy too.
ROWS_IN_A_PRODUCT, PRODUCTS_IN_CACHE = 16, 32
PRECEDENTS = 16
# A late mention loses much against an earlier rival, and a little even with none.
FADING_ALONE, FADING_BY_RIVAL = 1.5, 6.0


class Memory(Struct):
    """What the judge learnt of clues and values."""

    weights: Floats
    """Hashed: a power of two of them."""
    values: KeyTable
    history: Floats
    """For each of `values`, and then for an unknown one: how often it was proposed, and how often rightly."""

    def first_opinions(self, candidates: Candidates, kin: Keys) -> Floats:
        sums = _sum_weights(self.weights, candidates.clues, kin[candidates.attributes])
        return prior(candidates.probabilities) + sums


class Network(Struct):
    lows: Floats
    highs: Floats
    """What training saw of each input. The network is not asked about anything beyond."""
    hidden: Floats
    hidden_biases: Floats
    output: Floats
    direct: float
    """The weight of the first opinion, which is the first input."""
    bias: float

    def log_odds(self, inputs: Floats) -> Floats:
        rows, width = inputs.shape
        stacks = np.zeros((-(-rows // ROWS_IN_A_PRODUCT), ROWS_IN_A_PRODUCT, width), np.float32)
        stacks.reshape(-1, width)[:rows] = inputs
        outputs = np.empty(stacks.shape[:2])
        for first in range(0, len(stacks), PRODUCTS_IN_CACHE):
            some = slice(first, first + PRODUCTS_IN_CACHE)
            hidden = np.minimum(np.maximum(stacks[some], self.lows), self.highs) @ self.hidden
            outputs[some] = np.maximum(hidden, -self.hidden_biases, out=hidden) @ self.output
        # max(x + b, 0) is max(x, -b) + b, which spares a pass.
        bias = self.bias + float(self.hidden_biases @ self.output)
        return self.direct * inputs[:, 0].astype(np.float64) + outputs.ravel()[:rows] + bias


class Judge(Struct):
    """Attributes are numbered through all classes."""

    first_attributes: dict[str, int]
    usual_length: int
    kin: Keys
    """For each attribute, a key for itself, for its name and for all attributes."""
    habits: Floats
    """For each attribute, measures of its training examples."""
    thresholds: Floats
    memory: Memory
    network: Network
    weakest: list[float] = []
    """The lowest probabilities that an attribute's best candidate had in training, in rising order."""

    def judge(self, candidates: Candidates) -> tuple[Candidates, Floats]:
        """The candidates that stand a chance, with their confidences. Of those that overlap, only the best."""
        opinions = self.memory.first_opinions(candidates, self.kin)
        if np.any(candidates.fading < 1):
            timely = sigmoid(opinions) * (candidates.fading == 1)
            rival = Groups(candidates.documents, candidates.attributes).max(timely)
            opinions += (FADING_ALONE + FADING_BY_RIVAL * rival) * np.log(candidates.fading)
        hopeful = sigmoid(opinions) >= LEAST_CONFIDENCE
        candidates, opinions = candidates.take(hopeful), opinions[hopeful]
        inputs = network_inputs(candidates, opinions, self.memory, self.kin, self.habits)
        confidences = tempered(sigmoid(self.network.log_odds(inputs)), candidates.probabilities, self.weakest)
        kept = unbeaten(candidates, confidences) & (confidences >= LEAST_CONFIDENCE)
        return candidates.take(kept), confidences[kept]


def tempered(confidences: Floats, probabilities: Floats, weakest: list[float]) -> Floats:
    """If the records nearly all state an attribute, the judge learns that the best candidate is right, however weak.

    So the fewer as weak it has seen, the less it may raise one above the CRF's own probability.
    """
    doubt = (len(weakest) - np.searchsorted(weakest, probabilities, "right")) / PRECEDENTS
    lowered: Floats = confidences - doubt * np.maximum(confidences - probabilities, 0)
    return lowered


def prior(probabilities: Floats) -> Floats:
    return CRF_SHARE * _log_odds(probabilities)


def value_keys(candidates: Candidates, kin: Keys) -> Keys:
    """Each value with each of its attribute's kin."""
    return np.array([combined(candidates.values, each) for each in kin[candidates.attributes].T], np.uint64)


def network_inputs(candidates: Candidates, opinions: Floats, memory: Memory, kin: Keys, habits: Floats) -> Floats:
    chances = sigmoid(opinions)
    for_attribute = Groups(candidates.documents, candidates.attributes)
    for_value = Groups(candidates.documents, candidates.values)
    total, other_attribute = for_attribute.sum(chances), for_value.max_of_others(chances)
    around, within, across, _, just_before, just_after, earlier = rivalry(candidates, chances)
    proposed, right = memory.history.take(memory.values.find(value_keys(candidates, kin)), axis=0).transpose(2, 0, 1)
    columns = [
        opinions,
        chances,
        _log_odds(candidates.probabilities),
        np.log1p(for_attribute.ranks(chances)),
        chances / for_attribute.max(chances),
        chances / total,
        np.log(total),
        _log_odds(for_attribute.max_of_others(chances)),
        around,
        within,
        across,
        chances / (chances + around + within + across),
        just_before,
        just_after,
        np.minimum(earlier, 3),
        other_attribute,
        chances / np.maximum(chances, other_attribute),
        np.minimum(for_value.sum(chances) - chances, 3),
        *np.log1p(proposed),
        *np.log1p(right),
        *(right + 0.15) / (proposed + 1),
    ]
    return np.hstack([np.array(columns, np.float32).T, candidates.measures, habits[candidates.attributes]])


def _log_odds(probabilities: Floats) -> Floats:
    probabilities = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(probabilities / (1 - probabilities))


@kernel(inline="always")
def slot_of_clue(clue: np.uint32, kin: np.uint64, size: int) -> np.uint64:
    return ((np.uint64(clue) ^ kin) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(36)) & np.uint64(size - 1)


@kernel(fastmath={"reassoc"})
def _sum_weights(weights: Floats, clues: NDArray[np.uint32], kin: Keys) -> Floats:
    sums = np.empty(len(clues))
    for row in range(len(clues)):
        total = np.float32(0)
        for key in kin[row]:
            for clue in range(clues.shape[1]):
                total += weights[slot_of_clue(clues[row, clue], key, len(weights))]
        sums[row] = total
    return sums
