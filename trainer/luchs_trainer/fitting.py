"""The fit stage: from an attribute's examples to its CRF, and to what `inspect` shows of it."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from luchs_corpus.arrays import Bytes, Floats, Ints, Keys, ranges
from luchs_corpus.tokens import Tokens
from luchs_extractor.decoding import BEGIN, INSIDE, LABELS, OUTSIDE
from luchs_extractor.features import Documents, featuriser
from luchs_extractor.lexicons import MARK_BITS, Gaussian, Lexicon
from luchs_extractor.reports import AttributeDetails, AttributeSummary, MatchedSentence, StoredLexicon, WeightedFeature
from luchs_extractor.tables import ABSENT
from luchs_indexer.lexicons import Lexicons
from luchs_trainer.crfs import Weights, fit_tagger, weights_of
from luchs_trainer.cross_training import CrossTrained, cross_train
from luchs_trainer.examples import Examples
from luchs_trainer.settings import RECIPES, Settings

# Of a long document's sentences with no mention, about this many are trained on.
BLANK_SENTENCES = 30
SENTENCES_SHOWN = 20
FEATURES_SHOWN = 30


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
    details: AttributeDetails
    spellings: list[list[str]]
    """For each lexicon."""


class TrainingSet(NamedTuple):
    tokens: Tokens
    features: Ints
    labels: Bytes
    learnt: CrossTrained


class Fitter:
    """A class's documents, featurised once for all its attributes."""

    def __init__(self, documents: Documents, lexicons: Lexicons | None, settings: Settings) -> None:
        self.documents, self.lexicons, self.settings = documents, lexicons, settings
        self.recipe, self.featuriser = RECIPES[settings.recipe], featuriser(settings.recipe)
        keys = self.featuriser.keys(documents)
        self.keys, self.first_seen, numbers = np.unique(keys, return_index=True, return_inverse=True)
        self.key_numbers = np.where(keys == 0, ABSENT, numbers.reshape(keys.shape)).astype(np.int32)
        self.first_mark = len(self.keys) * self.featuriser.stride
        """Marks' features are numbered after the templates'."""

    def fit(self, examples: Examples) -> Crf:
        training = self.training_set(examples)
        tagger = fit_tagger(training.tokens.bounds, training.features, training.labels, self.recipe)
        return self.crf(examples, training.learnt, weights_of(tagger))

    def training_set(self, examples: Examples) -> TrainingSet:
        documents, sentences = self.documents, self._sentences(examples)
        tokens, positions = documents.tokens.select(sentences), documents.tokens.positions(sentences)
        labels = np.zeros(len(documents.tokens.words), np.uint8)
        labels[ranges(examples.starts, examples.ends)] = INSIDE
        if self.recipe.begin_label:
            labels[examples.starts] = BEGIN
        learnt = cross_train(documents, tokens, examples, self.lexicons, self.settings)
        features, labels = self.features(positions, tokens.bounds, learnt.marks), labels[positions]
        return TrainingSet(tokens, _without_rare(features, labels, self.recipe.least_occurrences), labels, learnt)

    def features(self, positions: Ints, bounds: Ints, marks: Bytes) -> Ints:
        bits = np.unpackbits(marks[:, :, None], axis=2, count=MARK_BITS, bitorder="little").reshape(len(marks), -1)
        of_marks = np.where(bits, self.first_mark + np.arange(bits.shape[1], dtype=np.int32), ABSENT)
        return np.hstack([self.featuriser.features(bounds, self.key_numbers.take(positions, axis=1)), of_marks])

    def crf(self, examples: Examples, learnt: CrossTrained, weights: Weights) -> Crf:
        is_mark = weights.features >= self.first_mark
        mark_states = np.zeros((len(learnt.sources) * MARK_BITS, len(LABELS)))
        mark_states[weights.features[is_mark] - self.first_mark] = weights.states[is_mark]
        numbers, places = np.divmod(weights.features[~is_mark], self.featuriser.stride)
        return Crf(
            examples.summary,
            self.keys[numbers],
            places,
            weights.states[~is_mark].astype(np.float32),
            weights.biases,
            weights.transitions,
            learnt.sources,
            mark_states.reshape(-1, MARK_BITS, len(LABELS)),
            AttributeDetails(
                self._shown_sentences(examples),
                [StoredLexicon(each.name, seeds, each.keys, each.tiers) for each, seeds, _ in learnt.vocabularies],
                structs.asdict(learnt.gaussian) if learnt.gaussian else None,
                self._strongest(weights, learnt),
            ),
            [each.phrases for each in learnt.vocabularies],
        )

    def _sentences(self, examples: Examples) -> Ints:
        """As in the paper, only documents with a match: in the others, a true mention may have gone unmatched."""
        tokens = self.documents.tokens
        matched = np.isin(tokens.texts, self.documents.document_of_token[examples.starts])
        strides = -(-np.bincount(tokens.texts)[tokens.texts] // BLANK_SENTENCES)
        chosen = matched & (tokens.sentence_ranks() % strides == 0)
        chosen[self.documents.sentence_of_token[examples.starts]] = True
        return np.flatnonzero(chosen)

    def _shown_sentences(self, examples: Examples) -> list[MatchedSentence]:
        documents, bounds = self.documents, self.documents.tokens.bounds
        owners, firsts = np.unique(documents.document_of_token[examples.starts], return_index=True)
        starts, ends = examples.starts[firsts[:SENTENCES_SHOWN]], examples.ends[firsts]
        return [
            MatchedSentence(
                documents.records[owner].id,
                documents.spelling(start, end),
                documents.spelling(bounds[sentence], bounds[sentence + 1]),
            )
            for owner, start, end, sentence in zip(
                owners, starts, ends, documents.sentence_of_token[starts], strict=False
            )
        ]

    def _strongest(self, weights: Weights, learnt: CrossTrained) -> list[WeightedFeature]:
        strengths = weights.states.max(axis=1)
        return [
            WeightedFeature(self._name(int(weights.features[row]), learnt), round(float(strengths[row]), 3))
            for row in np.argsort(-strengths, kind="stable")[:FEATURES_SHOWN]
            if strengths[row] > 0
        ]

    def _name(self, feature: int, learnt: CrossTrained) -> str:
        if feature >= self.first_mark:
            source, bit = divmod(feature - self.first_mark, MARK_BITS)
            return learnt.sources[source].feature_name(bit)
        number, place = divmod(feature, self.featuriser.stride)
        trait, token = divmod(int(self.first_seen[number]), self.key_numbers.shape[1])
        return self.featuriser.name(self.documents, trait, place, token)


def _without_rare(features: Ints, labels: Bytes, least: int) -> Ints:
    """Most features are rare and never in a value. They teach nothing, yet would take most of the time and room."""
    numbers = features - ABSENT
    kept = np.bincount(numbers.ravel()) >= least
    kept[numbers[labels != OUTSIDE]] = True
    return np.where(kept[numbers], features, ABSENT)
