"""How well one attribute's extractor does on the matched sentences of another."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from luchs_corpus.arrays import Flags, Floats, Ints, blocks, bounds_of, ranges
from luchs_corpus.records import Record
from luchs_extractor.documents import Documents
from luchs_extractor.extractors import CELLS, Extractors
from luchs_extractor.features import featuriser
from luchs_extractor.labels import OUTSIDE
from luchs_extractor.model import LoadedModel
from luchs_extractor.reports import MatchedSentence
from luchs_trainer.ontology.attributes import Attribute


class Trials:
    """Sets of matched sentences, featurised once as they were in their documents."""

    def __init__(self, sets: Sequence[Sequence[MatchedSentence]], recipe: str, parser: str | None = None) -> None:
        matched = [each for of_set in sets for each in of_set]
        documents = Documents([Record(id=each.id, title=each.title, text=each.sentence) for each in matched])
        owner = documents.parse(parser).document_of_token
        documents.sentence_rank_of_token = np.array([each.rank for each in matched])[owner]
        self.tokens, self.keys = documents.tokens, featuriser(recipe, parser).keys(documents)

        starts = np.array([each.sentence.find(each.text, each.start) for each in matched])
        ends = starts + [len(each.text) for each in matched]
        self.in_value = (self.tokens.starts >= starts[owner]) & (self.tokens.ends <= ends[owner])
        self.first_sentences = documents.first_sentences[bounds_of([len(of_set) for of_set in sets])]
        self.lengths = np.diff(self.tokens.bounds[self.first_sentences])

    def scores(self, extractors: Extractors, sets: Ints) -> Floats:
        """Token F1, with a row for each of the class's attributes and a column for each of these sets."""
        cells = self.lengths[sets] * len(extractors.attributes)
        return np.hstack([self._scores(extractors, sets[block]) for block in blocks(cells, CELLS)])

    def _scores(self, extractors: Extractors, sets: Ints) -> Floats:
        sentences = ranges(self.first_sentences[sets], self.first_sentences[sets + 1])
        positions = self.tokens.positions(sentences)
        lattice = extractors.lattice(self.tokens.select(sentences), self.keys.take(positions, axis=1))
        found, wanted = lattice.best_labels() != OUTSIDE, self.in_value[positions, None]
        right, found, wanted = (
            np.add.reduceat(flags, bounds_of(self.lengths[sets])[:-1], dtype=np.int64)
            for flags in (found & wanted, found, wanted)
        )
        scores: Floats = 2 * right / np.maximum(found + wanted, 1)
        return scores.T


def transfer_scores(
    model: LoadedModel, attributes: Sequence[Attribute], sets: Sequence[Sequence[MatchedSentence]], wanted: Flags
) -> Floats:
    """The token F1 of each attribute's CRF on each set of sentences; zero where it is not `wanted`."""
    trials = Trials(sets, model.description.recipe, model.parser)
    scores = np.zeros(wanted.shape, np.float32)
    by_class = defaultdict(list)
    for row in np.flatnonzero(wanted.any(axis=1)).tolist():
        by_class[attributes[row].class_].append(row)
    for class_, rows in by_class.items():
        extractors, columns = model.extractors(class_), np.flatnonzero(wanted[rows].any(axis=0))
        places = [extractors.attributes.index(attributes[row].name) for row in rows]
        scores[np.ix_(np.array(rows), columns)] = trials.scores(extractors, columns)[places]
    scores[~wanted] = 0
    return scores
