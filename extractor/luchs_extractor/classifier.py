"""Which class a document is of, if any: a linear model over TF-IDF vectors."""

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Floats, Ints, bounds_of, distinct, sigmoid
from luchs_corpus.kernels import kernel
from luchs_extractor.document_features import KIND_BITS, KINDS, Bag, Kind, document_features
from luchs_extractor.documents import Documents
from luchs_extractor.tables import ABSENT, KeyTable, Rows

LEAST_CONFIDENCE = 0.1


class Classification(Struct, rename={"class_": "class"}):
    id: str
    class_: str | None
    confidence: float
    """How likely the best class is to be right, also when it fits too badly to be named."""


class Vectoriser(Struct):
    recipe: str
    pages: bool
    """Whether any training document had categories or headings."""
    vocabulary: KeyTable
    rarities: Floats
    """Each feature's inverse document frequency."""

    def knows(self, kind: Kind) -> bool:
        return bool(np.any(self.vocabulary.keys & KIND_BITS == KINDS[self.recipe].index(kind)))

    def vectors(self, bag: Bag, documents: int) -> Rows:
        """A row for each document, in which each kind of feature has a set length."""
        features = self.vocabulary.find(bag.keys)
        pairs = distinct((bag.documents.astype(np.int64) << 32 | features)[features != ABSENT])
        rows, features = pairs >> 32, pairs.astype(np.int32)
        lengths = np.array([kind.weight for kind in KINDS[self.recipe]])
        kinds = (self.vocabulary.keys[features] & KIND_BITS).astype(np.int64)
        parts, values = rows * len(lengths) + kinds, self.rarities[features]
        values = values * lengths[kinds] / np.sqrt(np.bincount(parts, values**2))[parts]
        return Rows(bounds_of(np.bincount(rows, minlength=documents)), features, values)


class Classifier(Struct):
    classes: list[str]
    vectoriser: Vectoriser
    weights: Rows
    """A row for each feature and a column for each class."""
    intercepts: Floats
    calibration: Floats
    """Turns a document's `evidence` into the log-odds that its best class is right."""
    least_score: float
    """Below this, no class fits."""

    def classify(self, documents: Documents) -> list[Classification]:
        bag = document_features(documents, self.vectoriser.recipe, self.vectoriser.pages)
        vectors, weights = self.vectoriser.vectors(bag, len(documents.records)), self.weights
        scores = np.tile(self.intercepts, (len(documents.records), 1))
        _add_product(
            scores, vectors.bounds, vectors.columns, vectors.values, weights.bounds, weights.columns, weights.values
        )
        log_odds = evidence(scores, self.intercepts) @ self.calibration
        confidences = sigmoid(log_odds).round(4)
        fits = (scores.max(axis=1) > self.least_score) & (confidences >= LEAST_CONFIDENCE)
        choices = np.where(fits, scores.argmax(axis=1), -1).tolist()
        return [
            Classification(record.id, self.classes[best] if best >= 0 else None, confidence)
            for record, best, confidence in zip(documents.records, choices, confidences.tolist(), strict=True)
        ]


def evidence(scores: Floats, intercepts: Floats) -> Floats:
    """For each document: the best score, its lead over the next (or over a blank page's), and 1."""
    with_blank = np.column_stack([scores, np.full(len(scores), intercepts.min())])
    second, best = np.partition(with_blank, -2, axis=1)[:, -2:].T
    return np.column_stack([best, best - second, np.ones(len(scores))])


@kernel()
def _add_product(
    scores: Floats, bounds: Ints, features: Ints, values: Floats, weight_bounds: Ints, classes: Ints, weights: Floats
) -> None:
    for document in range(len(scores)):
        for at in range(bounds[document], bounds[document + 1]):
            feature, value = features[at], values[at]
            for entry in range(np.uint32(weight_bounds[feature]), np.uint32(weight_bounds[feature + 1])):
                scores[document, np.uint32(classes[entry])] += value * weights[entry]
