"""The commands that run workers and manage jobs."""

import sys
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer
from msgspec import Struct

import luchs
from luchs.cli import options
from luchs.cli.options import option, typer_app
from luchs.cli.queueing import follow_job, print_file
from luchs.cli.terminal import reporting
from luchs.logs import LogFormat, configure_logs
from luchs.output import Format, Output
from luchs_corpus.errors import require_known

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
    follow_job(luchs.open_queue(), id)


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
    print(id) if detach else follow_job(queue, id)


def _show(found: "list[luchs.Job]", format: Format | None) -> None:
    if (whole := Output(luchs.Job, format)).format != Format.table:
        return whole.write(found)
    rows = (
        _Row(job.id, job.kind, job.state, str(job.progress), job.submitted.replace(microsecond=0), job.errors)
        for job in found
    )
    return Output(_Row, format).write(rows)
