"""Submitting and managing jobs."""

import secrets
import socket
import sys
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from luchs.jobs import admission, uploads
from luchs.jobs.job import Job, State, now
from luchs.jobs.ledger import Entry, Ledger, Records
from luchs.jobs.paths import as_kept, located, places_of, with_places
from luchs.jobs.pieces import Pieces
from luchs.jobs.presence import attendance, is_held
from luchs.jobs.requests import JobRequest
from luchs.reading import DEFAULT_READING, Inputs, read
from luchs_corpus.errors import ConflictError, SettingError
from luchs_corpus.progress import Advance, Progress, silent
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally

if TYPE_CHECKING:
    from luchs.jobs.broker import Broker
    from luchs.jobs.schedules import Schedules
    from luchs_extractor.facts import Fact

LONGEST_KEY = 200
SECONDS_BETWEEN_LOOKS = 0.1


class Queue:
    """The jobs under LUCHS_HOME. Only submitting and retrying need the broker."""

    def __init__(self, broker: str | None = None) -> None:
        self.ledger, self._url = Ledger(), broker

    @cached_property
    def broker(self) -> "Broker":
        from luchs.jobs.broker import Broker

        return Broker(self._url)

    @cached_property
    def schedules(self) -> "Schedules":
        from luchs.jobs.schedules import Schedules

        return Schedules(self)

    def submit(
        self, request: JobRequest, *, key: str | None = None, trusted: bool = True, schedule: str | None = None
    ) -> Job:
        """Queue a job. Submitting it again with the same `key` gives the first one back.

        Turn `trusted` off for someone else's request: then only LUCHS_CRAWL_ALLOW lets a crawl reach a private address.
        """
        if key is not None and not (0 < len(key) <= LONGEST_KEY and key.isprintable()):
            raise SettingError(f"An idempotency key needs 1 to {LONGEST_KEY} printable characters.")
        kept = as_kept(request)
        with self.ledger.reading() as records:
            if earlier := _earlier(records, key, kept):
                return earlier
        self.broker.check()
        admission.check(with_places(kept, located))
        self.ledger.reserve_room()

        kind = str(kept.__struct_config__.tag)
        job = Job(id=secrets.token_hex(6), kind=kind, submitted=now(), key=key, schedule=schedule, request=kept)
        is_shared = not any(Path(place).is_absolute() for place in places_of(kept))
        entry = Entry(job, trusted, None if is_shared else socket.gethostname())
        with self.ledger.writing() as records:
            if earlier := _earlier(records, key, kept):
                return earlier
            _refuse_overlap(records, job)
            pieces = Pieces(records, entry).begin()
        self.broker.send(entry, pieces)
        return job

    def upload(self, documents: Inputs, *, reading: ReadOptions = DEFAULT_READING, tally: Tally | None = None) -> str:
        """Put documents, such as dicts, in a file that workers can read, and give its path."""
        records = read(documents, reading=reading, tally=tally)
        return str(uploads.store("documents.jsonl", (msgspec.json.encode(record) + b"\n" for record in records)))

    def job(self, id: str) -> Job:
        with self.ledger.reading() as records:
            return records.entry(id).job

    def jobs(self, state: State | None = None, limit: int = 100) -> list[Job]:
        """The newest first."""
        with self.ledger.reading() as records:
            found = records.entries(
                "state = coalesce(?, state) ORDER BY rowid DESC LIMIT ?", state, min(limit, sys.maxsize)
            )
        return [entry.job for entry in found]

    def wait(self, id: str, *, timeout: float | None = None, progress: Progress = silent) -> Job:
        """The job once it has ended, in whatever state, or once `timeout` seconds have passed."""
        began, stage, shown = time.monotonic(), None, 0
        advance: Advance
        while True:
            job = self.job(id)
            if (job.progress.stage, job.progress.total) != stage:
                stage, shown = (job.progress.stage, job.progress.total), 0
                advance = progress(*stage)
            advance(job.progress.done - shown)
            shown = job.progress.done
            if not job.is_active or (timeout is not None and time.monotonic() - began >= timeout):
                return job
            time.sleep(SECONDS_BETWEEN_LOOKS)

    def cancel(self, id: str) -> Job:
        """Nothing more is begun or published. What is finished stays, for a retry."""
        with self.ledger.writing() as records:
            entry = records.entry(id)
            if entry.job.is_active:
                Pieces(records, entry).end(State.cancelled)
            elif entry.job.state != State.cancelled:
                raise ConflictError(f"Job {id} has already ended ({entry.job.state}), so it cannot be cancelled.")
        return entry.job

    def retry(self, id: str) -> Job:
        """Run a failed, incomplete or cancelled job again. Its finished pieces are not repeated."""
        self.job(id)
        self.broker.check()
        self.ledger.reserve_room()
        with self.ledger.writing() as records:
            entry = records.entry(id)
            if entry.job.is_active or entry.job.state == State.succeeded:
                raise ConflictError(f"Job {id} is {entry.job.state}. Retry a failed, incomplete or cancelled one.")
            _refuse_overlap(records, entry.job)
            pieces = Pieces(records, entry).begin()
        self.broker.send(entry, pieces)
        return entry.job

    def result_path(self, id: str) -> Path:
        """The model's folder, the file of facts, or that of a crawl's hosts."""
        job = self.job(id)
        if not (job.result and job.result.path):
            raise ConflictError(f"The {job.kind} job {id} is {job.state}, and has no file to give.")
        return Path(located(job.result.path))

    def facts(self, id: str) -> "Iterator[Fact]":
        """Those of an extraction that wrote JSON Lines, as it does by default."""
        from luchs.output import read_rows
        from luchs_extractor.facts import Fact

        return read_rows(self.result_path(id), Fact)

    def has_worker(self, id: str) -> bool:
        """Whether any worker that could begin this job is running."""
        from luchs.jobs.broker import lane_of, queue_name

        with self.ledger.reading() as records:
            return is_held(attendance(self.ledger, queue_name(lane_of(records.entry(id)), None)))


def open_queue(broker: str | None = None) -> Queue:
    """The jobs under LUCHS_HOME, and the Redis at `broker`; by default LUCHS_BROKER."""
    return Queue(broker)


def _earlier(records: Records, key: str | None, request: JobRequest) -> Job | None:
    for entry in records.entries("key = ?", key):
        if entry.job.request != request:
            raise ConflictError(f"The key '{key}' belongs to job {entry.job.id}, which differs. Give this a new key.")
        return entry.job
    return None


def _refuse_overlap(records: Records, job: Job) -> None:
    for other in records.active() if job.schedule else ():
        if other.job.schedule == job.schedule:
            raise ConflictError(f"Job {other.job.id} of the schedule '{job.schedule}' has not ended. Wait for it.")
