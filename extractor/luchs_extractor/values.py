"""Dates and quantities in all their spellings, and the typed value of a piece of text."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from luchs_corpus import english
from luchs_corpus.phrases import phrase_key


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


_MONTH = rf"(?:{_any_of(english.MONTH_NUMBERS)})\b\.?"
_ORDINAL = rf"(?:{_any_of(english.ORDINAL_SUFFIXES)})?"
DATE = re.compile(
    rf"""\b(?:
        (?:(?P<day>\d\d?){_ORDINAL}[\s-](?:{english.DATE_JOINER}\s)?)? (?P<month>{_MONTH})
        (?:\s(?P<day_after>\d\d?){_ORDINAL}\b)? (?:,\s?|[\s-]) (?P<year>\d{{3,4}})
      | (?P<iso_year>\d{{4}}) [-/.] (?P<iso_month>\d\d?) [-/.] (?P<iso_day>\d\d?) (?:[T\ ]00:00(?::00)?Z?)?
      | (?P<first>\d\d?) [-/.] (?P<second>\d\d?) [-/.] (?P<last_year>\d{{4}})
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)

_CURRENCY = r"(?:[A-Z]{1,2}\$|[$£€¥₹])"
_AMOUNT = rf"""
    (?:(?<![\w.,])(?P<sign>[-−])?(?P<digits>\d{{1,3}}(?:[,\u00a0\u202f\u2009]\d{{3}}){{1,6}}(?:\.\d{{1,20}})?|\d{{1,20}}(?:\.\d{{1,20}})?)(?![.,]?\d)
      |\b(?P<word>(?i:{_any_of(english.NUMBER_WORDS)}))(?:-(?P<ones>{_any_of(list(english.NUMBER_WORDS)[:9])}))?\b)
    (?:\s(?P<scale>(?i:{_any_of(english.SCALE_WORDS)}))\b)?"""
_UNIT = rf"(?i:{_any_of(english.UNITS)})(?![\w/'’])"
AMOUNT = re.compile(_AMOUNT, re.VERBOSE)
QUANTITY = re.compile(rf"(?P<currency>{_CURRENCY})?\s?{_AMOUNT}(?:\s?(?P<unit>{_UNIT}))?", re.VERBOSE)
_CURRENCY_BEFORE = re.compile(rf"{_CURRENCY}\Z")
_UNIT_AFTER = re.compile(rf"\s?{_UNIT}")


class Value(NamedTuple):
    value: str | int | float
    unit: str | None
    identity: str
    """Equal for all spellings of one value."""


def iso_dates(found: re.Match[str]) -> list[str]:
    """What a match of DATE can mean: nothing for 31 June, and two days for 01/02/2024."""
    if found["month"]:
        # Case-blind matching lets through a few look-alike letters that `casefold` does not bring home.
        year, month = found["year"], english.MONTH_NUMBERS.get(found["month"].rstrip(".").casefold(), 0)
        if not (day := found["day"] or found["day_after"]):
            return [f"{int(year):04}-{month:02}"] if month else []
        readings = [(year, month, day)]
    elif found["iso_year"]:
        readings = [(found["iso_year"], int(found["iso_month"]), found["iso_day"])]
    else:
        year, first, second = found.group("last_year", "first", "second")
        readings = [(year, int(first), second), (year, int(second), first)]
    return sorted(set(_valid_days(readings)))


def _valid_days(readings: Iterable[tuple[str, int, str]]) -> Iterator[str]:
    for year, month, day in readings:
        try:
            yield date(int(year), month, int(day)).isoformat()
        except ValueError:
            continue


def amount(found: re.Match[str]) -> int | float:
    """The number that a match of AMOUNT or QUANTITY spells."""
    if found["digits"]:
        number = Decimal(re.sub(r"[^\d.]", "", found["digits"])) * (-1 if found["sign"] else 1)
    else:
        number = Decimal(
            sum(english.NUMBER_WORDS.get((word or "").casefold(), 0) for word in found.group("word", "ones"))
        )
    number *= english.SCALE_WORDS.get((found["scale"] or "").casefold(), 1)
    return int(number) if number == int(number) and abs(number) < 2**63 else float(number)


def is_code(found: re.Match[str]) -> bool:
    """Whether a leading zero shows that these digits name something, as a postcode does."""
    return bool(re.match(r"0\d", found["digits"] or ""))


@lru_cache(maxsize=1 << 16)
def typed_value(text: str) -> Value:
    """An ISO date, a number with its unit, or else the text with its spacing cleaned."""
    if (found := DATE.fullmatch(text)) and len(dates := iso_dates(found)) == 1:
        return Value(dates[0], None, f"@{dates[0]}")
    if (found := QUANTITY.fullmatch(text)) and not is_code(found):
        number, unit = amount(found), found["currency"] or found["unit"]
        return Value(number, unit, f"={number} {unit}")
    return Value(" ".join(text.split()), None, phrase_key(text))


def with_unit(text: str, start: int, end: int) -> tuple[int, int]:
    """A number's span, widened to the currency sign before it or the unit after it."""
    if currency := _CURRENCY_BEFORE.search(text, max(start - 3, 0), start):
        return currency.start(), end
    unit = _UNIT_AFTER.match(text, end)
    return start, unit.end() if unit else end
