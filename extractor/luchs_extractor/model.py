"""A stored model at work on batches of documents."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from luchs_corpus.arrays import ranges
from luchs_corpus.errors import SettingError
from luchs_corpus.parsing import load_parser
from luchs_corpus.records import Record
from luchs_corpus.tally import Tally
from luchs_extractor.candidates import candidates_of
from luchs_extractor.classifier import Classification, Classifier
from luchs_extractor.decoding import Spans
from luchs_extractor.documents import Documents
from luchs_extractor.extractors import Extractors
from luchs_extractor.facts import Fact, facts_of
from luchs_extractor.features import featuriser
from luchs_extractor.judge import Judge
from luchs_extractor.storage import StoredModel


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
    ) -> list[Fact]:
        documents = Documents(records).parse(self.parser)
        classes = self._classes_of(documents, assume_class)
        members = defaultdict(list)
        for number, class_ in enumerate(classes):
            if class_ in self.classes:
                members[class_].append(number)
            else:
                reason = "no class fits" if class_ is None else "a class without extractors"
                tally.skip(reason, records[number].id if class_ is None else f"{records[number].id} ({class_})")

        tokens, keys = documents.tokens, featuriser(self.description.recipe, self.parser).keys(documents)
        first_sentences = np.searchsorted(tokens.texts, np.arange(len(records) + 1))
        spans = Spans.joined(
            spans
            for class_, numbers in members.items()
            for spans in self.extractors(class_).spans(
                tokens, keys, ranges(first_sentences[numbers], first_sentences[1:][numbers])
            )
        )
        if self.description.judged and len(spans.starts):
            spans = self._judged(documents, spans, classes, min_confidence is None)
        spans = spans.take(spans.probabilities.round(4) >= (min_confidence or 0))
        facts = facts_of(documents, spans, classes, self._extractors)
        tally.count("facts", len(facts))
        return facts

    def _judged(self, documents: Documents, spans: Spans, classes: list[str | None], by_threshold: bool) -> Spans:
        judge = self.judge
        firsts = np.array([judge.first_attributes.get(class_ or "", 0) for class_ in classes])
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
