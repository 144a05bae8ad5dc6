"""A class's CRFs, stacked so that they are applied together."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Bytes, Floats, Ints, Keys, blocks
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import Tokens
from luchs_extractor.decoding import Lattice, Spans
from luchs_extractor.features import featuriser
from luchs_extractor.lexicons import Marker
from luchs_extractor.tables import ABSENT, KeyTable, Rows

# Tokens times attributes decoded at once: few enough to stay in the processor's cache, whatever the input.
CELLS = 40_000


class Extractors(Struct):
    """State weights are kept as differences from OUTSIDE's, which changes no probability and spares a third."""

    recipe: str
    attributes: list[str]
    numeric: list[bool]
    vocabulary: KeyTable
    weights: Rows
    """A row for each feature, and a column for each label and attribute."""
    biases: Floats
    """By label and attribute: zero, or minus infinity for a label that the CRF does not have."""
    transitions: Floats
    marker: Marker
    mark_attributes: Ints
    """The attribute that each of the marker's columns belongs to."""
    mark_weights: Floats
    """By column, mark and label."""
    floor: float | None
    """The least probability of a span; None takes the spans of the best label sequence."""
    parser: str | None = None

    def lattice(self, tokens: Tokens, keys: Keys) -> Lattice:
        features = featuriser(self.recipe, self.parser).features(tokens.bounds, self.vocabulary.find(keys))
        scores = _feature_scores(features, self.weights.bounds, self.weights.columns, self.weights.values, self.biases)
        _add_mark_scores(scores, self.marker.mark(tokens), self.mark_attributes, self.mark_weights)
        return Lattice(tokens.bounds, scores, self.transitions)

    def spans(self, tokens: Tokens, keys: Keys, sentences: Ints, floor: float = 0) -> Iterator[Spans]:
        """What the CRFs find in some of the sentences, by position in `tokens`. `floor` raises their own."""
        for block in blocks((tokens.bounds[sentences + 1] - tokens.bounds[sentences]) * len(self.attributes), CELLS):
            positions = tokens.positions(sentences[block])
            lattice = self.lattice(tokens.select(sentences[block]), keys.take(positions, axis=1))
            spans = lattice.best_spans() if self.floor is None else lattice.likely_spans(max(self.floor, floor))
            yield spans._replace(starts=positions[spans.starts], ends=positions[spans.ends - 1] + 1)


@kernel()
def _feature_scores(features: Ints, bounds: Ints, columns: Ints, weights: Floats, biases: Floats) -> Floats:
    flat_biases = biases.ravel()
    scores = np.empty((len(features), biases.size))
    for token in range(len(features)):
        for column in range(biases.size):
            scores[token, column] = flat_biases[column]
        for slot in range(features.shape[1]):
            feature = features[token, slot]
            if feature != ABSENT:
                # Unsigned indices spare Numba its check for negative ones.
                for entry in range(np.uint32(bounds[feature]), np.uint32(bounds[feature + 1])):
                    scores[token, np.uint32(columns[entry])] += weights[entry]
    return scores.reshape(len(features), biases.shape[0], biases.shape[1])


@kernel()
def _add_mark_scores(scores: Floats, marks: Bytes, attributes: Ints, weights: Floats) -> None:
    for token in range(len(marks)):
        for column, attribute in enumerate(attributes):
            mark = marks[token, column]
            if mark:
                for label in range(1, 3):
                    scores[token, label, attribute] += weights[column, mark, label]
