"""Telling from its items or its shape that a list is not content."""

import re

from selectolax.lexbor import LexborNode

from luchs_corpus import english
from luchs_crawler.harvest import drops
from luchs_indexer.filters import TOO_SHORT

_NOT_IN_DATA_TABLES = "hr,form,textarea,input:not([type=checkbox],[type=hidden]),h1,h2"
"""A nested table has left an hr in its place."""
_FONT_SIZE = re.compile(r"font-size: ?([\d.]+)")
_WORD = re.compile(r"[^\W\d_]+")
_ORNAMENTS = " |»«›‹<>·•-.:!?…"


def shape_fault(block: LexborNode) -> str | None:
    return _table_fault(block) if block.tag == "table" else _list_fault(block)


def items_fault(heading: str, items: list[str]) -> str | None:
    if len(items) < 2:
        return TOO_SHORT
    if heading.lower() in english.REFERENCE_HEADINGS:
        return drops.REFERENCES
    if 2 * sum(item.endswith((":", "*")) for item in items) > len(items):
        return drops.PROPERTIES
    lowered = [item.lower().strip(_ORNAMENTS) for item in items]
    site_phrases = len(english.SITE_PHRASES.intersection(lowered))
    if site_phrases >= 2 and 5 * site_phrases >= len(items):
        return drops.NAVIGATION
    if all(len(item) == 1 and item.isascii() for item in items) or 2 * sum(map(_has_words, lowered)) < len(items):
        return drops.NO_WORDS
    if _is_spam(lowered):
        return drops.SPAM
    return None


def _list_fault(block: LexborNode) -> str | None:
    """A cloud links to tags, or shows weights as sizes."""
    marked = block.css("a[rel~=tag],[style*=font-size]")
    sizes = {size for node in marked for size in _FONT_SIZE.findall(node.attributes.get("style") or "")}
    is_cloud = len(sizes) >= 3 or sum("rel" in node.attributes for node in marked) >= 3
    return drops.TAG_CLOUD if is_cloud else None


def _table_fault(table: LexborNode) -> str | None:
    rows = [row for part in table.iter() for row in part.iter() if row.tag == "tr"]
    if len(rows) < 2 or table.attrs.get("role") == "presentation" or table.css_first(_NOT_IN_DATA_TABLES):
        return drops.LAYOUT
    return drops.PROPERTIES if _holds_properties(rows) else None


def _holds_properties(rows: list[LexborNode]) -> bool:
    """Labels beside values, as in an infobox: neither column holds things of one kind."""
    labels = []
    for row in rows:
        cells = list(row.iter())
        if len(cells) > 2 or (len(cells) == 2 and cells[1].tag == "th"):
            return False
        if len(cells) == 2:
            labels.append(cells[0].tag == "th" or cells[0].text().rstrip().endswith(":"))
    return 2 * sum(labels) > len(labels)


def _has_words(item: str) -> bool:
    """A month or a unit is a word on its own, but not beside a number."""
    return item.isalpha() or not english.NUMBER_COMPANIONS.issuperset(_WORD.findall(item))


def _is_spam(items: list[str]) -> bool:
    """Many items push the usual wares. A list of drugs or of hotels names a few in passing."""
    text = " ".join(items)
    if not any(word in text for word in english.SPAM_WORDS):
        return False
    wares = [english.SPAM_WORDS.intersection(item.split()) for item in items]
    return len(set().union(*wares)) >= 2 and 2 * sum(map(bool, wares)) >= len(items)
