"""What a worker does with a message: one piece of one job, at most once at a time."""

import errno
import shutil
import socket
import time
from collections.abc import Callable

from luchs.jobs.broker import Broker, log
from luchs.jobs.job import JobProgress, JobResult, State
from luchs.jobs.ledger import Entry, Ledger, Records
from luchs.jobs.pieces import MOST_ATTEMPTS, PLAN, Piece, Pieces
from luchs.jobs.plans import Context, plan_of
from luchs.jobs.presence import holding, lock_of
from luchs_corpus.code_version import code_version
from luchs_corpus.errors import LuchsError, NotFoundError, SettingError, UnavailableError, explained
from luchs_corpus.progress import Advance
from luchs_corpus.steps import Stage
from luchs_corpus.tally import Tally

SECONDS_BETWEEN_REPORTS = 0.5
PLANS_KEPT = 4

Outcome = Callable[[Pieces], list[Piece] | None]
"""How a piece ended, as the change that it makes to its job."""


class _Superseded(Exception):
    """The job was cancelled, or has begun again."""


class _Replay:
    """One run's plan in this process, as far as it has been needed."""

    def __init__(self, job: str, run: int) -> None:
        self._ledger, self._job, self._run = Ledger(), job, run
        self.tally = Tally()
        context = Context(self._entry(), self._ledger.folder_of(job), self._progress, self._is_whole, self.tally)
        self._plan = plan_of(context)
        self._stages: list[Stage | JobResult] = []

    def stage(self, number: int) -> Stage | JobResult:
        while len(self._stages) <= number:
            try:
                self._stages.append(self._plan.send(self._entry().given_up.get(len(self._stages) - 1)))
            except StopIteration as end:
                self._stages.append(end.value)
        return self._stages[number]

    def close(self) -> None:
        """The plan refers back to this object, and an idle process collects no cycles."""
        self._plan.close()
        self._stages.clear()

    def _entry(self) -> Entry:
        with self._ledger.reading() as records:
            return records.entry(self._job)

    def _is_whole(self) -> bool:
        return not self._entry().given_up

    def _progress(self, stage: str, total: int | None) -> Advance:
        progress, reported = JobProgress(stage, 0, total), 0.0

        def advance(done: int) -> None:
            nonlocal reported
            progress.done += done
            if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS or not reported:
                reported = time.monotonic()
                self._report(progress)

        advance(0)
        return advance

    def _report(self, progress: JobProgress) -> None:
        with self._ledger.writing() as records:
            entry = records.entry(self._job)
            if entry.run != self._run or not entry.job.is_active:
                raise _Superseded
            entry.job.progress = progress
            records.save(entry)


_replays: dict[tuple[str, int], _Replay] = {}
"""By job and run, the last used last. A training plan holds its generation open, which keeps it from being swept."""


def _replay_of(piece: Piece) -> _Replay:
    key = piece.job, piece.run
    _replays[key] = _replays.pop(key) if key in _replays else _Replay(*key)
    if len(_replays) > PLANS_KEPT:
        _replays.pop(next(iter(_replays))).close()
    return _replays[key]


def _forget_ended(records: Records) -> None:
    """Whichever worker ended them. A plan keeps memory, and the room of deleted files."""
    for job, run in list(_replays):
        if not any(entry.job.is_active and entry.run == run for entry in records.entries("id = ?", job)):
            _replays.pop((job, run)).close()


def work_on(piece: Piece, broker: Broker) -> None:
    ledger = Ledger()
    try:
        with ledger.reading() as records:
            records.entry(piece.job)
    except NotFoundError:
        return log.warning("Job %s is not under this worker's LUCHS_HOME.", piece.job, extra={"job": piece.job})
    with holding(lock_of(ledger, piece)) as is_mine:
        if not is_mine:
            return None
        with ledger.writing() as records:
            pieces = Pieces(records, records.entry(piece.job))
            if not pieces.are_awaiting(piece) or pieces.entry.version not in (None, code_version()):
                return None
            name, may_try = pieces.name_of(piece), pieces.claim(piece, code_version())
        began = time.time()
        outcome = _attempt(piece, pieces.entry) if may_try else _given_up(piece)
        ledger.make_room()
        with ledger.writing() as records:
            pieces = Pieces(records, records.entry(piece.job))
            following = outcome(pieces) or []
            _forget_ended(records)
    job, seconds = pieces.job, round(time.time() - began, 3)
    fields = {"job": job.id, "piece": name, "state": job.state, "seconds": seconds}
    log.info("Job %s: %s after %s (%.1f s).", job.id, job.state, name, seconds, extra=fields)
    if job.state == State.succeeded:
        for folder in ("work", "locks"):
            shutil.rmtree(ledger.folder_of(job.id) / folder, ignore_errors=True)
    return broker.send(pieces.entry, following)


def _attempt(piece: Piece, entry: Entry) -> Outcome:
    try:
        _require_files(entry)
        replay = _replay_of(piece)
        stage = replay.stage(piece.stage)
        if isinstance(stage, JobResult):
            return lambda pieces: pieces.finish(piece, stage, replay.tally)
        if piece.number == PLAN:
            return _if_awaited(piece, lambda pieces: pieces.planned(stage))
        tally = stage.steps[piece.number].work()
        return _if_awaited(piece, lambda pieces: pieces.done(piece, tally))
    except Exception as error:
        if broken := _replays.pop((piece.job, piece.run), None):  # A plan that has raised cannot go on.
            broken.close()
        return _if_awaited(piece, _outcome_of(error, piece))


def _outcome_of(error: Exception, piece: Piece) -> Outcome:
    cause = explained(error) if isinstance(error, LuchsError | OSError) else f"{type(error).__name__}: {error}"
    if isinstance(error, _Superseded):
        return lambda pieces: None
    log.warning("Job %s: %s", piece.job, cause, exc_info=not isinstance(error, LuchsError), extra={"job": piece.job})
    if isinstance(error, UnavailableError) or getattr(error, "errno", None) in (errno.ESTALE, errno.EIO):
        return lambda pieces: pieces.postpone(piece, cause)
    if isinstance(error, LuchsError | OSError):
        return lambda pieces: pieces.fail(cause)
    return lambda pieces: pieces.crashed(piece, cause)


def _given_up(piece: Piece) -> Outcome:
    cause = f"its process died {MOST_ATTEMPTS} times, perhaps for lack of memory."
    return _if_awaited(piece, lambda pieces: pieces.give_up(piece, cause))


def _if_awaited(piece: Piece, outcome: Outcome) -> Outcome:
    return lambda pieces: outcome(pieces) if pieces.are_awaiting(piece) else None


def _require_files(entry: Entry) -> None:
    if entry.machine not in (None, socket.gethostname()):
        raise SettingError(
            f"The job names files outside LUCHS_HOME on {entry.machine}, and this worker is on "
            f"{socket.gethostname()}. Keep its inputs, model, index and output under LUCHS_HOME."
        )
