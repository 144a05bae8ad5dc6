"""Looking into a stored model."""

from collections.abc import Collection

import numpy as np
from msgspec import Struct, structs

from luchs_corpus.errors import require_known
from luchs_corpus.tables.headers import folded
from luchs_extractor.lexicons import TIERS
from luchs_extractor.reports import (
    AttributeSummary,
    ClassReport,
    MatchedSentence,
    PhraseTable,
    StoredLexicon,
    WeightedFeature,
)
from luchs_extractor.storage import StoredModel


class LexiconReport(Struct):
    name: str
    seeds: list[str]
    tiers: list[list[str]]
    """The phrases that each tier adds to the one before."""


class AttributeReport(AttributeSummary, kw_only=True):
    sentences: list[MatchedSentence] = []
    lexicons: list[LexiconReport] = []
    gaussian: dict[str, float] | None = None
    features: list[WeightedFeature] = []


def attributes(model: StoredModel, class_: str) -> list[AttributeSummary]:
    """The learnt ones first, then by matches."""
    return sorted(_class_report(model, class_).attributes, key=lambda each: (bool(each.skipped), -each.matches))


def report(model: StoredModel, class_: str, attribute: str) -> AttributeReport:
    of_class = _class_report(model, class_)
    summaries = {summary.attribute: summary for summary in of_class.attributes}
    attribute = _meant("attribute", attribute, summaries, f"the class '{class_}'")
    report = AttributeReport(**structs.asdict(summaries[attribute]))
    if details := of_class.details.get(attribute):
        phrases = model.read("phrases", PhraseTable)
        report.sentences, report.gaussian, report.features = details.sentences, details.gaussian, details.features
        report.lexicons = [_spelt(lexicon, phrases) for lexicon in details.lexicons]
    return report


def _class_report(model: StoredModel, class_: str) -> ClassReport:
    summaries = {summary.class_: summary for summary in model.description.classes}
    class_ = _meant("class", class_, summaries, "the model")
    return model.read(f"report/{class_}", ClassReport) if summaries[class_].records_used else ClassReport([], {})


def _meant(what: str, name: str, known: Collection[str], place: str) -> str:
    """As with a table's headers, case does not count, unless it tells two names apart."""
    if name not in known and len(alike := [each for each in known if folded(each) == folded(name)]) == 1:
        return alike[0]
    require_known(what, [name], known, place)
    return name


def _spelt(lexicon: StoredLexicon, phrases: PhraseTable) -> LexiconReport:
    numbers = np.searchsorted(phrases.keys, lexicon.keys)
    tiers = [[phrases.spellings[number] for number in numbers[lexicon.tiers == tier]] for tier in range(TIERS)]
    return LexiconReport(lexicon.name, lexicon.seeds, tiers)
