"""Records against their own text: the blanks that it can fill, and the values that it contradicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum

from msgspec import structs

from luchs_corpus.records import Record
from luchs_corpus.tally import Tally
from luchs_extractor import inspection
from luchs_extractor.documents import Documents
from luchs_extractor.facts import Fact
from luchs_extractor.model import LoadedModel
from luchs_trainer.agreement import form_of, forms_of
from luchs_trainer.matching import Match, as_quantity, match_values, plain

USUAL_CONFIDENCE = 0.7
# An attribute with more values to a record is a list, which one more value does not contradict.
MOST_VALUES_OF_ONE = 1.15
# A recorded value that the text has elsewhere is contradicted only by so sure a fact.
CONFIDENCE_TO_OVERRULE = 0.95


class Kind(StrEnum):
    blank = "blank"
    contradicted = "contradicted"
    confirmed = "confirmed"


class Finding(Fact, kw_only=True):
    """A fact, with what it means for its record."""

    finding: Kind
    recorded: list[str]


class Audit:
    def __init__(self, model: LoadedModel, min_confidence: float | None) -> None:
        self._model, self._least = model, USUAL_CONFIDENCE if min_confidence is None else min_confidence
        self._lists: dict[str, set[str]] = {}

    def __call__(self, records: Sequence[Record], tally: Tally) -> list[list[Finding]]:
        """For each record, the surest first."""
        labels = match_values(Documents(records))
        by_place = self._model.extract(records, extracted := Tally(), min_confidence=0)
        tally.add(structs.replace(extracted, counts={}))
        findings = [list(self._findings(*each)) for each in zip(records, by_place, labels, strict=True)]
        for kind, name in ((Kind.blank, "values for blanks"), (Kind.contradicted, "values contradicted")):
            tally.count(name, sum(each.finding == kind for of_record in findings for each in of_record))
        return findings

    def _findings(self, record: Record, facts: list[Fact], labels: dict[str, list[Match]]) -> Iterator[Finding]:
        by_attribute = defaultdict(list)
        for fact in sorted(facts, key=lambda fact: -fact.confidence):
            by_attribute[fact.attribute].append(fact)
        confirmed = {
            name: [fact for fact in by_attribute[name] if any(_agrees(fact, value, record) for value in values)]
            for name, values in record.attributes.items()
        }
        taken = [each[0] for each in confirmed.values() if each]
        for name, proposed in by_attribute.items():
            recorded = record.attributes.get(name, [])
            sure = [fact for fact in proposed if fact.confidence >= self._least and not _is_taken(fact, taken)]
            if confirmed.get(name):
                yield _finding(confirmed[name][0], Kind.confirmed, recorded)
            elif sure and not recorded:
                yield from (_finding(fact, Kind.blank, []) for fact in (sure if self._is_list(sure[0]) else sure[:1]))
            elif sure and not self._is_list(sure[0]) and all(_is_comparable(sure[0], value) for value in recorded):
                is_stated = any(match.mentions for match in labels[name])
                if not is_stated or sure[0].confidence >= CONFIDENCE_TO_OVERRULE:
                    yield _finding(sure[0], Kind.contradicted, recorded)

    def _is_list(self, fact: Fact) -> bool:
        if fact.class_ not in self._lists:
            summaries = inspection.attributes(self._model, fact.class_)
            self._lists[fact.class_] = {
                each.attribute for each in summaries if each.values > MOST_VALUES_OF_ONE * each.records
            }
        return fact.attribute in self._lists[fact.class_]


def _finding(fact: Fact, kind: Kind, recorded: list[str]) -> Finding:
    return Finding(**structs.asdict(fact), finding=kind, recorded=recorded)


def _agrees(fact: Fact, value: str, record: Record) -> bool:
    """One may be the less exact: "1990" agrees with "5 May 1990", and "1.2 million" with "1,234,567"."""
    ours = form_of(fact.text)
    return any(_is_within(ours, theirs) or _is_within(theirs, ours) for theirs in forms_of(value, record))


def _is_within(rough: str, exact: str) -> bool:
    if exact[:1] == "@":
        return rough[:1] in ("@", "=") and f"{exact[1:]}-".startswith(f"{rough[1:]}-")
    if exact[:1] == rough[:1] == "=":
        digits, point, fraction = rough[1:].partition(".")
        zeros = len(digits) - len(digits.rstrip("0"))
        is_year = len(digits) == 4 and not point and digits[:2] in ("17", "18", "19", "20")
        places = len(fraction) if point else -zeros * (zeros > 1 and not is_year)
        return round(float(exact[1:]), places) == float(rough[1:])
    return f" {rough.lstrip('=')} " in f" {exact.lstrip('=')} "


def _is_taken(fact: Fact, taken: list[Fact]) -> bool:
    """Whether its words are better explained as another of the record's values."""
    return any(each.start < fact.end and fact.start < each.end and each.confidence > fact.confidence for each in taken)


def _is_comparable(fact: Fact, value: str) -> bool:
    """100 km does not contradict 62 miles."""
    quantity = as_quantity(plain(value))
    unit = quantity and (quantity["currency"] or quantity["unit"])
    return not (unit and fact.unit) or unit.lower() == fact.unit.lower()
