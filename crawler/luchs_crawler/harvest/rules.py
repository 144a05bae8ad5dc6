"""Telling from its items that a list is not content."""

from luchs_corpus import english


def fault_of(items: list[str]) -> str | None:
    return "list that is navigation" if sum(item.lower() in english.SITE_PHRASES for item in items) > 1 else None
