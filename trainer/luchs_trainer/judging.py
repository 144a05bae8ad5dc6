"""Training the judge on all classes' proposals. Every fold is judged by what the other folds taught."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from luchs_corpus.arrays import Flags, Floats, Ints, Keys, bounds_of, distinct, sigmoid
from luchs_corpus.kernels import kernel
from luchs_extractor.candidates import Candidates
from luchs_extractor.grouping import Groups
from luchs_extractor.judge import (
    LEAST_CONFIDENCE,
    PRECEDENTS,
    Judge,
    Memory,
    network_inputs,
    prior,
    slot_of_clue,
    tempered,
    value_keys,
)
from luchs_extractor.reports import AttributeSummary
from luchs_extractor.rivals import unbeaten
from luchs_extractor.tables import KeyTable
from luchs_trainer.folds import FOLDS
from luchs_trainer.network import fit_network
from luchs_trainer.proposals import Proposals

# AdaGrad's step for a clue's three weights: the attribute's own, its name's and everyone's.
STEPS = np.array([0.035, 0.035, 0.0175])
PASSES = 3
MOST_WEIGHTS = 1 << 22
# A blank in a record is often just a gap, so what is proposed for it is only a little bit wrong.
BLANK_WEIGHT = 0.1
USUAL_THRESHOLD = 0.2
RISE_BY_BLANKS = 0.15


class Judged(Struct):
    judge: Judge
    precisions: Floats
    recalls: Floats


class _Pool(NamedTuple):
    """All classes' proposals, numbered as one."""

    candidates: Candidates
    folds: Ints
    filled: Flags
    right: Flags
    stated: Ints
    """For each candidate's document and attribute."""

    def take(self, rows: Flags) -> "_Pool":
        return _Pool._make([self.candidates.take(rows), *(column[rows] for column in self[1:])])


def fit_judge(classes: Sequence[tuple[list[AttributeSummary], Proposals]]) -> Judged:
    attributes = [each for of_class, _ in classes for each in of_class]
    firsts = bounds_of([len(of_class) for of_class, _ in classes])
    kin = np.array([_kin(each) for each in attributes], np.uint64)
    habits = np.array([_habits(each) for each in attributes], np.float32)
    pool = _pooled([proposals for _, proposals in classes], firsts)

    values = KeyTable(distinct(value_keys(pool.candidates.take(pool.filled), kin)))
    memories = [_memorise(pool.take(pool.filled & (pool.folds != fold)), kin, values) for fold in range(FOLDS)]
    parts, inputs = [], []
    for fold, memory in enumerate(memories):
        part = pool.take(pool.folds == fold)
        opinions = memory.first_opinions(part.candidates, kin)
        hopeful = sigmoid(opinions) >= LEAST_CONFIDENCE
        parts.append(part.take(hopeful))
        inputs.append(network_inputs(parts[-1].candidates, opinions[hopeful], memory, kin, habits))
    pool = _joined(parts)
    network, confidences = fit_network(
        np.vstack(inputs), pool.right, np.where(pool.filled, 1, BLANK_WEIGHT), pool.folds
    )

    probabilities = pool.candidates.probabilities
    is_best = Groups(pool.candidates.documents, pool.candidates.attributes).ranks(probabilities) == 0
    weakest = np.sort(np.append(probabilities[is_best], np.ones(PRECEDENTS)))[:PRECEDENTS].tolist()
    confidences = tempered(confidences, probabilities, weakest)

    stated = np.concatenate([proposals.stated.sum(axis=0) for _, proposals in classes])
    facts = unbeaten(pool.candidates, confidences)
    thresholds = _thresholds(pool.take(facts & (confidences >= USUAL_THRESHOLD)), stated)
    found, extracted = _tally(pool.take(facts & (confidences >= thresholds[pool.candidates.attributes])), len(stated))

    lengths = np.concatenate([proposals.lengths for _, proposals in classes])
    judge = Judge(
        first_attributes={
            of_class[0].class_: int(first) for (of_class, _), first in zip(classes, firsts, strict=False)
        },
        usual_length=int(np.quantile(lengths, 0.99, method="higher")),
        kin=kin,
        habits=habits,
        thresholds=thresholds,
        memory=Memory(
            np.mean([each.weights for each in memories], axis=0),
            values,
            np.mean([each.history for each in memories], axis=0),
        ),
        network=network,
        weakest=weakest,
    )
    return Judged(judge, found / np.maximum(extracted, 1), found / np.maximum(stated, 1))


