"""How a job moves through the ledger. Only its current stage has pieces; the last to end asks for the next plan.

A piece is `sent` to the broker, then `running`. It is `postponed` while a service is away, and deleted when it ends.
"""

import time
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from luchs.jobs.job import JobProgress, JobResult, State, now
from luchs.jobs.ledger import Entry, Records
from luchs_corpus.steps import Stage
from luchs_corpus.tally import Tally

PLAN = -1
"""The number of the piece that finds a stage's steps or, if no stage is left, finishes the job."""
MOST_ATTEMPTS = 3
SECONDS_OF_PATIENCE = 180
"""How long a job goes on trying a service that is away."""


class Piece(Struct, frozen=True):
    """All that a message says."""

    job: str
    run: int
    stage: int
    number: int


class Pieces:
    """Those of one job, during one transaction. A method that makes more gives them, to be sent once it is over."""

    def __init__(self, records: Records, entry: Entry) -> None:
        self._records, self.entry, self.job = records, entry, entry.job

    def are_awaiting(self, piece: Piece) -> bool:
        is_current = (piece.run, piece.stage) == (self.entry.run, self.entry.stage)
        return is_current and bool(self._column("1", piece.number))

    def name_of(self, piece: Piece) -> str:
        return str(self._column("name", piece.number)[0])

    def begin(self) -> list[Piece]:
        """From the first stage. Steps whose results are on disk take no time."""
        entry, job = self.entry, self.job
        entry.run, entry.stage, entry.version, entry.given_up = entry.run + 1, 0, None, {}
        job.state, job.progress, job.tally, job.errors = State.queued, JobProgress(), Tally(), []
        job.result = job.started = job.ended = entry.failing_since = None
        return self._ask_for_plan()

    def claim(self, piece: Piece, version: str) -> bool:
        """False if it has crashed too often. An attempt counts until it is seen to end."""
        if self._column("attempts", piece.number)[0] >= MOST_ATTEMPTS:
            return False
        self.entry.version, self.job.state, self.job.started = version, State.running, self.job.started or now()
        self._set("running", [piece.number], "attempts = attempts + 1")
        self._records.save(self.entry)
        return True

    def planned(self, stage: Stage) -> list[Piece]:
        self.job.progress, self.entry.failing_since = JobProgress(stage.name, 0, stage.size), None
        rows = [(number, step.name, step.size, step.dispensable) for number, step in enumerate(stage.steps)]
        return self._replace(rows) or self._next_stage()

    def done(self, piece: Piece, tally: Tally | None) -> list[Piece]:
        self.entry.failing_since = None
        self.job.tally.add(tally or Tally())
        self.job.progress.done += self._column("size", piece.number)[0]
        self._records.execute("DELETE FROM pieces WHERE job = ? AND number = ?", [piece.job, piece.number])
        self._records.save(self.entry)
        remains = self._records.execute("SELECT 1 FROM pieces WHERE job = ?", [piece.job]).fetchone()
        return [] if remains else self._next_stage()

    def give_up(self, piece: Piece, cause: str) -> list[Piece]:
        (dispensable,) = self._column("dispensable", piece.number)
        self.entry.given_up.setdefault(piece.stage, set()).add(self.name_of(piece))
        self.job.errors.append(f"Gave up on {self.name_of(piece)}: {cause}")
        if dispensable:
            return self.done(piece, None)
        self.end(State.incomplete)
        return []

    def crashed(self, piece: Piece, cause: str) -> list[Piece]:
        if self._column("attempts", piece.number)[0] >= MOST_ATTEMPTS:
            return self.give_up(piece, f"it failed {MOST_ATTEMPTS} times ({cause}).")
        self.sent_again([piece])
        return [piece]

    def postpone(self, piece: Piece, cause: str) -> None:
        """The pieces share one patience, or a job would outlast every one of them in turn."""
        self.entry.failing_since = self.entry.failing_since or time.time()
        if time.time() - self.entry.failing_since > SECONDS_OF_PATIENCE:
            return self.fail(cause)
        self._records.save(self.entry)
        return self._set("postponed", [piece.number], "attempts = attempts - 1")

    def fail(self, cause: str) -> None:
        self.job.errors.append(cause)
        self.end(State.failed)

    def finish(self, piece: Piece, result: JobResult, tally: Tally) -> None:
        """What is published stands, so this overrules a cancellation that came just too late."""
        if piece.run != self.entry.run:
            return
        self.job.tally.add(tally)
        self.job.result = result
        self.job.progress.total = self.job.progress.done = self.job.progress.total or self.job.progress.done
        self.end(State.incomplete if self.entry.given_up else State.succeeded)

    def end(self, state: State) -> None:
        self.job.state, self.job.ended = state, now()
        self._replace([])

    def idle(self, state: str, seconds: float) -> list[Piece]:
        """Those that have been in this state for so long."""
        query = "SELECT number FROM pieces WHERE job = ? AND state = ? AND since <= ? ORDER BY number"
        return self._named(
            [row[0] for row in self._records.execute(query, [self.job.id, state, time.time() - seconds])]
        )

    def sent_again(self, pieces: Sequence[Piece]) -> None:
        self._set("sent", [piece.number for piece in pieces])

    def _next_stage(self) -> list[Piece]:
        self.entry.stage += 1
        return self._ask_for_plan()

    def _ask_for_plan(self) -> list[Piece]:
        return self._replace([(PLAN, "planning or finishing", 0, False)])

    def _replace(self, rows: list[tuple[int, str, int, bool]]) -> list[Piece]:
        self._records.execute("DELETE FROM pieces WHERE job = ?", [self.job.id])
        self._records.executemany(
            "INSERT INTO pieces (job, number, name, size, dispensable, state, since) VALUES (?, ?, ?, ?, ?, 'sent', ?)",
            [(self.job.id, *row, time.time()) for row in rows],
        )
        self._records.save(self.entry)
        return self._named([row[0] for row in rows])

    def _named(self, numbers: list[int]) -> list[Piece]:
        return [Piece(self.job.id, self.entry.run, self.entry.stage, number) for number in numbers]

    def _column(self, name: str, number: int) -> Sequence[Any]:
        query = f"SELECT {name} FROM pieces WHERE job = ? AND number = ?"
        return self._records.execute(query, [self.job.id, number]).fetchone() or ()

    def _set(self, state: str, numbers: list[int], more: str = "attempts = attempts") -> None:
        self._records.executemany(
            f"UPDATE pieces SET state = ?, since = ?, {more} WHERE job = ? AND number = ?",
            [(state, time.time(), self.job.id, number) for number in numbers],
        )
