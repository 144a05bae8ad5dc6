"""An SQLite file of what was read, so that the corpus is never whole in memory and a killed run resumes."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from msgspec import Struct, msgpack
from xxhash import xxh3_64_digest

from luchs_corpus import cross_references
from luchs_corpus.cross_references import CrossReferences, merged_class
from luchs_corpus.errors import StoreError
from luchs_corpus.parallel import parallel_map
from luchs_corpus.records import PhraseList, Record
from luchs_corpus.shards import Shard
from luchs_corpus.tally import Tally

_TABLES = """
    CREATE TABLE IF NOT EXISTS shards (number INTEGER PRIMARY KEY, records INTEGER, tally BLOB);
    CREATE TABLE IF NOT EXISTS records (position INTEGER PRIMARY KEY, class TEXT, rank BLOB, record BLOB);
    CREATE TABLE IF NOT EXISTS lists (position INTEGER PRIMARY KEY, lists BLOB);
    CREATE TABLE IF NOT EXISTS classes (given TEXT, merged TEXT, records INTEGER);
"""
_INDEXES = "CREATE INDEX IF NOT EXISTS records_by_rank ON records (class, rank);"

_decode_record = msgpack.Decoder(Record).decode
_decode_lists = msgpack.Decoder(list[PhraseList]).decode


class _Rows(Struct):
    """A shard as the spool stores it, made in the worker so that the one writer has little to do."""

    records: list[tuple[str | None, bytes, bytes]]
    lists: bytes
    redirects: list[tuple[str, str]]
    class_aliases: list[tuple[str, str]]
    category_parents: list[tuple[str, str]]
    tally: bytes


class Spool(Struct, frozen=True):
    """Only a path: every method opens the file anew, so a spool can be pickled and used after a fork.

    Shards are known by their number alone. Name the file after the inputs and the options that fill it.
    """

    path: Path

    def fill(
        self, shards: Iterable[Shard], jobs: int | None = None, progress: Callable[[int], None] | None = None
    ) -> None:
        """Store the shards that no earlier run stored. `progress` is given each further number of records."""
        advance = progress or (lambda _: None)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connect("rwc") as db:
            db.executescript(f"BEGIN; {_TABLES} {cross_references.TABLES} COMMIT;")
            stored, records = db.execute("SELECT count(*), sum(records) FROM shards").fetchone()
            if records:
                advance(records)
            if _is_full(db):
                return
            for number, rows in enumerate(parallel_map(_read_rows, islice(shards, stored, None), jobs), stored):
                _store(db, number, rows)
                advance(len(rows.records))
            _finish(db)

    def tally(self) -> Tally:
        total = Tally()
        with self._reading() as db:
            for (tally,) in db.execute("SELECT tally FROM shards ORDER BY number"):
                total.add(msgpack.decode(tally, type=Tally))
        return total

    def lists(self) -> Iterator[PhraseList]:
        with self._reading() as db:
            for (lists,) in db.execute("SELECT lists FROM lists ORDER BY position"):
                yield from _decode_lists(lists)

    def records(self) -> Iterator[Record]:
        """All records, in the order of the input."""
        with self._reading() as db:
            references = CrossReferences(db)
            for (record,) in db.execute("SELECT record FROM records ORDER BY position"):
                yield references.complete(_decode_record(record))

    def classes(self) -> dict[str | None, int]:
        """How many records each class has, the largest first."""
        with self._reading() as db:
            return dict(db.execute("SELECT merged, sum(records) FROM classes GROUP BY 1 ORDER BY 2 DESC, 1"))

    def sample(self, class_: str | None, limit: int | None = None) -> list[Record]:
        """A class's records in an order that looks random, but depends only on their ids and contents."""
        with self._reading() as db:
            chosen = db.execute(
                "SELECT position FROM classes CROSS JOIN records ON class IS given "
                "WHERE merged IS ? ORDER BY rank LIMIT ?",
                [class_, -1 if limit is None else limit],
            ).fetchall()
            references = CrossReferences(db)
            found = (db.execute("SELECT record FROM records WHERE position = ?", key).fetchone() for key in chosen)
            return [references.complete(_decode_record(record)) for (record,) in found]

    def redirects_to(self, titles: Iterable[str]) -> dict[str, list[str]]:
        with self._reading() as db:
            references = CrossReferences(db)
            return {title: references.page_names(title) for title in titles}

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with self._connect("ro") as db:
            if not _is_full(db):
                raise StoreError(f"{self.path} holds only part of the input. Run the command again to finish it.")
            yield db

    @contextmanager
    def _connect(self, mode: str) -> Iterator[sqlite3.Connection]:
        uri = f"{self.path.absolute().as_uri()}?mode={mode}"
        try:
            # An abandoned generator may be closed by any thread.
            with closing(sqlite3.connect(uri, uri=True, check_same_thread=False)) as db:
                yield db
        except sqlite3.Error as error:
            raise StoreError(
                f"The working file {self.path} cannot be used: {error}. "
                "Check that the disk has room and that no other run uses it; if it is damaged, delete it."
            ) from None


def _read_rows(shard: Shard) -> _Rows:
    batch = shard.read()
    records = []
    for record in batch.records:
        content = msgpack.encode(record)
        records.append((record.class_, xxh3_64_digest(record.id.encode()) + xxh3_64_digest(content), content))
    return _Rows(
        records,
        msgpack.encode(batch.lists),
        list(batch.redirects.items()),
        list(batch.class_aliases.items()),
        [(category, parent) for category, parents in batch.category_parents.items() for parent in parents],
        msgpack.encode(batch.tally),
    )


def _store(db: sqlite3.Connection, number: int, rows: _Rows) -> None:
    with db:
        db.execute("INSERT INTO shards VALUES (?, ?, ?)", [number, len(rows.records), rows.tally])
        db.execute("INSERT INTO lists VALUES (?, ?)", [number, rows.lists])
        db.executemany("INSERT INTO records VALUES (NULL, ?, ?, ?)", rows.records)
        db.executemany("INSERT INTO redirects VALUES (?, ?)", rows.redirects)
        db.executemany("INSERT INTO class_aliases VALUES (?, ?)", rows.class_aliases)
        db.executemany("INSERT INTO category_parents VALUES (?, ?)", rows.category_parents)


def _finish(db: sqlite3.Connection) -> None:
    """Index, which is far quicker after loading than during it; merge the classes; mark the spool as full."""
    db.executescript(_INDEXES + cross_references.INDEXES)
    counts = db.execute("SELECT class, count(*) FROM records GROUP BY class").fetchall()
    classes = [(given, merged_class(db, given), records) for given, records in counts]
    with db:
        db.executemany("INSERT INTO classes VALUES (?, ?, ?)", classes)
        db.execute("PRAGMA user_version = 1")


def _is_full(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0])
