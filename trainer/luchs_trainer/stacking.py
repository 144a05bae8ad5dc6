"""A class's CRFs joined into the matrices that extraction uses."""

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Floats, Ints, Keys, distinct
from luchs_extractor.extractors import Extractors
from luchs_extractor.features import featuriser
from luchs_extractor.lexicons import MARK_BITS, Gaussian, Lexicon, Marker
from luchs_extractor.reports import AttributeSummary
from luchs_extractor.tables import KeyTable, Rows
from luchs_trainer.settings import RECIPES

_BITS_OF_MARK = np.arange(1 << MARK_BITS)[:, None] >> np.arange(MARK_BITS) & 1


class Crf(Struct):
    """One attribute's extractor, before it is stacked with the rest of its class."""

    summary: AttributeSummary
    keys: Keys
    places: Ints
    """Each feature is a key and the place of a template."""
    states: Floats
    biases: Floats
    transitions: Floats
    sources: list[Lexicon | Gaussian]
    mark_states: Floats
    """By source, bit and label."""


def stack(crfs: list[Crf], recipe: str, parser: str | None = None) -> Extractors:
    stride = featuriser(recipe, parser).stride
    keys = np.concatenate([crf.keys for crf in crfs])
    vocabulary = KeyTable(distinct(keys))
    features = vocabulary.find(keys) * stride + np.concatenate([crf.places for crf in crfs])
    attributes = np.repeat(np.arange(len(crfs)), [len(crf.keys) for crf in crfs])
    states = np.concatenate([crf.states for crf in crfs])
    entries, labels = np.nonzero(states)
    columns = labels * len(crfs) + attributes[entries]
    return Extractors(
        recipe=recipe,
        attributes=[crf.summary.attribute for crf in crfs],
        numeric=[crf.summary.numeric for crf in crfs],
        vocabulary=vocabulary,
        weights=Rows.of(len(vocabulary.keys) * stride, features[entries], columns, states[entries, labels]),
        biases=np.stack([crf.biases for crf in crfs], axis=-1),
        transitions=np.stack([crf.transitions for crf in crfs], axis=-1),
        marker=Marker.of([source for crf in crfs for source in crf.sources]),
        mark_attributes=np.repeat(np.arange(len(crfs)), [len(crf.sources) for crf in crfs]),
        mark_weights=_BITS_OF_MARK @ np.concatenate([crf.mark_states for crf in crfs]),
        floor=RECIPES[recipe].floor,
        parser=parser,
    )
