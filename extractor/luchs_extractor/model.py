"""A stored model at work on batches of documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from luchs_corpus.arrays import blocks, bounds_of
from luchs_corpus.errors import SettingError
from luchs_corpus.parsing import load_parser
from luchs_corpus.records import Record
from luchs_corpus.tally import Tally
from luchs_extractor.candidates import UNLIKELY, candidates_of
from luchs_extractor.classifier import Classification, Classifier
from luchs_extractor.decoding import Spans
from luchs_extractor.documents import Documents
from luchs_extractor.extractors import Extractors
from luchs_extractor.facts import Fact, facts_of
from luchs_extractor.features import featuriser
from luchs_extractor.judge import Judge
from luchs_extractor.storage import StoredModel

# Tokens times attributes: so few that their arrays stay in the processor's cache.
CELLS_AT_ONCE = 2_000_000
ATTRIBUTES_WORTH_OF_FEATURES = 8
TOKENS_AT_ONCE = 150_000


class LoadedModel(StoredModel):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.classes = {summary.class_ for summary in self.description.classes if summary.learnt}
        """Those with extractors."""
        self._extractors: dict[str, Extractors] = {}

    @cached_property
    def classifier(self) -> Classifier:
        return self.read("classifier", Classifier)

    @cached_property
    def judge(self) -> Judge:
        return self.read("judge", Judge)

    @cached_property
    def parser(self) -> str | None:
        """Its name, once it has loaded."""
        try:
            return self.description.parser and load_parser(self.description.parser).name
        except SettingError as error:
            raise SettingError(f"The model was trained with --parser {self.description.parser}. {error}") from None

    def extractors(self, class_: str) -> Extractors:
        if class_ not in self._extractors:
            self._extractors[class_] = self.read(f"extractors/{class_}", Extractors)
        return self._extractors[class_]

    def classify(self, records: Sequence[Record], tally: Tally) -> list[Classification]:
        documents = Documents(records).parse(self.parser, openings_only=True)
        classifications = self.classifier.classify(documents)
        tally.count("documents that no class fits", sum(each.class_ is None for each in classifications))
        return classifications

    def extract(
        self,
        records: Sequence[Record],
        tally: Tally,
        assume_class: str | None = None,
        min_confidence: float | None = None,
    ) -> list[list[Fact]]:
        """Each record's facts."""
        documents = Documents(records).parse(self.parser)
        classes = self._classes_of(documents, assume_class)
        for record, class_ in zip(records, classes, strict=True):
            if class_ is None:
                tally.skip("no class fits", record.id)
            elif class_ not in self.classes:
                tally.skip("a class without extractors", f"{record.id} ({class_})")
        members = sorted((class_, number) for number, class_ in enumerate(classes) if class_ and class_ in self.classes)
        order = np.array([number for _, number in members], np.int64)
        sizes = np.diff(documents.tokens.bounds[documents.first_sentences])[order]
        widths = [len(self.extractors(class_).attributes) + ATTRIBUTES_WORTH_OF_FEATURES for class_, _ in members]
        facts: list[list[Fact]] = [[] for _ in records]
        for block in blocks(sizes * np.array(widths, np.int64), CELLS_AT_ONCE):
            found = self._facts(documents.select(order[block]), [each for each, _ in members[block]], min_confidence)
            for number, of_document in zip(order[block].tolist(), found, strict=True):
                facts[number] = of_document
        tally.count("facts", sum(map(len, facts)))
        return facts

    def _facts(self, documents: Documents, classes: list[str], min_confidence: float | None) -> list[list[Fact]]:
        sections = documents.sections(TOKENS_AT_ONCE)
        spans = Spans.joined(Spans.joined(self._proposed(each, classes)).shifted(start) for start, each in sections)
        if self.description.judged and len(spans.starts):
            spans = self._judged(documents, spans, classes, min_confidence is None)
        spans = spans.take(spans.probabilities.round(4) >= (min_confidence or 0))
        return facts_of(documents, spans, classes, self._extractors)

    def _proposed(self, documents: Documents, classes: list[str]) -> Iterator[Spans]:
        """The documents of a class follow one another."""
        keys, sizes = featuriser(self.description.recipe, self.parser).keys(documents), Counter(classes)
        edges = pairwise(documents.first_sentences[bounds_of(list(sizes.values()))])
        for class_, (first, end) in zip(sizes, edges, strict=True):
            yield from self.extractors(class_).spans(documents.tokens, keys, slice(first, end), UNLIKELY)

    def _judged(self, documents: Documents, spans: Spans, classes: list[str], by_threshold: bool) -> Spans:
        judge = self.judge
        firsts = np.array([judge.first_attributes[class_] for class_ in classes])
        candidates = candidates_of(documents, spans, judge.usual_length)
        candidates.attributes = candidates.attributes + firsts[candidates.documents]
        kept, confidences = judge.judge(candidates)
        spans = Spans(kept.attributes - firsts[kept.documents], kept.starts, kept.ends, confidences)
        return spans.take(confidences >= judge.thresholds[kept.attributes]) if by_threshold else spans

    def _classes_of(self, documents: Documents, assumed: str | None) -> list[str | None]:
        given = [assumed or record.class_ or self.description.sole_class for record in documents.records]
        if all(given):
            return given
        return [
            class_ or guess.class_ for class_, guess in zip(given, self.classifier.classify(documents), strict=True)
        ]
