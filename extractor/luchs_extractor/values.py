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

_SCALES = english.SCALE_WORDS | english.MONEY_SCALES
QUANTITY = re.compile(
    rf"""(?:(?P<currency>[A-Z]{{0,2}}\$|[£€¥₹])\s?|(?<![\w.,]))
    (?P<amount>
        (?: (?P<sign>[-−–])?
            (?P<digits>(?:\d{{1,3}}(?:[,\ \u00a0\u202f\u2009]\d{{3}}){{1,4}}|\d{{1,15}})(?:\.\d{{1,15}})?|\.\d{{1,15}})
            (?![.,]?\d) (?:\s(?P<over>[1-9])/(?P<under>[1-9]\d?)\b)?
          | (?P<word>(?i:{_any_of(english.NUMBER_WORDS)})) (?:-(?P<ones>{_any_of(list(english.NUMBER_WORDS)[:9])}))?\b
        )
        (?:\s?(?P<scale>(?i:{_any_of(english.SCALE_WORDS)}|(?(currency)(?:{_any_of(english.MONEY_SCALES)})|(?!))))\b)?
    )
    (?(currency)|(?:\s?(?P<unit>(?i:{_any_of(english.UNITS)}))(?![\w/'’]))?)""",
    re.VERBOSE,
)
# How far a quantity can reach beyond any of its tokens.
_REACH = 30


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
    """The number that a match of QUANTITY spells."""
    if found["digits"]:
        number = Decimal(re.sub(r"[^\d.]", "", found["digits"])) + Decimal(found["over"] or 0) / int(
            found["under"] or 1
        )
    else:
        number = Decimal(
            sum(english.NUMBER_WORDS.get((word or "").casefold(), 0) for word in found.group("word", "ones"))
        )
    number *= _SCALES.get((found["scale"] or "").casefold(), 1) * (-1 if found["sign"] else 1)
    return int(number) if number == int(number) and abs(number) < 2**63 else float(number)


def is_code(found: re.Match[str]) -> bool:
    """Whether a leading zero shows that these digits name something, as a postcode does."""
    return bool(re.match(r"0\d", found["digits"] or ""))


@lru_cache(maxsize=1 << 16)
def typed_value(text: str, numeric: bool) -> Value:
    """An ISO date; for a numeric attribute, a number with its unit; or else the text with its spacing cleaned."""
    if not text[-2:].isalpha() and (found := DATE.fullmatch(text)) and len(dates := iso_dates(found)) == 1:
        return Value(dates[0], None, f"@{dates[0]}")
    if numeric and (found := QUANTITY.fullmatch(text)) and not is_code(found):
        number, unit = amount(found), found["currency"] or found["unit"]
        return Value(number, unit, f"={number} {unit}")
    return Value(" ".join(text.split()), None, phrase_key(text) + "-" * text.endswith("-"))


def whole_quantity(text: str, start: int, end: int) -> tuple[int, int]:
    """A span, widened to the quantity that it is a part of: sign, currency, all digits, scale and unit."""
    for found in QUANTITY.finditer(text, max(start - _REACH, 0), end + _REACH):
        if found.start() <= start and end <= found.end():
            return found.span()
    return start, end
