"""A job, as users see it."""

from datetime import UTC, datetime
from enum import StrEnum

from msgspec import Struct, field

from luchs.jobs.requests import JobRequest
from luchs_corpus.tally import Tally


class State(StrEnum):
    queued = "queued"
    running = "running"
    succeeded = "succeeded"
    incomplete = "incomplete"
    failed = "failed"
    cancelled = "cancelled"


ACTIVE = (State.queued, State.running)


class JobProgress(Struct):
    stage: str = "Waiting for a worker"
    done: int = 0
    total: int | None = None

    def __str__(self) -> str:
        return f"{self.stage}: {self.done:,}" + ("" if self.total is None else f" of {self.total:,}")


class JobResult(Struct):
    """The model's folder, the file of facts or that of a crawl's hosts; and the generation that holds new lists."""

    path: str | None = None
    generation: int | None = None


class Job(Struct, kw_only=True):
    """Paths that are not absolute start from LUCHS_HOME."""

    id: str
    kind: str
    state: State = State.queued
    progress: JobProgress = field(default_factory=JobProgress)
    tally: Tally = field(default_factory=Tally)
    errors: list[str] = []
    result: JobResult | None = None
    submitted: datetime
    started: datetime | None = None
    ended: datetime | None = None
    key: str | None = None
    schedule: str | None = None
    request: JobRequest

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE


def now() -> datetime:
    return datetime.now(UTC)