def _kin(attribute: AttributeSummary) -> list[int]:
    """ "birth_date", "Birth date" and "birthdate2" are one name."""
    name = re.sub(r"[\W\d_]", "", attribute.attribute.casefold()) or attribute.attribute
    return [xxh3_64_intdigest(each.encode()) for each in (f"{attribute.class_}\n{attribute.attribute}", name, "")]


def _habits(attribute: AttributeSummary) -> list[float]:
    """How many examples there are, how many values each has, and how often the text states one."""
    matched = attribute.records_matched
    return [np.log(matched), np.log(attribute.matches / matched), matched / attribute.records, attribute.numeric]


def _pooled(classes: Sequence[Proposals], first_attributes: Ints) -> _Pool:
    first_documents = bounds_of([len(each.lengths) for each in classes])
    parts = []
    for each, first_document, first_attribute in zip(classes, first_documents, first_attributes, strict=False):
        own = each.candidates
        renumbered = structs.replace(
            own, documents=own.documents + first_document, attributes=own.attributes + first_attribute
        )
        parts.append(_Pool(renumbered, each.folds, each.filled, each.right, each.stated[own.documents, own.attributes]))
    return _joined(parts)


def _joined(parts: Sequence[_Pool]) -> _Pool:
    candidates, *columns = zip(*parts, strict=True)
    return _Pool(Candidates.joined(candidates), *map(np.concatenate, columns))


def _memorise(pool: _Pool, kin: Keys, values: KeyTable) -> Memory:
    candidates, rng = pool.candidates, np.random.default_rng(0)
    weights = np.zeros(min(1 << (len(values.keys) * 64).bit_length(), MOST_WEIGHTS), np.float32)
    order = np.concatenate([rng.permutation(len(pool.right)) for _ in range(PASSES)])
    _descend(
        weights, candidates.clues, kin[candidates.attributes], prior(candidates.probabilities), pool.right, order, STEPS
    )
    numbers = values.find(value_keys(candidates, kin))
    history = [np.bincount(each.ravel(), minlength=len(values.keys) + 1) for each in (numbers, numbers[:, pool.right])]
    return Memory(weights, values, np.array(history, np.float32).T)


@kernel()
def _descend(
    weights: Floats, clues: NDArray[np.uint32], kin: Keys, priors: Floats, right: Flags, order: Ints, steps: Floats
) -> None:
    """Logistic regression by AdaGrad, on top of the priors."""
    squares = np.full(len(weights), 0.5, np.float32)
    slots = np.empty((kin.shape[1], clues.shape[1]), np.uint64)
    for row in order:
        log_odds = priors[row]
        for level, clue in np.ndindex(slots.shape):
            slots[level, clue] = slot_of_clue(clues[row, clue], kin[row, level], len(weights))
            log_odds += weights[slots[level, clue]]
        error = right[row] - 1 / (1 + np.exp(-log_odds))
        for level, clue in np.ndindex(slots.shape):
            squares[slots[level, clue]] += error * error
            weights[slots[level, clue]] += steps[level] * error / np.sqrt(squares[slots[level, clue]])


def _tally(facts: _Pool, attributes: int) -> tuple[Ints, Ints]:
    """For each attribute, the values found and those extracted where it is filled. A value's parts count as one."""
    right = facts.take(facts.right)
    is_new = Groups(right.candidates.documents, right.candidates.attributes).ordinals < right.stated
    found = np.bincount(right.candidates.attributes[is_new], minlength=attributes)
    return found, found + np.bincount(facts.candidates.attributes[facts.filled & ~facts.right], minlength=attributes)


def _thresholds(facts: _Pool, stated: Ints) -> Floats:
    """With calibrated confidences, F1 is best at a threshold of half that F1, here shrunk where examples are few.

    An attribute that mostly fires on records that leave it blank has to be surer.
    """
    found, extracted = _tally(facts, len(stated))
    blanks = np.bincount(facts.candidates.attributes[~facts.filled], minlength=len(stated))
    f1 = (2 * found + 5) / (extracted + stated + 10)
    thresholds: Floats = np.clip(f1 / 2 * (1 + RISE_BY_BLANKS * blanks / (extracted + 5)), 0.1, 0.5).round(2)
    return thresholds
