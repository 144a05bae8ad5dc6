"""The record of jobs and schedules: one SQLite file under LUCHS_HOME. The broker's messages only point into it."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from luchs.jobs.job import ACTIVE, Job, State
from luchs.settings import home
from luchs_corpus.errors import NotFoundError, StoreError

FORMAT_VERSION = 1
SECONDS_TO_WAIT_FOR_A_WRITER = 60
RESERVE_BYTES = 1 << 20

_TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS jobs (
        id TEXT UNIQUE, key TEXT UNIQUE, schedule TEXT, state TEXT, ended REAL, entry TEXT
    );
    CREATE INDEX IF NOT EXISTS jobs_by_state ON jobs (state);
    CREATE TABLE IF NOT EXISTS pieces (
        job TEXT, number INTEGER, name TEXT, size INTEGER, dispensable INTEGER,
        state TEXT, since REAL, attempts INTEGER DEFAULT 0, PRIMARY KEY (job, number)
    );
    CREATE TABLE IF NOT EXISTS schedules (name TEXT PRIMARY KEY, entry TEXT);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


class Entry(Struct):
    """A job, with what only workers need to know of it."""

    job: Job
    trusted: bool
    """Whether it came from someone with a shell, whose start URLs may be private addresses."""
    machine: str | None
    """The only machine that is known to see its files, if some are outside LUCHS_HOME."""
    run: int = 0
    """Counts the times that it began again. What a piece of an earlier run reports is ignored."""
    stage: int = 0
    version: str | None = None
    """The code that this run began on."""
    given_up: dict[int, set[str]] = {}
    """The names of the pieces that this run went on without, by stage."""
    failing_since: float | None = None
    """When a piece first found a service away, if none has ended well since."""


_decode = msgspec.json.Decoder(Entry).decode


class Records:
    """The ledger during one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.execute, self.executemany = db.execute, db.executemany

    def entries(self, condition: str, *values: object) -> list[Entry]:
        return [_decode(entry) for (entry,) in self.execute(f"SELECT entry FROM jobs WHERE {condition}", values)]

    def active(self) -> list[Entry]:
        return self.entries("state IN (?, ?)", *ACTIVE)

    def entry(self, job: str) -> Entry:
        if not (found := job.isprintable() and self.entries("id = ?", job)):
            raise NotFoundError(f"There is no job {job!r}. Old jobs are cleared; `luchs jobs list` shows the others.")
        return found[0]

    def save(self, entry: Entry) -> None:
        job, encoded = entry.job, msgspec.json.encode(entry).decode()
        self.execute(
            "INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) "
            "DO UPDATE SET state = excluded.state, ended = excluded.ended, entry = excluded.entry",
            [job.id, job.key, job.schedule, job.state, job.ended and job.ended.timestamp(), encoded],
        )

    def counts(self) -> dict[State, int]:
        found = dict(self.execute("SELECT state, count(*) FROM jobs GROUP BY state"))
        return {state: found.get(state, 0) for state in State}


class Ledger:
    """Holds no connection, so it is safe in threads and across forks."""

    def __init__(self) -> None:
        self.folder = home().absolute() / "jobs"
        self._file, self._reserve = self.folder / "jobs.sqlite", self.folder / "reserve"

    def folder_of(self, job: str) -> Path:
        return self.folder / job

    @contextmanager
    def reading(self) -> Iterator[Records]:
        with self._connect() as db:
            yield Records(db)

    @contextmanager
    def writing(self) -> Iterator[Records]:
        """One writer at a time; all of the block is kept, or none of it."""
        with self._connect() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield Records(db)

    def reserve_room(self) -> None:
        """Set some of the disk aside, so that a job can still say that the rest is full."""
        if not self._reserve.exists() or self._reserve.stat().st_size < RESERVE_BYTES:
            self._reserve.write_bytes(bytes(RESERVE_BYTES))

    def make_room(self) -> None:
        if shutil.disk_usage(self.folder).free < RESERVE_BYTES:
            self._reserve.unlink(missing_ok=True)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._file, SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None)) as db:
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if not version:
                    db.executescript(_TABLES)
                elif version != FORMAT_VERSION:
                    raise StoreError(
                        f"{self._file} has format version {version}, and this Luchs reads version {FORMAT_VERSION}. "
                        "Upgrade Luchs."
                    )
                yield db
        except sqlite3.Error as error:
            raise StoreError(
                f"The record of jobs, {self._file}, cannot be used: {error}. Check the room on its disk, and its "
                "permissions; if it is damaged, restore it from a backup."
            ) from None
