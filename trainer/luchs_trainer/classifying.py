"""Training the document classifier: one linear model for each class against the rest, and one calibration."""

import warnings
from collections.abc import Sequence
from itertools import compress

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.svm import LinearSVC

from luchs_corpus.arrays import Flags, Floats, Ints, Keys, bounds_of
from luchs_corpus.records import Record
from luchs_extractor.classifier import Classifier, Vectoriser, evidence
from luchs_extractor.document_features import Bag, document_features, is_page
from luchs_extractor.documents import Documents
from luchs_extractor.roles import Role
from luchs_extractor.tables import KeyTable, Rows
from luchs_trainer.folds import FOLDS, folds_of

OTHER = -1
"""The label of a document of none of the classes."""
ENOUGH_HELD_OUT = 1500
# How many other documents a class is set against in each round. All would cost classes times documents.
LEAST_RIVALS, RIVALS_PER_MEMBER = 1000, 6
ROUNDS = 3
LEAST_WEIGHT = 0.002
BLANK_WEIGHT = 100.0
# How many documents are expected to be of a class that training never saw, for each one of a class that it did.
UNSEEN_SHARE = 0.25
# A document is given no class when the odds that one fits are below this.
LEAST_ODDS = 0.28


class Sample(Struct):
    """A class's documents as bags of distinct features."""

    folds: Ints
    documents: Ints
    keys: Keys
    pages: bool


