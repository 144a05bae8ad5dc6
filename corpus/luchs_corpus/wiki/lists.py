"""A page's bullet lists, numbered lists and table columns."""

import re
from collections.abc import Iterator
from itertools import groupby

from luchs_corpus import english
from luchs_corpus.records import PhraseList
from luchs_corpus.wiki.cleaner import Cleaner
from luchs_corpus.wiki.markup import TEMPLATE, lines, parse_template, split_template
from luchs_corpus.wiki.outline import heading_of
from luchs_corpus.wiki.tables import Table

MAX_LIST_DEPTH = 12

_ITEM = re.compile(rf"([*#:;]{{0,{MAX_LIST_DEPTH - 1}}}[*#])[*#:;]*\s*(.*)", re.DOTALL)
_EXTERNAL = re.compile(r"['\"]*\[?(?:https?:)?//")


def read_lists(wikitext: str, cleaner: Cleaner) -> Iterator[PhraseList]:
    url = cleaner.site.url(cleaner.title)
    for heading, section in _sections(wikitext, cleaner):
        for items in _bullet_lists(section, cleaner):
            yield PhraseList(items, url, heading)
        for table in _tables(section, cleaner):
            for header, items in table.columns():
                yield PhraseList(items, url, header)


def _sections(wikitext: str, cleaner: Cleaner) -> Iterator[tuple[str, list[str]]]:
    """Each heading and its lines, but for those that list sources, and their subsections."""
    heading = ""
    section: list[str] = []
    sources_level = 0
    for line in map(str.strip, lines(wikitext)):
        if (source := heading_of(line)) is not None:
            yield heading, section
            heading, section = cleaner.text(source), []
            level = len(line) - len(line.lstrip("="))
            if not sources_level or level <= sources_level:
                sources_level = level if heading.lower() in english.SOURCE_HEADINGS else 0
        elif not sources_level:
            section += _unwrapped(line)
    yield heading, section


def _unwrapped(line: str) -> list[str]:
    """The lines within a template that only sets a list in columns."""
    if "\n*" in line and TEMPLATE.fullmatch(line):
        template = parse_template(*split_template(line))
        if not template.named or english.COLUMNS_TEMPLATE.match(template.name):
            return [inner.strip() for argument in template.unnamed for inner in lines(f"\n{argument}")]
    return [line]


def _bullet_lists(section: list[str], cleaner: Cleaner) -> Iterator[list[str]]:
    filled = filter(None, section)  # editors often leave blank lines between items
    for is_list, run in groupby(filled, lambda line: line.startswith(("*", "#", ":"))):
        open_lists: dict[str, list[str]] = {}  # by their bullets, such as "*#"
        for match in filter(None, map(_ITEM.match, run)) if is_list else ():
            bullets, source = match.groups()
            for ended in [other for other in open_lists if not bullets.startswith(other)]:
                yield open_lists.pop(ended)
            if not _EXTERNAL.match(source) and (item := cleaner.text(source)):
                open_lists.setdefault(bullets, []).append(item)
        yield from open_lists.values()


def _tables(section: list[str], cleaner: Cleaner) -> Iterator[Table]:
    open_tables: list[Table] = []
    for line in section:
        if line.lstrip(": ").startswith("{|"):
            open_tables.append(Table(cleaner))
        elif open_tables and line.startswith("|}"):
            yield open_tables.pop()
        elif open_tables and not line.startswith(("*", "#")):
            open_tables[-1].add(line)
    yield from open_tables
