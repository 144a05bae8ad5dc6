"""Telling from its place in the page that a list is not content, before any of its text is read."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from luchs_corpus import english
from luchs_crawler.harvest import drops
from luchs_crawler.harvest.text import is_hidden


class _Region(NamedTuple):
    fault: str | None
    reach: float
    """How many levels further down the fault holds."""


_CONTENT = _Region(None, 0)
_EVERYWHERE = float("inf")
_NAME_REACH = 4
"""A name says little about what is far below it: whole pages are wrapped in "menu-wrapper"."""
_MENU = _Region(drops.NAVIGATION, _EVERYWHERE)
_BY_TAG_OR_ROLE = {
    **dict.fromkeys(("nav", "header", "footer", "menu", "navigation", "banner", "contentinfo"), _MENU),
    **dict.fromkeys(("menubar", "tablist", "toolbar"), _MENU),
    **dict.fromkeys(("aside", "complementary"), _Region(drops.SIDEBAR, _EVERYWHERE)),
    **dict.fromkeys(("html", "body", "main", "article"), _CONTENT),
}
_BY_WORD = {
    **dict.fromkeys(english.SIDEBAR_NAMES, drops.SIDEBAR),
    **dict.fromkeys(english.NAVIGATION_NAMES, drops.NAVIGATION),
    **dict.fromkeys(english.TAG_CLOUD_NAMES, drops.TAG_CLOUD),
    **dict.fromkeys(english.REFERENCE_NAMES, drops.REFERENCES),
}
_LIST_PARTS = frozenset({"ul", "ol", "li", "tbody", "tr", "td"})
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_NAME = 300


class Regions:
    """Looks at each element of one page at most once."""

    def __init__(self) -> None:
        self._known: dict[int, _Region] = {}

    def fault_of(self, block: LexborNode) -> str | None:
        unknown = []
        node: LexborNode | None = block
        while node is not None and node.mem_id not in self._known:
            unknown.append(node)
            node = node.parent
        region = _CONTENT if node is None else self._known[node.mem_id]
        for node in reversed(unknown):
            region = self._known[node.mem_id] = _region_of(node, region)
        return region.fault


def _region_of(node: LexborNode, around: _Region) -> _Region:
    tag = node.tag or ""
    if around.reach == _EVERYWHERE and tag not in ("main", "article"):
        return around
    attributes = node.attributes
    if region := _BY_TAG_OR_ROLE.get(attributes.get("role") or "") or _BY_TAG_OR_ROLE.get(tag):
        return region
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    if region := _region_named(names[:_LONGEST_NAME]):
        return region
    if is_hidden(attributes):
        return _Region(drops.HIDDEN, _NAME_REACH)
    if tag in _LIST_PARTS:
        return around
    return _Region(around.fault, around.reach - 1) if around.reach else _CONTENT


@lru_cache(1 << 14)
def _region_named(names: str) -> _Region | None:
    for name in names.split():
        words = [word.lower() for word in _WORD.findall(name)]
        if not english.LAYOUT_STATE_NAMES.isdisjoint(words):
            continue
        for word in words:
            if fault := _BY_WORD.get(word):
                return _Region(fault, _NAME_REACH)
            if english.NAVIGATION_COMPOUND.search(word):
                return _Region(drops.NAVIGATION, _NAME_REACH)
    return _CONTENT if not english.CONTENT_NAMES.isdisjoint(names.split()) else None
