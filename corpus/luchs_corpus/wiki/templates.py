"""What a template shows in running text. A dump's templates are not run: each kind is imitated."""

import re
from collections.abc import Callable

from luchs_corpus import english
from luchs_corpus.wiki.markup import Template

BREAK = "<br>"
"""Stands between the items of a list."""

_NUMBER = re.compile(r"[-−+]?[\d.,]*\d[\d.,/+]*")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-\w+)?")
_NUMBERED = re.compile(r"\d|[ivx]+(?:e|er|re)\b")
_MAX_WORD_ARGUMENTS = 4


def show_known(template: Template) -> str | None:
    """None for a template that is not known. Its arguments have had their own templates shown."""
    name, unnamed = template.name, template.unnamed
    if pattern := english.PATTERN_TEMPLATES.get(name):
        return pattern.format(*unnamed, "", "", "").strip(" ,") if unnamed else ""
    if show := _KINDS.get(name):
        return show(template)
    if english.DATE_TEMPLATE.match(name):
        return _date(template)
    if name.startswith(english.LANGUAGE_TEMPLATE_PREFIX):
        return unnamed[0] if unnamed else ""
    return None


def show_unknown(template: Template, spelling: str, before: str, after: str) -> str:
    """A guess from its place: a template stands for words where a word could stand, and is a note elsewhere.

    `spelling` is its name as written; `before` and `after` are a little of the text on either side.
    """
    words = [word for word in template.unnamed if word]
    if not template.unnamed:
        is_suffix = before[-1:].isdigit() and spelling.islower() and len(spelling) <= 2  # 2{{e}}
        return spelling if not template.named and (is_suffix or _NUMBERED.match(template.name)) else ""
    is_note = before.endswith((".", ",", ";", ". ", "]]")) or before[-1:].isalnum()
    if is_note or not words or len(words) > _MAX_WORD_ARGUMENTS or template.name.startswith("#"):
        return ""
    if words[0][0].isdigit():  # a date or a quantity, in parts
        return " ".join(words[:3])
    word = words[1] if len(words) > 1 and _LANGUAGE_CODE.fullmatch(words[0]) else words[0]
    return "" if word in after else word  # an icon repeats the words beside it


def _date(template: Template) -> str:
    """The first date given: a second is the birth that an age is counted from."""
    parts = template.unnamed[:3]
    if not parts:
        return ""
    if iso := _ISO_DATE.fullmatch(parts[0]):
        parts = list(iso.groups())
    year, month, day = [*parts, "", ""][:3]
    if len(year) <= 2 and not _within(day, 31):  # the day comes first, and the month is spelt out
        return " ".join(filter(None, parts))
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
    amount, *rest = template.unnamed or [""]
    while len(rest) > 1 and rest[0] in english.RANGE_WORDS:
        amount += english.RANGE_WORDS[rest[0]] + rest[1]
        del rest[:2]
    has_second_unit = len(rest) > 2 and _NUMBER.fullmatch(rest[1]) and rest[2].isalpha()
    parts = rest[:3] if has_second_unit else rest[:1]
    return " ".join([amount, *(english.UNIT_SPELLINGS.get(part, part) for part in parts)])


def _measure(template: Template) -> str:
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


def _items(template: Template) -> str:
    return BREAK.join(template.unnamed)


def _releases(template: Template) -> str:
    by_region = [date for region, date in template.named.items() if region.isupper()]
    return BREAK.join(by_region + template.unnamed[1::2])


def _last_argument(template: Template) -> str:
    return template.unnamed[-1] if template.unnamed else ""


def _first_argument(template: Template) -> str:
    return template.unnamed[0] if template.unnamed else ""


_KINDS: dict[str, Callable[[Template], str]] = {
    **dict.fromkeys(english.DATED_TEMPLATES, _dated),
    **dict.fromkeys(english.QUANTITY_TEMPLATES, _quantity),
    **dict.fromkeys(english.MEASURE_TEMPLATES, _measure),
    **dict.fromkeys(english.FRACTION_TEMPLATES, _fraction),
    **dict.fromkeys(english.DURATION_TEMPLATES, _duration),
    **dict.fromkeys(english.LIST_TEMPLATES, _items),
    **dict.fromkeys(english.RELEASE_TEMPLATES, _releases),
    **dict.fromkeys(english.LAST_ARGUMENT_TEMPLATES, _last_argument),
    "formatnum": _first_argument,
}
