"""A class's CRFs, stacked so that they are applied together."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Bytes, Floats, Ints, Keys, blocks, distinct, owners
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import Tokens
from luchs_extractor.decoding import Lattice, Spans
from luchs_extractor.features import featuriser
from luchs_extractor.labels import BEGIN, INSIDE, OUTSIDE
from luchs_extractor.lanes import LANES, load, padded, store
from luchs_extractor.lexicons import Marker
from luchs_extractor.tables import ABSENT, KeyTable, Rows

# Tokens times attributes decoded at once: few enough to stay in the processor's cache, whatever the input.
CELLS = 40_000


class Extractors(Struct, dict=True):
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

    @cached_property
    def _tiles(self) -> tuple[Ints, Floats]:
        """The weights as dense tiles of two labels by a few attributes, and each feature's tile for each few.

        The table's first row is for ABSENT, and the first tile is all zeros.
        """
        labels, attributes = np.divmod(self.weights.columns, len(self.attributes))
        groups, lanes = np.divmod(attributes, LANES)
        table = np.zeros((len(self.weights.bounds), -(-len(self.attributes) // LANES)), np.uint32)
        places = (owners(self.weights.bounds) - ABSENT) * table.shape[1] + groups
        taken = distinct(places)
        table.flat[taken] = 1 + np.arange(len(taken))
        tiles = np.zeros((1 + len(taken), 2, LANES), np.float32)
        tiles[table.take(places), labels - BEGIN, lanes] = self.weights.values
        return table, tiles

    def lattice(self, tokens: Tokens, keys: Keys) -> Lattice:
        features = featuriser(self.recipe, self.parser).features(tokens.bounds, self.vocabulary.find(keys))
        scores = _feature_scores(features, *self._tiles, padded(self.biases))
        _add_mark_scores(scores, self.marker.mark(tokens), self.mark_attributes, self.mark_weights)
        return Lattice(tokens.bounds, scores, self.transitions)

    def spans(self, tokens: Tokens, keys: Keys, sentences: slice, floor: float = 0) -> Iterator[Spans]:
        """What the CRFs find in a run of the sentences, by position in `tokens`. `floor` raises their own."""
        lengths = np.diff(tokens.bounds[sentences.start : sentences.stop + 1])
        for block in blocks(lengths * max(len(self.attributes), LANES), CELLS):
            first, end = sentences.start + block.start, sentences.start + block.stop
            start = tokens.bounds[first]
            lattice = self.lattice(tokens.part(first, end), keys[:, start : tokens.bounds[end]])
            spans = lattice.best_spans() if self.floor is None else lattice.likely_spans(max(self.floor, floor))
            yield spans.shifted(start)

    def spans_among(self, tokens: Tokens, keys: Keys, sentences: Ints) -> Spans:
        """The same for sentences that lie apart."""
        positions, all_of_them = tokens.positions(sentences), slice(0, len(sentences))
        spans = Spans.joined(self.spans(tokens.select(sentences), keys.take(positions, axis=1), all_of_them))
        return spans._replace(starts=positions[spans.starts], ends=positions[spans.ends - 1] + 1)


@kernel()
def _feature_scores(features: Ints, table: Ints, tiles: Floats, biases: Floats) -> Floats:
    scores = np.empty((features.shape[1], 3, biases.shape[1]), np.float32)
    for token in range(len(scores)):
        for group in range(table.shape[1]):
            lane = group * LANES
            begin, inside = load(biases, (BEGIN, lane)), load(biases, (INSIDE, lane))
            for slot in range(len(features)):
                # An unsigned index spares Numba its check for negative ones.
                tile = table[np.uint32(features[slot, token] - ABSENT), group]
                begin, inside = begin + load(tiles, (tile, 0, 0)), inside + load(tiles, (tile, 1, 0))
            store(scores, (token, OUTSIDE, lane), load(biases, (OUTSIDE, lane)))
            store(scores, (token, BEGIN, lane), begin)
            store(scores, (token, INSIDE, lane), inside)
    return scores


@kernel()
def _add_mark_scores(scores: Floats, marks: Bytes, attributes: Ints, weights: Floats) -> None:
    for token in range(len(marks)):
        for column, attribute in enumerate(attributes):
            mark = marks[token, column]
            if mark:
                for label in range(1, 3):
                    scores[token, label, attribute] += weights[column, mark, label]
