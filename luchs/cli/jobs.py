"""The commands that run workers and manage jobs, and `--queue` for the others."""

import sys
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec import Struct

import luchs
from luchs.cli import options
from luchs.cli.options import option, typer_app
from luchs.cli.terminal import reporting
from luchs.logs import LogFormat, configure_logs
from luchs.output import Format, Output
from luchs_corpus.errors import LuchsError, SettingError, require_known
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally

if TYPE_CHECKING:
    from luchs.jobs.requests import JobRequest

SECONDS_BEFORE_A_WARNING = 3

jobs = typer_app("List, follow, cancel and retry jobs.")
JobId = Annotated[str, typer.Argument(metavar="ID")]


class Lane(StrEnum):
    work = "work"
    crawls = "crawls"


class _Row(Struct):
    id: str
    kind: str
    state: str
    progress: str
    submitted: datetime
    errors: list[str]


def worker(
    broker: options.BrokerUrl = None,
    jobs: options.Jobs = None,
    only: Annotated[Lane | None, option("--only", "Training and extraction, or crawls and list loads.")] = None,
    keep_days: Annotated[float, option("--keep-days", "How long ended jobs and their files stay.", min=0)] = 14,
    heartbeat: options.Heartbeat = None,
    log_format: options.LogFormatOption = LogFormat.text,
) -> None:
    """Work on queued jobs. On SIGTERM, finish the running pieces and stop.

    Example: luchs worker --broker redis://localhost:6379/0 --jobs 4
    """
    from luchs.jobs.broker import Broker
    from luchs.jobs.worker import work

    configure_logs(log_format)
    raise typer.Exit(
        work(Broker(broker), [lane.value for lane in ([only] if only else Lane)], jobs, keep_days, heartbeat)
    )


@jobs.command("list")
def list_(
    state: Annotated[str | None, option("--state", "Only jobs in this state.")] = None,
    limit: Annotated[int, option("--limit", "The most jobs to show.", min=1)] = 100,
    format: options.OutputFormat = None,
) -> None:
    """List jobs, the newest first.

    Example: luchs jobs list --state running
    """
    from luchs.jobs.job import State

    require_known("state", filter(None, [state]), list(State), "a job")
    _show(luchs.open_queue().jobs(State(state) if state else None, limit), format)


@jobs.command()
def show(id: JobId, format: options.OutputFormat = None) -> None:
    """Show a job's state, progress, counts, errors and result.

    Example: luchs jobs show 3f2a9c41d07e
    """
    queue = luchs.open_queue()
    job = queue.job(id)
    with reporting(bars=False) as (tally, _):
        _show([job], format)
        tally.add(job.tally)
        if job.result and job.result.path:
            tally.note(f"Its result is {queue.result_path(id)}.")


@jobs.command()
def follow(id: JobId) -> None:
    """Show a job's progress until it ends. The exit status is 0 if it succeeds.

    Example: luchs jobs follow 3f2a9c41d07e
    """
    _follow(luchs.open_queue(), id)


@jobs.command()
def result(id: JobId) -> None:
    """Print an extraction's facts or a crawl's hosts; of a training job, the model's folder.

    Example: luchs jobs result 3f2a9c41d07e > facts.jsonl
    """
    path = luchs.open_queue().result_path(id)
    print(path) if path.is_dir() else print_file(path)


@jobs.command()
def cancel(id: JobId) -> None:
    """Stop a job. It publishes nothing, and can be retried.

    Example: luchs jobs cancel 3f2a9c41d07e
    """
    luchs.open_queue().cancel(id)
    print(f"Job {id} is cancelled.", file=sys.stderr)


@jobs.command()
def retry(id: JobId, detach: options.Detach = False, broker: options.BrokerUrl = None) -> None:
    """Run a failed, incomplete or cancelled job again, without repeating its finished pieces.

    Example: luchs jobs retry 3f2a9c41d07e
    """
    queue = luchs.open_queue(broker)
    queue.retry(id)
    print(id) if detach else _follow(queue, id)


def is_queued(given: dict[str, Any]) -> bool:
    queued = bool(given["queue"] or given["detach"])
    if given["key"] is not None and not queued:
        raise SettingError("Only a job has an --idempotency-key. Add --queue, or leave the key out.")
    return queued


def run_queued(request: "JobRequest", given: dict[str, Any], show: Callable[[Path], None] | None = None) -> None:
    """Submit; then print the id, or follow the job and `show` its result."""
    queue = luchs.open_queue(given["broker"])
    job = queue.submit(request, key=given["key"])
    print(job.id) if given["detach"] else _follow(queue, job.id, show)


def as_files(inputs: list[Any], reading: ReadOptions, given: dict[str, Any]) -> list[str]:
    """What comes by stdin or --text is put where workers can read it."""
    queue = luchs.open_queue(given["broker"])

    def uploaded(documents: Any) -> str:
        with reporting(bars=False) as (summary, _):
            path = queue.upload(documents, reading=reading, tally=(tally := Tally()))
            summary.add(Tally(skipped=tally.skipped, places=tally.places))
        return path

    return [each if isinstance(each, str) and each != "-" else uploaded(each) for each in inputs]


def lists_as_files(sources: list[str]) -> list[str]:
    """Lists that come by stdin are put where workers can read them."""
    from luchs.jobs.uploads import store

    return [str(store("stdin.jsonl", sys.stdin.buffer)) if each == "-" else each for each in sources]


def print_file(path: Path) -> None:
    import shutil

    with path.open("rb") as file:
        shutil.copyfileobj(file, sys.stdout.buffer)


def _follow(queue: "luchs.Queue", id: str, show: Callable[[Path], None] | None = None) -> None:
    with reporting(bars=False) as (tally, _):
        print(f"Following job {id}.", file=sys.stderr)
        try:
            with reporting() as (_, progress):
                if queue.wait(id, timeout=SECONDS_BEFORE_A_WARNING).is_active and not queue.has_worker(id):
                    print("No worker shares this LUCHS_HOME yet. `luchs worker` starts one.", file=sys.stderr)
                job = queue.wait(id, progress=progress)
        except KeyboardInterrupt:
            print(f"The job goes on. `luchs jobs cancel {id}` stops it.", file=sys.stderr)
            raise
        tally.add(job.tally)
        if show and job.result:
            show(queue.result_path(id))
    if job.state != "succeeded":
        verb = "failed" if job.state == "failed" else f"is {job.state}"
        raise LuchsError(" ".join([f"Job {id} {verb}.", *job.errors, f"`luchs jobs retry {id}` resumes it."]))


def _show(found: "list[luchs.Job]", format: Format | None) -> None:
    if (whole := Output(luchs.Job, format)).format != Format.table:
        return whole.write(found)
    rows = (
        _Row(job.id, job.kind, job.state, str(job.progress), job.submitted.replace(microsecond=0), job.errors)
        for job in found
    )
    return Output(_Row, format).write(rows)
