"""Fitting one CRF with crfsuite, on numbered features, and reading its weights back as arrays."""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pycrfsuite

from luchs_corpus.arrays import Bytes, Floats, Ints, bounds_of, owners
from luchs_corpus.errors import NothingToLearnError
from luchs_extractor.labels import LABELS, OUTSIDE
from luchs_extractor.tables import ABSENT
from luchs_trainer.settings import Recipe


class Weights(NamedTuple):
    features: Ints
    states: Floats
    """By feature and label, less the weight for OUTSIDE."""
    biases: Floats
    transitions: Floats


def sequences(bounds: Ints, features: Ints) -> Iterator[list[list[bytes]]]:
    """Sentences as crfsuite takes them: for each token, the names of its features."""
    present = features != ABSENT
    numbers, which = np.unique(features[present], return_inverse=True)
    names = np.array([b"%d" % number for number in numbers.tolist()], object)[which]
    edges = bounds_of(present.sum(axis=1)).tolist()
    for start, end in pairwise(bounds.tolist()):
        first = edges[start]
        of_sentence = names[first : edges[end]].tolist()
        yield [of_sentence[left - first : right - first] for left, right in pairwise(edges[start : end + 1])]


class CrfTrainer:
    """Sentences handed to crfsuite once, to be fitted with any fold left out."""

    def __init__(self, bounds: Ints, features: Ints, labels: Bytes, folds: Ints, recipe: Recipe) -> None:
        self._folds_with_values = set(folds[owners(bounds)[labels != OUTSIDE]].tolist())
        self._trainer = pycrfsuite.BaseTrainer(recipe.algorithm, recipe.parameters, verbose=False)
        names = np.array(list(LABELS))[labels].tolist()
        places = zip(pairwise(bounds.tolist()), folds.tolist(), strict=True)
        for sequence, ((start, end), fold) in zip(sequences(bounds, features), places, strict=True):
            self._trainer.append(sequence, names[start:end], fold)

    def fit(self, without_fold: int = -1) -> pycrfsuite.Tagger:
        # crfsuite would write a model that crashes when used.
        if not self._folds_with_values - {without_fold}:
            raise NothingToLearnError("There is nothing to train on: no sentence holds a value.")
        ctypes.CDLL(None).srand(1)  # The perceptron shuffles with C's generator.
        with TemporaryDirectory(prefix="luchs-") as folder:
            path, tagger = str(Path(folder, "crf")), pycrfsuite.Tagger()
            self._trainer.train(path, without_fold)
            tagger.open(path)
        return tagger


def weights_of(tagger: pycrfsuite.Tagger) -> Weights:
    model = tagger.info()
    transitions = np.zeros((len(LABELS), len(LABELS)))
    for (before, after), weight in model.transitions.items():
        transitions[LABELS.index(before), LABELS.index(after)] = weight
    features, rows = np.unique(np.array([int(name) for name, _ in model.state_features], np.int64), return_inverse=True)
    states = np.zeros((len(features), len(LABELS)))
    states[rows, [LABELS.index(label) for _, label in model.state_features]] = list(model.state_features.values())
    known = np.array([label in model.labels for label in LABELS])
    return Weights(features, (states - states[:, [OUTSIDE]]) * known, np.where(known, 0.0, -np.inf), transitions)


def mean_of(fits: Sequence[Weights]) -> Weights:
    features, rows = np.unique(np.concatenate([fit.features for fit in fits]), return_inverse=True)
    states = np.zeros((len(features), len(LABELS)))
    np.add.at(states, rows, np.vstack([fit.states for fit in fits]) / len(fits))
    biases = np.max([fit.biases for fit in fits], axis=0)
    return Weights(features, states, biases, np.mean([fit.transitions for fit in fits], axis=0))
