"""Crawls that recur. They are kept in the ledger, so a change needs no broker and reaches every scheduler at once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from cronsim import CronSim, CronSimError
from msgspec import Struct

from luchs.jobs import admission
from luchs.jobs.job import State, now
from luchs.jobs.ledger import Records
from luchs.jobs.paths import as_kept, located, with_places
from luchs.jobs.requests import CrawlRequest
from luchs_corpus.errors import ConflictError, NotFoundError, SettingError, StoreError, require_known
from luchs_corpus.names import NAME, checked_name

if TYPE_CHECKING:
    from luchs.jobs.queue import Queue

LONGEST_CRON = 500
_CRON_HELP = "Give minute, hour, day of month, month and day of week, such as '30 2 * * MON'."

log = logging.getLogger("luchs.schedules")


class Schedule(Struct, kw_only=True):
    """A crawl and when it runs. Its times are in UTC."""

    name: str
    cron: str
    timezone: str = "UTC"
    paused: bool = False
    next_run: datetime | None = None
    """None while it is paused. In the past while a run is owed."""
    last_run: datetime | None = None
    last_job: str | None = None
    last_state: State | None = None
    skipped: int = 0
    """How many runs were left out because the one before had not ended."""
    problem: str | None = None
    """Why the run that is owed could not be submitted."""
    trusted: bool = True
    """Whether its start URLs may be private addresses."""
    crawl: CrawlRequest


class Schedules:
    """The schedules under LUCHS_HOME. `luchs scheduler` runs them."""

    def __init__(self, queue: "Queue") -> None:
        self._ledger = queue.ledger

    def add(
        self, name: str, cron: str, crawl: CrawlRequest, *, timezone: str = "UTC", trusted: bool = True
    ) -> Schedule:
        """Adding the same schedule again gives the first one back, as it is now."""
        checked_name("schedule", name)
        cron = " ".join(cron.split())
        first = next_time(cron, timezone, now())
        if not isinstance(kept := as_kept(crawl), CrawlRequest):
            raise SettingError("Only crawls can be scheduled. Give a CrawlRequest.")
        admission.check(with_places(kept, located))
        with self._ledger.writing() as records:
            if not _is_taken(records, name):
                new = Schedule(name=name, cron=cron, timezone=timezone, next_run=first, trusted=trusted, crawl=kept)
                _save(records, new)
            schedule = _load(records, name)
        if (schedule.cron, schedule.timezone, schedule.crawl) != (cron, timezone, kept):
            raise ConflictError(f"A different schedule is named '{name}'. Remove it first, or choose another name.")
        return schedule

    def names(self) -> list[str]:
        with self._ledger.reading() as records:
            return [name for (name,) in records.execute("SELECT name FROM schedules ORDER BY name")]

    def list(self) -> list[Schedule]:
        """By name. One that is damaged is logged and left out."""
        found = []
        with self._ledger.reading() as records:
            for name, entry in records.execute("SELECT name, entry FROM schedules ORDER BY name").fetchall():
                try:
                    found.append(_with_state(records, _decoded(name, entry)))
                except StoreError as error:
                    log.warning("%s", error)
        return found

    def get(self, name: str) -> Schedule:
        with self._ledger.reading() as records:
            return _load(records, name)

    def pause(self, name: str) -> Schedule:
        """A job that was already submitted goes on."""
        with self.editing(name) as schedule:
            schedule.paused, schedule.next_run, schedule.problem = True, None, None
        return schedule

    def resume(self, name: str) -> Schedule:
        """What was missed during the pause is not made up for."""
        with self.editing(name) as schedule:
            if schedule.paused:
                schedule.paused, schedule.next_run = False, next_time(schedule.cron, schedule.timezone, now())
        return schedule

    def remove(self, name: str) -> None:
        """Its jobs and their lists stay."""
        with self._ledger.writing() as records:
            _require(records, name)
            records.execute("DELETE FROM schedules WHERE name = ?", [name])

    @contextmanager
    def editing(self, name: str) -> Iterator[Schedule]:
        """The schedule, which nobody else can change until the block has ended and it is saved."""
        with self._ledger.writing() as records:
            yield (schedule := _load(records, name))
            _save(records, schedule)


def next_time(cron: str, timezone: str, after: datetime) -> datetime:
    """The first time, in UTC, that a cron expression names after the given one."""
    require_known("time zone", [timezone[:100]], _zones(), "the IANA database")
    if len(cron) > LONGEST_CRON:
        raise SettingError(f"A cron expression has at most {LONGEST_CRON} characters. {_CRON_HELP}")
    try:
        for local in CronSim(cron, after.astimezone(ZoneInfo(timezone))):
            # During an hour that the clocks repeat, cronsim may name a time in its first pass, which is over.
            if (time := local.astimezone(UTC)) > after:
                return time
    except CronSimError as error:
        raise SettingError(f"{cron!r} is no cron expression: {str(error).lower()}. {_CRON_HELP}") from None
    raise SettingError(f"The cron expression {cron!r} names no time in the next 50 years. {_CRON_HELP}")


@cache
def _zones() -> set[str]:
    """Without `localtime`, which differs from one machine to the next."""
    return available_timezones() - {"localtime"}


def _is_taken(records: Records, name: str) -> bool:
    return bool(NAME.fullmatch(name) and records.execute("SELECT 1 FROM schedules WHERE name = ?", [name]).fetchall())


def _require(records: Records, name: str) -> None:
    if not _is_taken(records, name):
        raise NotFoundError(f"There is no schedule {name[:100]!r}. `luchs schedule list` shows those that there are.")


def _load(records: Records, name: str) -> Schedule:
    _require(records, name)
    [(entry,)] = records.execute("SELECT entry FROM schedules WHERE name = ?", [name])
    return _with_state(records, _decoded(name, entry))


def _decoded(name: str, entry: str) -> Schedule:
    try:
        return msgspec.json.decode(entry, type=Schedule)
    except (msgspec.DecodeError, SettingError) as error:
        raise StoreError(f"The schedule '{name}' is damaged ({error}). Remove it, and add it again.") from None


def _with_state(records: Records, schedule: Schedule) -> Schedule:
    """The saved state is only for when the job has been cleared."""
    for (state,) in records.execute("SELECT state FROM jobs WHERE id = ?", [schedule.last_job]):
        schedule.last_state = State(state)
    return schedule


def _save(records: Records, schedule: Schedule) -> None:
    records.execute("REPLACE INTO schedules VALUES (?, ?)", [schedule.name, msgspec.json.encode(schedule).decode()])