class Vectors(Struct):
    vectoriser: Vectoriser
    rows: Rows
    labels: Ints
    folds: Ints

    @property
    def held_out_folds(self) -> int:
        return min(FOLDS, -(-ENOUGH_HELD_OUT * FOLDS // len(self.labels)))


class Boundaries(Struct):
    """Some classes, each against the rest."""

    features: Ints
    classes: Ints
    weights: Floats
    intercepts: Floats
    held_out_scores: Floats


def sample_of(records: Sequence[Record], recipe: str, group_by: str | None, roles: list[list[Role]] | None) -> Sample:
    """A page also counts once as plain text, which may be all that later documents are."""
    plain = [Record(id=each.id, title=each.title, text=each.text) for each in records if is_page(each)]
    roles = roles and [*roles, *compress(roles, map(is_page, records))]
    bag = document_features(Documents([*records, *plain], roles), recipe, pages=True)
    order = np.lexsort((bag.keys, bag.documents))
    documents, keys = bag.documents[order].astype(np.int32), bag.keys[order]
    fresh = (np.diff(documents, prepend=-1) != 0) | (keys != np.roll(keys, 1))
    folds = folds_of(records, group_by)
    return Sample(
        np.concatenate([folds, folds[[is_page(each) for each in records]]]), documents[fresh], keys[fresh], bool(plain)
    )


def vectorise(samples: Sequence[Sample], labels: Sequence[int], recipe: str) -> Vectors:
    sizes = [len(sample.folds) for sample in samples]
    keys, counts = np.unique(np.concatenate([sample.keys for sample in samples]), return_counts=True)
    rarities = 1 + np.log((1 + sum(sizes)) / (1 + counts[counts > 1]))
    vectoriser = Vectoriser(recipe, any(sample.pages for sample in samples), KeyTable(keys[counts > 1]), rarities)
    blocks = [vectoriser.vectors(Bag(sample.documents, sample.keys), len(sample.folds)) for sample in samples]
    rows = Rows(
        bounds_of(np.concatenate([np.diff(block.bounds) for block in blocks])).astype(np.int32),
        np.concatenate([block.columns for block in blocks]),
        np.concatenate([block.values for block in blocks]),
    )
    return Vectors(vectoriser, rows, np.repeat(labels, sizes), np.concatenate([sample.folds for sample in samples]))


def fit_boundaries(vectors: Vectors, classes: range) -> Boundaries:
    rows, width = vectors.rows, max(len(vectors.vectoriser.rarities), 1)
    matrix = csr_array((rows.values, rows.columns, rows.bounds), shape=(len(vectors.labels), width))
    scores = []
    for fold in range(vectors.held_out_folds):
        held_out = vectors.folds == fold
        weights, intercepts = _fit(matrix[~held_out], vectors.labels[~held_out], classes, vectors.vectoriser.recipe)
        scores.append(matrix[held_out] @ weights.T + intercepts)
    weights, intercepts = _fit(matrix, vectors.labels, classes, vectors.vectoriser.recipe)
    kept = np.abs(weights) >= LEAST_WEIGHT
    of_class, features = np.nonzero(kept)
    return Boundaries(
        features, of_class + classes.start, weights[kept].astype(np.float32), intercepts, np.vstack(scores)
    )


def _fit(matrix: csr_array, labels: Ints, classes: range, recipe: str) -> tuple[Floats, Floats]:
    """Each class is set against the documents most like it, and then also against those that its fits let in."""
    members = np.array(classes)[:, None] == labels
    sizes = np.bincount(labels[labels != OTHER], minlength=classes.stop) + 1
    weights, intercepts = (csr_array(members) @ matrix).toarray(), np.zeros(len(classes))
    taught = members.copy()
    for round_ in range(ROUNDS):
        scores = weights @ matrix.T
        for row, label in enumerate(classes):
            if round_ and taught[row].all():
                continue
            others = np.flatnonzero(~taught[row])
            rivals = max(LEAST_RIVALS, RIVALS_PER_MEMBER * sizes[label])
            taught[row, others[np.argsort(-scores[row, others], kind="stable")[:rivals]]] = True
            rows, balance = np.flatnonzero(taught[row]), sizes.mean() / sizes[label]
            weights[row], intercepts[row] = _separate(matrix[rows], members[row, rows], balance, recipe)
    return weights, intercepts


def _separate(matrix: csr_array, members: Flags, balance: float, recipe: str) -> tuple[Floats, float]:
    # A blank page is firmly of no class. So a class must be earned by words, even one that has no rival.
    # A member of no weight keeps the class known, whatever the fold holds.
    matrix.resize(len(members) + 2, matrix.shape[1])
    importance = np.concatenate([np.ones(len(members)), [BLANK_WEIGHT, 1e-9]])
    if recipe == "paper":
        learner = SGDClassifier(
            loss="perceptron", penalty=None, learning_rate="constant", eta0=1, average=True, max_iter=5, tol=None
        )
    else:
        learner = LinearSVC(class_weight={True: balance}, dual=True, tol=0.1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        learner.set_params(random_state=0).fit(matrix, np.append(members, [False, True]), sample_weight=importance)
    return learner.coef_[0], learner.intercept_[0]


def assemble(classes: list[str], vectors: Vectors, boundaries: Sequence[Boundaries]) -> Classifier:
    features, columns, weights, intercepts = (
        np.concatenate([getattr(each, name) for each in boundaries])
        for name in ("features", "classes", "weights", "intercepts")
    )
    labels = np.concatenate([vectors.labels[vectors.folds == fold] for fold in range(vectors.held_out_folds)])
    calibration, least_score = _calibrate(np.hstack([each.held_out_scores for each in boundaries]), labels, intercepts)
    rows = Rows.of(len(vectors.vectoriser.rarities), features, columns, weights)
    return Classifier(classes, vectors.vectoriser, rows, intercepts, calibration, least_score)


def _calibrate(scores: Floats, labels: Ints, intercepts: Floats) -> tuple[Floats, float]:
    """Learn from held-out documents when the best class is right, and below which score no class fits.

    With its own class's score blanked, a document stands in for one of a class that training never saw.
    """
    known = np.flatnonzero(labels != OTHER)
    strangers = scores[known]
    strangers[np.arange(len(known)), labels[known]] = intercepts.min()
    # A blank page and a perfect one give both outcomes, however few the documents.
    extremes = np.tile(intercepts, (2, 1))
    extremes[1, 0] = 1
    seen = evidence(np.vstack([scores, strangers, extremes]), intercepts)
    importance = np.concatenate([np.ones(len(labels)), np.full(len(known), UNSEEN_SHARE), [1, 1]])

    def log_odds(of: Flags, given: Floats) -> Floats:
        outcomes = np.concatenate([of, np.zeros(len(known), bool), [False, True]])
        fitted = LogisticRegression(C=100, fit_intercept=False, max_iter=1000).fit(given, outcomes, importance)
        return np.asarray(fitted.coef_[0])

    slope, offset = log_odds(labels != OTHER, seen[:, [0, 2]])
    least_score = (np.log(LEAST_ODDS) - offset) / slope if slope > 0 else -np.inf
    # Nor does any class fit a document that has nothing in its favour.
    return log_odds(scores.argmax(axis=1) == labels, seen), float(max(least_score, intercepts.min()))
