"""What a dump's pages say about one another: redirects, class aliases and parent categories, kept in SQLite."""

import sqlite3
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from luchs_corpus.records import Record

REDIRECTS_PER_PAGE = 10
MOST_ANCESTORS = 50
MOST_ALIAS_STEPS = 20

TABLES = """
    CREATE TABLE IF NOT EXISTS redirects (title TEXT, target TEXT);
    CREATE TABLE IF NOT EXISTS class_aliases (alias TEXT, class TEXT);
    CREATE TABLE IF NOT EXISTS category_parents (category TEXT, parent TEXT);
"""
INDEXES = """
    CREATE INDEX IF NOT EXISTS redirects_by_title ON redirects (title, target);
    CREATE INDEX IF NOT EXISTS redirects_by_target ON redirects (target, length(title), title);
    CREATE INDEX IF NOT EXISTS classes_by_alias ON class_aliases (alias, class);
    CREATE INDEX IF NOT EXISTS parents_by_category ON category_parents (category, parent);
"""
_CACHED_NAMES = 4096


def merged_class(db: sqlite3.Connection, class_: str | None) -> str | None:
    """The end of a chain of aliases. A cycle goes by its first name in the alphabet, wherever it is entered."""
    if class_ is None:
        return None
    trail: list[str] = []
    while class_ not in trail:
        if len(trail) == MOST_ALIAS_STEPS:
            return class_
        trail.append(class_)
        [target] = db.execute("SELECT min(class) FROM class_aliases WHERE alias = ?", [class_]).fetchone()
        class_ = target or class_
    return min(trail[trail.index(class_) :])


class CrossReferences:
    """Completes records with what other pages know. Every choice is by name, so the pages' order never matters."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._has_redirects = bool(self._column("SELECT title FROM redirects LIMIT 1"))
        self._has_parents = bool(self._column("SELECT parent FROM category_parents LIMIT 1"))
        self._merged: dict[str | None, str | None] = dict(db.execute("SELECT given, merged FROM classes"))
        self.page_names = lru_cache(_CACHED_NAMES)(self._look_up_page_names)
        self._parents = lru_cache(_CACHED_NAMES)(self._look_up_parents)

    def complete(self, record: Record) -> Record:
        record.class_ = self._merged[record.class_]
        if self._has_parents:
            record.ancestors = self._ancestors(record)
        if self._has_redirects:
            record.synonyms = self._synonyms(record)
        return record

    def _ancestors(self, record: Record) -> list[str]:
        parents = [parent for category in record.categories for parent in self._parents(category)]
        grandparents = [grandparent for parent in parents[:MOST_ANCESTORS] for grandparent in self._parents(parent)]
        return _distinct(chain(record.ancestors, parents, grandparents), but=record.categories)[:MOST_ANCESTORS]

    def _synonyms(self, record: Record) -> dict[str, list[str]]:
        values = [value for values in record.attributes.values() for value in values]
        parts = [part for value in values for part in value.split(", ")]
        synonyms = {}
        for name in dict.fromkeys(chain(record.synonyms, values, parts)):
            known = record.synonyms.get(name, [])
            found = chain.from_iterable(map(self.page_names, [*known, name]))
            if others := _distinct(chain(known, found), but=[name]):
                synonyms[name] = others
        return synonyms

    def _look_up_page_names(self, name: str) -> list[str]:
        """The other names of the page that `name` leads to: its title, then its shortest redirects."""
        title = name[:1].upper() + name[1:]  # MediaWiki ignores the case of a title's first letter
        [target] = self._column("SELECT min(target) FROM redirects WHERE title IN (?, ?)", name, title)
        redirects = self._column(
            "SELECT title FROM redirects WHERE target = ? ORDER BY length(title), title LIMIT ?",
            target or title,
            REDIRECTS_PER_PAGE,
        )
        return _distinct([target or title, *redirects], but=[name, title])

    def _look_up_parents(self, category: str) -> list[str]:
        return self._column("SELECT parent FROM category_parents WHERE category = ? ORDER BY parent", category)

    def _column(self, query: str, *parameters: str | int) -> list[str]:
        return [cell for (cell,) in self._db.execute(query, parameters)]


def _distinct(names: Iterable[str], but: list[str]) -> list[str]:
    known = set(but)
    return [name for name in dict.fromkeys(names) if name not in known]
