"""Which classes and attributes a run learns, and the account that it gives of the others."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from luchs_corpus.errors import NothingToLearnError, SettingError, require_known
from luchs_corpus.phrases import phrase_key
from luchs_corpus.tally import Tally
from luchs_extractor.reports import AttributeSummary, ClassSummary
from luchs_trainer.settings import LEAST_MATCHES, GivenLexicons, Settings
from luchs_trainer.stages import UNNAMED_CLASS, Fit, Matched

MOSTLY = 0.9


class Entry(Struct):
    """A class that the run tries to learn."""

    summary: ClassSummary
    matched: Matched
    attributes: list[AttributeSummary]
    fits: list[Fit] = []

    @property
    def learnt(self) -> list[AttributeSummary]:
        return [each for each in self.attributes if not each.skipped]


def largest_cap(sizes: Sequence[int], costs: Sequence[int], budget: int) -> int:
    """The most records of a class that keep all classes' costs within the budget."""
    caps = range(max(sizes), LEAST_MATCHES, -1)
    return next((cap for cap in caps if np.minimum(sizes, cap) @ np.array(costs) <= budget), LEAST_MATCHES)


def list_classes(sizes: dict[str | None, int], settings: Settings, tally: Tally) -> dict[str | None, ClassSummary]:
    if None in sizes and len(sizes) > 1:
        unnamed = sizes.pop(None)
        tally.skip("a record with no class", number=unnamed)
        if max(sizes.values()) < LEAST_MATCHES:
            raise NothingToLearnError(
                f"Nothing to learn: {unnamed:,} records have no class, and no class of the other "
                f"{sum(sizes.values()):,} has {LEAST_MATCHES} records. Give every record a class, or none."
            )
    classes = {class_: ClassSummary(class_=class_ or UNNAMED_CLASS, records=size) for class_, size in sizes.items()}
    require_known("class", settings.classes, [each.class_ for each in classes.values()], "the records")
    for summary in classes.values():
        if settings.classes and summary.class_ not in settings.classes:
            summary.skipped = "not asked for"
        elif summary.records < LEAST_MATCHES:
            summary.skipped = f"fewer than {LEAST_MATCHES} records"
        if summary.skipped:
            tally.skip(f"class: {summary.skipped}", summary.class_)
        elif summary.records > settings.max_records:
            reason = f"a record beyond the {settings.max_records:,} sampled from its class (--max-records)"
            tally.skip(reason, summary.class_, number=summary.records - settings.max_records)
    if all(summary.skipped for summary in classes.values()):
        raise NothingToLearnError(f"Nothing to learn: a class needs {LEAST_MATCHES} records, and none has as many.")
    return classes


def enter(summary: ClassSummary, matched: Matched) -> Entry:
    return Entry(summary, matched, [examples.summary for examples in matched.examples.read()])


def settle(entries: list[Entry], tally: Tally) -> None:
    """Sum up what was fitted. A queue goes on without a fit that keeps crashing."""
    for entry in entries:
        fitted = {attribute for fit in entry.fits for attribute in fit.attributes}
        for attribute in entry.learnt:
            attribute.skipped = None if attribute.attribute in fitted else "its training kept crashing"
        _sum_up(entry, tally)
    if not any(entry.fits for entry in entries):
        raise NothingToLearnError("No extractor could be fitted. The workers' logs say why.")


def _sum_up(entry: Entry, tally: Tally) -> None:
    summary, matched = entry.summary, entry.matched
    summary.records_used, summary.learnt = matched.used, len(entry.learnt)
    summary.not_learnt = len(entry.attributes) - summary.learnt
    summary.matches = sum(each.matches for each in entry.learnt)
    summary.skipped = None if summary.learnt else "no attribute could be learnt"
    if matched.held_out:
        tally.count("records held out", matched.held_out)
    tally.count("classes learnt", bool(summary.learnt))
    tally.count("extractors learnt", summary.learnt)
    of_class = f" of {summary.class_}" if summary.class_ != UNNAMED_CLASS else ""
    for each in entry.attributes:
        if each.skipped:
            tally.skip(f"attribute: {each.skipped}", each.attribute + of_class)


def check_given(entries: list[Entry], given: GivenLexicons, tally: Tally) -> None:
    require_known("attribute", given, [each.attribute for entry in entries for each in entry.attributes], "the records")
    learnt = {each.attribute for entry in entries for each in entry.learnt}
    for attribute, phrases in given.items():
        if attribute in learnt:
            tally.note(f"The attribute '{attribute}' has your lexicon of {len(phrases):,} phrases.")
            if _is_mostly_values(entries, attribute, phrases):
                tally.note(
                    f"Your lexicon for '{attribute}' holds little but the records' own values. The extractor may "
                    "then miss every other value, though its scores look good. Add those that you expect."
                )
        else:
            tally.note(f"Your lexicon for '{attribute}' went unused: it was not learnt, and `luchs inspect` says why.")


def _is_mostly_values(entries: list[Entry], attribute: str, phrases: list[str]) -> bool:
    holders = [entry for entry in entries if any(each.attribute == attribute for each in entry.learnt)]
    records = (record for entry in holders for record in entry.matched.records.read())
    values = {phrase_key(value) for record in records for value in record.attributes.get(attribute, ())}
    return sum(phrase_key(phrase) in values for phrase in phrases) >= MOSTLY * len(phrases)


def check_learnable(entries: list[Entry], settings: Settings) -> None:
    attributes = [each for entry in entries for each in entry.attributes]
    if settings.group_by and not any(entry.matched.grouped for entry in entries):
        raise SettingError(
            f"No record has a value in '{settings.group_by}'. Give --group-by a column that is not ignored."
        )
    if all(entry.matched.held_out and entry.matched.used < LEAST_MATCHES for entry in entries):
        raise NothingToLearnError(
            f"Nothing to learn: --holdout leaves no class {LEAST_MATCHES} records. Hold out fewer."
        )
    if not attributes:
        raise NothingToLearnError(
            "Nothing to learn: the records have no attributes. "
            'Give a dump with infoboxes, JSON Lines with "attributes", or a table with columns beside the text.'
        )
    require_known("attribute", settings.attributes, [each.attribute for each in attributes], "the records")
    if all(each.skipped for each in attributes):
        asked = [each for each in attributes if each.attribute in (settings.attributes or [each.attribute])]
        best = max(asked, key=lambda each: each.matches)
        raise NothingToLearnError(
            f"Nothing to learn: the best attribute, '{best.attribute}' of '{best.class_}', has {best.matches} of its "
            f"{best.values} values in the text ({best.skipped}). Give more records, or more varied ones, and check "
            "that the text column is the right one."
        )
