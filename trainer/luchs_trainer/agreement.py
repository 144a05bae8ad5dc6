"""Whether an extracted value agrees with a record's: the same date, the same number, or the same words."""

from functools import lru_cache

from luchs_corpus.phrases import phrase_key
from luchs_corpus.records import Record
from luchs_extractor.stored_values import as_per_cent, other_amounts, other_days
from luchs_extractor.values import DATE, amount, iso_dates
from luchs_trainer.matching import ARTICLE, as_quantity, plain, runs_of


@lru_cache(maxsize=1 << 16)
def form_of(text: str) -> str:
    """One string for all spellings of an extracted value."""
    text = " ".join(text.split())
    if (date := DATE.fullmatch(text)) and (days := iso_dates(date)):
        return "@" + "|".join(days)
    if quantity := as_quantity(text, in_words=True):
        return f"={amount(quantity)}"
    return phrase_key(ARTICLE.sub("", text)) + "-" * text.endswith("-")


def forms_of(value: str, record: Record) -> set[str]:
    """The forms of all that agrees with one of a record's values: any run of its parts, under any of its names."""
    runs, value = runs_of(value, record), plain(value)
    stored = _forms_of_days(other_days(value))
    if (date := DATE.search(value)) and (days := iso_dates(date)):
        return {form_of(value), *_forms_of_days(days), *stored}
    stored |= {f"={number}" for number in (*other_amounts(value), as_per_cent(value)) if number is not None}
    if as_quantity(value):
        return {form_of(value), *stored}
    return {form_of(name) for run in runs for name in run.names} - {""} | stored


def _forms_of_days(days: list[str]) -> set[str]:
    """A text's 01/02/1990 agrees with either day that it can mean."""
    return {form for day in days for form in (f"@{day}", form_of("/".join(reversed(day.split("-"))))) if form[0] == "@"}
