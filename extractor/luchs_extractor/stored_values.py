"""What else a record's value may mean, as spreadsheets store things. Only its text can say whether it does."""

import re
from datetime import date, timedelta
from decimal import Decimal
from unicodedata import normalize

from luchs_corpus import english
from luchs_corpus.tables.habits import amounts_of
from luchs_extractor.values import DATE, iso_dates

_TIME = re.compile(r"[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M|Z|[+-]\d\d:?\d\d)?\Z")
_SHORT_YEAR = re.compile(r"(\d\d?[-./]\d\d?[-./]|\d\d?[- ][A-Za-z]{3,9}[- ]|[A-Za-z]{3}-)(\d\d)")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)")
_SERIAL = re.compile(r"([1-7]\d{4})(?:\.0+)?")
_EXCELS_DAY_ZERO = date(1899, 12, 30)
_EXPONENT = re.compile(r"-?\d(?:[.,]\d{1,17})?[eE][-+]\d\d?")
_NUMBER = re.compile(
    r"(?P<sign>[-−])?[$£€¥₹]?\s?(?!0\d)(?P<digits>\d(?:[\d.,'’ ]{0,30}\d)?)"
    rf"(?:\s?(?:[$£€¥₹]|EUR|USD|GBP|CHF|{'|'.join(map(re.escape, sorted(english.UNITS)))}))?"
)
_LONGEST_AMOUNT = 100
_FRACTION = re.compile(r"0[.,]\d{1,6}")


def other_days(value: str) -> list[str]:
    """For a date with a time, a year of two digits (1-Feb-90), no separators (19900201) or Excel's number (32905)."""
    if found := _SERIAL.fullmatch(value):
        return [(_EXCELS_DAY_ZERO + timedelta(int(found[1]))).isoformat()]
    day = _TIME.sub("", value)
    if found := _SHORT_YEAR.fullmatch(day):
        spellings = [f"{found[1]}{century}{found[2]}" for century in (19, 20)]
    elif found := _COMPACT.fullmatch(day):
        spellings = ["-".join(found.groups())]
    else:
        spellings = [day] * (day != value)
    return [day for found in map(DATE.fullmatch, spellings) if found for day in iso_dates(found)]


def other_amounts(value: str) -> list[int | float]:
    """With an exponent, a currency after it, or either decimal mark: 1.234 may be 1234, but 2,500 is not 2.5."""
    if len(value) > _LONGEST_AMOUNT:  # Normalising takes time with the square of a run of accents.
        return []
    value = value if value.isascii() else normalize("NFKC", value)  # full-width digits
    if _EXPONENT.fullmatch(value):
        return [_plain(Decimal(value.replace(",", ".")))]
    if not (found := _NUMBER.fullmatch(value)):
        return []
    amounts = amounts_of(found["digits"]).values()
    likely = [amount for amount in amounts if len(amounts) == 1 or not re.search(r"\.\d\d0\Z", amount)]
    return [_plain(Decimal("-" * bool(found["sign"]) + amount)) for amount in likely]


def as_per_cent(value: str) -> int | float | None:
    """0.45 is how 45% is stored."""
    return _plain(Decimal(value.replace(",", ".")) * 100) if _FRACTION.fullmatch(value) else None


def _plain(number: Decimal) -> int | float:
    return int(number) if number == int(number) else float(number)
