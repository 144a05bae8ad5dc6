"""Limits applied before parsing, which takes time in proportion to tags times depth, and to the square of names."""

import re
from collections import defaultdict
from itertools import islice

MAX_DEPTH = 1_000
MAX_REOPENINGS = 4_000_000
"""A parser may reopen each unclosed <b> or <font> after each later tag, and every copy takes memory."""
MAX_NAMES = 5_000
"""Distinct names of tags and attributes."""
TOO_DEEP = "pages cut at the limits on markup"

_FEW_TAGS = 20_000
"""So few are parsed in a fraction of a second, however deep they go."""
_SMALL_PAGE = 1_000_000
"""Characters. Counting names slows harvesting by half, so only the rare larger pages pay for it."""
_NEED_NO_END = (
    "a|li|p|td|tr|th|dt|dd|option|br|img|input|meta|link|hr|area|base|col|embed|param|source|track|wbr"
    "|path|use|circle|ellipse|line|rect|polygon|polyline|stop"
)
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_NEED_NO_END})[\s/>])([a-z][a-z0-9-]*)", re.IGNORECASE | re.ASCII)
_FORMATTING = frozenset({"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"})
_DISTINCT_FORMATTING = re.compile(rf"<(?:{'|'.join(sorted(_FORMATTING))})[\s/]", re.IGNORECASE | re.ASCII)
"""Only tags with attributes can pile up: a parser reopens no more than three that are alike."""
_VALUE = re.compile(r"""=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+)""")
_TAG = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|script\b.*?(?:</script|\Z)|/?([a-z](?:[^>=]++|{_VALUE.pattern})*+))",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)


def shallow_part(html: str) -> str:
    """The page up to where too many tags are unclosed or too many names used, which is nearly always all of it."""
    if len(html) > _SMALL_PAGE:
        html = _up_to_too_many_names(html)
    tags = html.count("<")
    if tags * tags <= 4 * MAX_REOPENINGS:  # at worst, one half is reopened after each of the other
        return html
    if tags <= _FEW_TAGS and len(_DISTINCT_FORMATTING.findall(html)) * tags <= MAX_REOPENINGS:
        return html
    return _up_to_the_limit(html, tags)


def _up_to_too_many_names(html: str) -> str:
    names: set[str] = set()
    tags = _TAG.findall(html)
    for tag in dict.fromkeys(tags):
        names.update(_VALUE.sub(" ", tag).replace("/", " ").split())
        if len(names) > MAX_NAMES:
            return html[: next(islice(_TAG.finditer(html), tags.index(tag), None)).start()]
    return html


def _up_to_the_limit(html: str, tags: int) -> str:
    unclosed: dict[str, int] = defaultdict(int)
    depth = formatting = 0
    for number, (slash, name) in enumerate(_NESTING_TAG.findall(html)):
        name = name.lower()
        if slash and not unclosed[name]:
            continue
        step = -1 if slash else 1
        unclosed[name] += step
        depth += step
        if name in _FORMATTING:
            formatting += step
        if depth > MAX_DEPTH or formatting * tags > MAX_REOPENINGS:
            return html[: next(islice(_NESTING_TAG.finditer(html), number, None)).start()]
    return html
