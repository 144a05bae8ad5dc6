"""Celery beat, with the ledger for its store. Any number may run, and any may be killed at any moment."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from celery import beat

from luchs.jobs.job import Job, State, now
from luchs.jobs.paths import located, with_places
from luchs.jobs.queue import Queue
from luchs.jobs.schedules import Schedule, next_time
from luchs_corpus.errors import ConflictError, LuchsError, NotFoundError, UnavailableError

SECONDS_BETWEEN_TICKS = 0.5

log = logging.getLogger("luchs.scheduler")


def run_scheduler(queue: Queue, heartbeat: Path | None = None) -> None:
    """Until SIGTERM or SIGINT."""
    # A wrong setting is refused now. Later, and for a Redis that is away, it is better to keep trying.
    queue.broker.check_url()
    service = beat.Service(queue.broker.app, scheduler_cls=partial(Scheduler, queue, heartbeat))
    queue.schedules.names()  # A ledger that cannot be used is refused now too.
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: service.stop())
    if heartbeat:
        heartbeat.touch()
    log.info("The scheduler has started on %s.", queue.ledger.folder)
    service.start()
    log.info("The scheduler has stopped.")


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    def __init__(self, queue: Queue, heartbeat: Path | None = None, **settings: Any) -> None:
        super().__init__(**settings | {"app": queue.broker.app})
        self._queue, self._schedules, self._heartbeat = queue, queue.schedules, heartbeat
        self._states: dict[str, State | None] = {}
        self._problems: dict[str | None, str] = {}
        self._outage: UnavailableError | None = None

    def tick(self) -> float:
        """Submit what is due, and say how long to sleep."""
        self._outage = None
        with self._surviving(None):
            for name in self._schedules.names():
                with self._surviving(name), suppress(NotFoundError):  # It was removed just now.
                    self._attend(self._schedules.get(name))
            if self._heartbeat:
                self._heartbeat.touch()
        return SECONDS_BETWEEN_TICKS

    def _attend(self, schedule: Schedule) -> None:
        if schedule.last_state != self._states.get(schedule.name):
            # Saved, so that it is still known when the job has been cleared.
            with self._schedules.editing(schedule.name) as saved:
                self._states[schedule.name] = saved.last_state
        if not (due := schedule.next_run) or due > now():
            return
        try:
            job = self._submit(schedule, due)
        except ConflictError as overlap:
            self._record_skip(schedule.name, due, overlap)
        except (LuchsError, OSError) as error:
            self._record_problem(schedule, str(error))
            raise
        else:
            self._record_run(schedule.name, due, job)

    def _submit(self, schedule: Schedule, due: datetime) -> Job:
        """The key makes it one job, however many schedulers submit it, and however often."""
        next_time(schedule.cron, schedule.timezone, due)  # A run that could not be recorded must not begin.
        if self._outage:  # One wait for Redis in a tick is enough.
            raise self._outage
        key, crawl = f"schedule/{schedule.name}/{due.isoformat()}", with_places(schedule.crawl, located)
        try:
            return self._queue.submit(crawl, key=key, trusted=schedule.trusted, schedule=schedule.name)
        except UnavailableError as error:
            self._outage = error
            raise

    def _record_run(self, name: str, due: datetime, job: Job) -> None:
        with self._schedules.editing(name) as schedule:
            if schedule.next_run == due:
                # The job stands for every time up to its submission, which a killed scheduler may have made long ago.
                _advance(schedule, max(due, job.submitted))
            elif schedule.last_run and schedule.last_run >= job.submitted:
                return
            schedule.last_run, schedule.last_job, schedule.last_state = job.submitted, job.id, job.state
        log.info("Schedule %s: submitted job %s.", name, job.id, extra={"schedule": name, "job": job.id})

    def _record_skip(self, name: str, due: datetime, overlap: ConflictError) -> None:
        with self._schedules.editing(name) as schedule:
            if schedule.next_run != due:
                return
            schedule.skipped += 1
            _advance(schedule, max(due, now()))
        log.warning("Schedule %s: skipped the run of %s. %s", name, due, overlap, extra={"schedule": name})

    def _record_problem(self, seen: Schedule, problem: str) -> None:
        """The run stays owed."""
        if seen.problem != problem:
            with self._schedules.editing(seen.name) as schedule:
                if schedule.next_run == seen.next_run:
                    schedule.problem = problem

    @contextmanager
    def _surviving(self, name: str | None) -> Iterator[None]:
        """Log a failure of one schedule, or of them all, once for as long as it lasts."""
        try:
            yield
        except Exception as error:
            if self._problems.get(name) != str(error):
                self._problems[name] = str(error)
                is_bug = not isinstance(error, LuchsError | OSError)
                about = f"Schedule {name}" if name else "The scheduler"
                log.error("%s cannot run now. %s", about, error, exc_info=is_bug, extra={"schedule": name})
        else:
            self._problems.pop(name, None)


def _advance(schedule: Schedule, after: datetime) -> None:
    schedule.next_run, schedule.problem = next_time(schedule.cron, schedule.timezone, after), None
