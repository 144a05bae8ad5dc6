"""What a template shows in running text. A dump's templates are not run: each kind is imitated."""

import re
from collections.abc import Callable

from luchs_corpus import english
from luchs_corpus.wiki.markup import Template

BREAK = "<br>"
"""Stands between the items of a list."""

_NUMBER = re.compile(r"\d[\d.,/+]*")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)")
_MAX_QUANTITY_ARGUMENTS = 8


def show_known(template: Template) -> str | None:
    """None for a template that is not known. Its arguments have had their own templates shown."""
    name, unnamed = template.name, template.unnamed
    if pattern := english.PATTERN_TEMPLATES.get(name):
        return pattern.format(*unnamed, "", "").strip(" ,–") if unnamed else english.BARE_TEMPLATES.get(name)
    if show := _KINDS.get(name):
        return show(template)
    if english.DATE_TEMPLATE.match(name):
        return _date(template)
    if english.LIST_TEMPLATE.match(name):
        return _items(unnamed)
    if name.startswith(english.LANGUAGE_TEMPLATE_PREFIX):
        return _first_argument(template)
    if english.CHINESE_TEMPLATE.match(name):
        return _first_argument(template) or next(iter(template.named.values()), "")
    if unnamed and (conversion := english.CONVERSION_TEMPLATE.match(name)):
        return f"{unnamed[0]} {conversion[1]}"
    return None


def join_parts(parts: list[str]) -> str:
    """A date or a quantity from its arguments, in any language: "3 mai 1990", "3/5/1990", "12 km2"."""
    parts = list(filter(None, parts))[:3]
    if len(parts) == 3 and all(map(str.isdecimal, parts)):
        return "/".join(parts)
    if len(parts) == 3 and parts[2] in ("2", "3"):
        return f"{parts[0]} {parts[1]}{parts[2]}"
    return " ".join(parts)


def _date(template: Template) -> str:
    """The first date given: a second is the birth that an age is counted from."""
    parts = template.unnamed[:3]
    if not parts:
        return ""
    if iso := _ISO_DATE.fullmatch(parts[0]):
        parts = list(iso.groups())
    year, month, day = [*parts, "", ""][:3]
    if len(year) <= 2 and not _within(day, 31):  # the day comes first, and the month is spelt out
        return join_parts(parts)
    if not year.isdecimal():
        return parts[0]
    month_number = 0 if "year" in template.name else english.MONTH_NUMBERS.get(month.lower()) or _within(month, 12)
    day_first = template.named.get(english.DAY_FIRST_PARAMETER, "").lower().startswith(("y", "1", "t"))
    return english.spell_date(year, month_number, _within(day, 31), day_first)


def _within(text: str, most: int) -> int:
    return int(text) if len(text) <= 2 and text.isdecimal() and int(text) <= most else 0


def _dated(template: Template) -> str:
    words = english.DATED_TEMPLATES[template.name]
    return f"{words.lower() if 'lc' in template.named else words} {_date(template)}"


def _quantity(template: Template) -> str:
    """The quantity as its author gave it, without the conversion: "5 to 9 km", "6 ft 2 in"."""
    amount, *rest = template.unnamed[:_MAX_QUANTITY_ARGUMENTS] or [""]
    while len(rest) > 1 and rest[0] in english.RANGE_WORDS:
        amount += english.RANGE_WORDS[rest[0]] + rest[1]
        del rest[:2]
    has_second_unit = len(rest) > 2 and _NUMBER.fullmatch(rest[1]) and rest[2].isalpha()
    parts = rest[:3] if has_second_unit else rest[:1]
    return " ".join([amount, *(english.UNIT_SPELLINGS.get(part, part) for part in parts)])


def _value(template: Template) -> str:
    units = (template.named.get(parameter, "") for parameter in english.UNIT_PARAMETERS)
    return f"{_first_argument(template)} {''.join(units)}".strip()


def measure(template: Template) -> str:
    return " ".join(f"{size} {unit}" for unit, size in template.named.items() if size and unit in english.MEASURE_UNITS)


def _fraction(template: Template) -> str:
    match template.unnamed:
        case [whole, numerator, denominator]:
            return f"{whole} {numerator}/{denominator}"
        case [denominator]:
            return f"1/{denominator}"
        case parts:
            return "/".join(parts)


def _duration(template: Template) -> str:
    parts = template.unnamed or [template.named.get(unit, "") for unit in "hms"]
    first, *rest = list(filter(None, parts)) or [""]
    return ":".join([first, *(part.zfill(2) for part in rest)])


def _items(items: list[str]) -> str:
    return BREAK.join(["", *items, ""])


def _releases(template: Template) -> str:
    by_region = [date for region, date in template.named.items() if region.isupper()]
    return _items(by_region + template.unnamed[1::2])


def _last_argument(template: Template) -> str:
    return template.unnamed[-1] if template.unnamed else ""


def _first_argument(template: Template) -> str:
    return template.unnamed[0] if template.unnamed else ""


_KINDS: dict[str, Callable[[Template], str]] = {
    **dict.fromkeys(english.DATED_TEMPLATES, _dated),
    **dict.fromkeys(english.QUANTITY_TEMPLATES, _quantity),
    **dict.fromkeys(english.MEASURE_TEMPLATES, measure),
    **dict.fromkeys(english.VALUE_TEMPLATES, _value),
    **dict.fromkeys(english.FRACTION_TEMPLATES, _fraction),
    **dict.fromkeys(english.DURATION_TEMPLATES, _duration),
    **dict.fromkeys(english.RELEASE_TEMPLATES, _releases),
    **dict.fromkeys(english.LAST_ARGUMENT_TEMPLATES, _last_argument),
    "formatnum": _first_argument,
}
