"""The fit stage: from an attribute's examples to its CRF, and to what `inspect` shows of it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs

from luchs_corpus.arrays import Bytes, Ints, ranges
from luchs_extractor.decoding import Spans
from luchs_extractor.documents import Documents
from luchs_extractor.features import featuriser
from luchs_extractor.labels import BEGIN, INSIDE, LABELS, OUTSIDE
from luchs_extractor.lexicons import MARK_BITS
from luchs_extractor.reports import AttributeDetails, MatchedSentence, StoredLexicon, WeightedFeature
from luchs_extractor.tables import ABSENT
from luchs_indexer.lexicons import Lexicons
from luchs_trainer.crfs import CrfTrainer, Weights, mean_of, weights_of
from luchs_trainer.cross_training import Learnt, cross_marks, learn_by_fold
from luchs_trainer.examples import Examples
from luchs_trainer.folds import FOLDS, folds_of
from luchs_trainer.settings import RECIPES, Settings
from luchs_trainer.stacking import Crf, stack

# Of a long document's sentences with no mention, about this many are trained on.
BLANK_SENTENCES = 30
SENTENCES_SHOWN = 20
FEATURES_SHOWN = 30


class Fitted(Struct):
    crf: Crf
    held_out: Spans
    """What each fold's CRF proposes in the documents that it did not see."""
    details: AttributeDetails
    spellings: list[list[str]]
    """For each lexicon."""


class Fitter:
    """A class's documents, featurised once for all its attributes."""

    def __init__(self, documents: Documents, lexicons: Lexicons | None, settings: Settings) -> None:
        self.documents, self.lexicons, self.settings = documents, lexicons, settings
        self.recipe, self.featuriser = RECIPES[settings.recipe], featuriser(settings.recipe, settings.parser)
        self.folds = folds_of(documents.records, settings.group_by)
        self.token_keys = keys = self.featuriser.keys(documents)
        self.keys, self.first_seen, numbers = np.unique(keys, return_index=True, return_inverse=True)
        self.key_numbers = np.where(keys == 0, ABSENT, numbers.reshape(keys.shape)).astype(np.int32)
        self.first_mark = len(self.keys) * self.featuriser.stride
        """Marks' features are numbered after the templates'."""

    def fit(self, examples: Examples, judged: int = 0, given: Sequence[str] = ()) -> Fitted:
        """A recipe with a judge fits a CRF for each fold, which proposes for the first `judged` documents.

        Their mean is as good as a CRF fitted to all, and more like those that the judge learnt to weigh.
        """
        by_fold = learn_by_fold(self.documents, self.folds, examples, self.lexicons, self.settings, given)
        trainer, learnt, tokens = self.trainer(examples, by_fold), by_fold[-1], self.documents.tokens
        fits, proposed = [], list[Spans]()
        for fold in range(FOLDS) if self.recipe.floor else ():
            fits.append(weights_of(trainer.fit(fold)))
            extractor = stack([self.crf(examples, by_fold[fold], fits[-1])], self.settings.recipe, self.settings.parser)
            sentences = np.flatnonzero((self.folds[tokens.texts] == fold) & (tokens.texts < judged))
            proposed.append(extractor.spans_among(tokens, self.token_keys, sentences))
        weights = mean_of(fits) if fits else weights_of(trainer.fit())
        details = AttributeDetails(
            self._shown_sentences(examples),
            [StoredLexicon(each.name, seeds, each.keys, each.tiers) for each, seeds, _ in learnt.vocabularies],
            structs.asdict(learnt.gaussian) if learnt.gaussian else None,
            self._strongest(weights, learnt),
        )
        spellings = [each.phrases for each in learnt.vocabularies]
        return Fitted(self.crf(examples, learnt, weights), Spans.joined(proposed), details, spellings)

    def trainer(self, examples: Examples, by_fold: list[Learnt]) -> CrfTrainer:
        documents, sentences = self.documents, self._sentences(examples)
        tokens, positions = documents.tokens.select(sentences), documents.tokens.positions(sentences)
        labels = np.zeros(len(documents.tokens.words), np.uint8)
        labels[ranges(examples.starts, examples.ends)] = INSIDE
        if self.recipe.begin_label:
            labels[examples.starts] = BEGIN
        features = self.features(positions, tokens.bounds, cross_marks(tokens, self.folds, by_fold, self.recipe))
        features = _without_rare(features, labels[positions], self.recipe.least_occurrences)
        return CrfTrainer(tokens.bounds, features, labels[positions], self.folds[tokens.texts], self.recipe)

    def features(self, positions: Ints, bounds: Ints, marks: Bytes) -> Ints:
        bits = np.unpackbits(marks[:, :, None], axis=2, count=MARK_BITS, bitorder="little").reshape(len(marks), -1)
        of_marks = np.where(bits, self.first_mark + np.arange(bits.shape[1], dtype=np.int32), ABSENT)
        return np.hstack([self.featuriser.features(bounds, self.key_numbers.take(positions, axis=1)).T, of_marks])

    def crf(self, examples: Examples, learnt: Learnt, weights: Weights) -> Crf:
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
                int(documents.tokens.starts[start] - documents.tokens.starts[bounds[sentence]]),
                int(documents.sentence_rank_of_token[start]),
                documents.records[owner].title,
            )
            for owner, start, end, sentence in zip(
                owners, starts, ends, documents.sentence_of_token[starts], strict=False
            )
        ]

    def _strongest(self, weights: Weights, learnt: Learnt) -> list[WeightedFeature]:
        strengths = weights.states.max(axis=1)
        return [
            WeightedFeature(self._name(int(weights.features[row]), learnt), round(float(strengths[row]), 3))
            for row in np.argsort(-strengths, kind="stable")[:FEATURES_SHOWN]
            if strengths[row] > 0
        ]

    def _name(self, feature: int, learnt: Learnt) -> str:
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
