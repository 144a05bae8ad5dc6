"""Extracting from records with their values hidden, and comparing the facts with those values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import structs

from luchs_corpus.records import Record
from luchs_corpus.tally import Tally
from luchs_extractor import inspection
from luchs_extractor.documents import Documents
from luchs_extractor.facts import Fact
from luchs_extractor.model import LoadedModel
from luchs_extractor.reports import AttributeSummary
from luchs_extractor.tables import KeyTable
from luchs_trainer.agreement import forms_of
from luchs_trainer.evaluation.comparison import Comparison, Value, token_counts
from luchs_trainer.evaluation.evidence import Evidence
from luchs_trainer.evaluation.mistakes import mistakes_in, sample_of
from luchs_trainer.folds import fingerprints
from luchs_trainer.matching import Match, Span, match_values

FactsByAttribute = defaultdict[str, list[Fact]]


class Trial:
    """Turns a batch of records into evidence."""

    def __init__(self, model: LoadedModel, predict_class: bool = False, min_confidence: float | None = None) -> None:
        self.model, self.predict_class, self.min_confidence = model, predict_class, min_confidence
        self._learnt: dict[str, dict[str, AttributeSummary]] = {}

    def __call__(self, records: Sequence[Record], tally: Tally) -> Evidence:
        evidence = Evidence()
        if not (records := self._scorable(self._unseen(records, evidence, tally), tally)):
            return evidence
        evidence.records = len(records)
        proposed = self._extract(records, evidence)
        kept = [self._confident(facts) for facts in proposed]
        documents = Documents(records)
        labels = match_values(documents)
        # The labels mark every mention of a value, while a fact names one, so facts are matched to the text too.
        marks = match_values(Documents(list(map(_filled_with, records, kept))))

        for number, record in enumerate(records):
            for name in self.learnt(record.class_ or ""):
                attribute, facts = (record.class_ or "", name), kept[number][name]
                if name not in record.attributes:
                    evidence.unfilled[attribute] += len(Comparison([], facts).facts)
                    continue
                matches = zip(record.attributes[name], labels[number][name], strict=True)
                values = [Value(forms_of(value, record), match.mentions) for value, match in matches]
                comparison = Comparison(values, facts)
                evidence.weigh(attribute, comparison, proposed[number][name])
                evidence.mistakes += mistakes_in(documents, record, name, comparison)
                if labelled := _mentions(labels[number][name]):
                    evidence.tokens[attribute] += token_counts(labelled, _mentions(marks[number].get(name, [])))
        evidence.mistakes = sample_of(evidence.mistakes)
        return evidence

    def learnt(self, class_: str) -> dict[str, AttributeSummary]:
        if class_ not in self._learnt:
            summaries = inspection.attributes(self.model, class_)
            self._learnt[class_] = {each.attribute: each for each in summaries if not each.skipped}
        return self._learnt[class_]

    def threshold(self, class_: str, attribute: str) -> float:
        own = self.learnt(class_)[attribute].threshold or 0
        return own if self.min_confidence is None else self.min_confidence

    @cached_property
    def _trained_on(self) -> KeyTable:
        return self.model.read("fingerprints", KeyTable)

    def _unseen(self, records: Sequence[Record], evidence: Evidence, tally: Tally) -> Iterator[Record]:
        group_by = self.model.description.settings.get("group_by")
        for record in records:
            if self._trained_on.holds(np.array(fingerprints(record, group_by), np.uint64)).any():
                evidence.trained_on += 1
                tally.skip("a record that the model trained on")
            else:
                yield record

    def _scorable(self, records: Iterator[Record], tally: Tally) -> list[Record]:
        """Each with a class that has extractors. One that names no class is taken to be of the predicted one."""
        filled = []
        for record in records:
            if record.attributes:
                filled.append(record)
            else:
                tally.skip("a record with no values", record.id)
        guesses = iter(self._classify([record for record in filled if not record.class_]))
        scorable = []
        for record in filled:
            class_ = record.class_ or next(guesses)
            if class_ in self.model.classes:
                scorable.append(structs.replace(record, class_=class_))
            else:
                tally.skip("a class without extractors" if class_ else "no class fits", record.id)
        return scorable

    def _classify(self, records: Sequence[Record]) -> list[str | None]:
        if self.model.description.sole_class or not records:
            return [self.model.description.sole_class] * len(records)
        return [each.class_ for each in self.model.classify([_blind(record) for record in records], Tally())]

    def _extract(self, records: Sequence[Record], evidence: Evidence) -> list[FactsByAttribute]:
        """Each record's facts, however weak."""
        classes = [record.class_ for record in records]
        if self.predict_class:
            classes = self._classify(records)
            evidence.classified.update(class_ == each.class_ for class_, each in zip(classes, records, strict=True))
        places = [place for place, class_ in enumerate(classes) if class_ in self.model.classes]
        documents = [structs.replace(_blind(records[place]), class_=classes[place]) for place in places]
        facts: list[FactsByAttribute] = [defaultdict(list) for _ in records]
        for place, found in zip(places, self.model.extract(documents, Tally(), min_confidence=0), strict=True):
            for fact in found:
                facts[place][fact.attribute].append(fact)
        return facts

    def _confident(self, proposed: FactsByAttribute) -> FactsByAttribute:
        kept: FactsByAttribute = defaultdict(list)
        for name, facts in proposed.items():
            kept[name] = [fact for fact in facts if fact.confidence >= self.threshold(fact.class_, name)]
        return kept


def _blind(record: Record) -> Record:
    return structs.replace(record, class_=None, attributes={}, synonyms={})


def _filled_with(record: Record, facts: FactsByAttribute) -> Record:
    attributes = {name: [fact.text for fact in facts[name]] for name in facts.keys() & record.attributes.keys()}
    return Record(id=record.id, text=record.text, attributes=attributes)


def _mentions(matches: Sequence[Match]) -> list[Span]:
    return [span for match in matches for span in match.mentions]
