"""The commands that manage recurring crawls, and the one that runs them."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated

import typer
from msgspec import Struct

import luchs
from luchs.cli import crawl, options
from luchs.cli.options import option, typer_app
from luchs.logs import LogFormat, configure_logs
from luchs.output import Format, Output, printable
from luchs_crawler.limits import DEFAULTS

OVERDUE_AFTER = timedelta(seconds=10)

schedule = typer_app("Add, list, pause and remove recurring crawls. `luchs scheduler` runs them.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The schedule's name.")]


class Row(Struct, rename=lambda name: name.replace("_", " ")):
    """A schedule in a table, with times on its own clock."""

    name: str
    cron: str
    next_run: str
    last_run: str
    last_job: str
    skipped: int


@schedule.command()
def add(
    name: Name,
    cron: Annotated[str, option("--cron", "When to run: minute, hour, day, month and weekday.", metavar="EXPR")],
    urls: crawl.Urls = None,
    file: crawl.UrlFile = None,
    timezone: Annotated[str, option("--timezone", "The cron's IANA time zone.", metavar="ZONE")] = "UTC",
    index: options.IndexLocation = None,
    depth: crawl.Depth = DEFAULTS.depth,
    max_pages: crawl.MaxPages = DEFAULTS.max_pages,
    delay: crawl.Delay = DEFAULTS.delay,
    max_seconds: crawl.MaxSeconds = DEFAULTS.max_seconds,
    max_mb: crawl.MaxMb = DEFAULTS.max_mb,
    max_page_mb: crawl.MaxPageMb = DEFAULTS.max_page_mb,
    timeout: crawl.Timeout = DEFAULTS.timeout,
    other_hosts: crawl.OtherHosts = DEFAULTS.other_hosts,
    contact: crawl.Contact = None,
    format: options.OutputFormat = None,
) -> None:
    """Crawl sites at the times that a cron expression names. A file of URLs is read now.

    Example: luchs schedule add nightly https://example.org/ --cron '30 2 * * *' --timezone Europe/Berlin
    """
    _show([luchs.open_queue().schedules.add(name, cron, crawl.crawl_request(locals()), timezone=timezone)], format)


@schedule.command("list")
def list_(format: options.OutputFormat = None) -> None:
    """Show every schedule, with its last and its next run.

    Example: luchs schedule list
    """
    if not (found := luchs.open_queue().schedules.list()):
        print("There are no schedules. `luchs schedule add` makes one.", file=sys.stderr)
    _show(found, format)


@schedule.command()
def pause(name: Name, format: options.OutputFormat = None) -> None:
    """Begin no more runs until the schedule is resumed.

    Example: luchs schedule pause nightly
    """
    _show([luchs.open_queue().schedules.pause(name)], format)


@schedule.command()
def resume(name: Name, format: options.OutputFormat = None) -> None:
    """Run a paused schedule again, from its next time on.

    Example: luchs schedule resume nightly
    """
    _show([luchs.open_queue().schedules.resume(name)], format)


@schedule.command()
def remove(name: Name) -> None:
    """Remove a schedule. Its jobs and their lists stay.

    Example: luchs schedule remove nightly
    """
    luchs.open_queue().schedules.remove(name)
    print(f"Removed the schedule '{name}'.", file=sys.stderr)


def scheduler(
    broker: options.BrokerUrl = None,
    heartbeat: options.Heartbeat = None,
    log_format: options.LogFormatOption = LogFormat.text,
) -> None:
    """Submit scheduled crawls to the workers when they are due, until stopped.

    Example: luchs scheduler --broker redis://localhost:6379/0
    """
    from luchs.jobs.scheduler import run_scheduler

    configure_logs(log_format)
    run_scheduler(luchs.open_queue(broker), heartbeat)


def _show(schedules: Sequence["luchs.Schedule"], format: Format | None) -> None:
    if (output := Output(luchs.Schedule, format)).format != Format.table:
        output.write(schedules)
        return
    Output(Row, format).write(map(_row, schedules))
    for each in schedules:
        if each.problem:
            print(printable(f"{each.name} cannot run now. {each.problem}"), file=sys.stderr)


def _row(schedule: "luchs.Schedule") -> Row:
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    from luchs.jobs.job import now

    def shown(time: datetime) -> str:
        with suppress(ZoneInfoNotFoundError):  # This machine's database of zones may be older.
            time = time.astimezone(ZoneInfo(schedule.timezone))
        return f"{time:%Y-%m-%d %H:%M:%S %Z}".replace(":00 ", " ")

    due = schedule.next_run
    return Row(
        name=schedule.name,
        cron=f"{schedule.cron} {schedule.timezone}",
        next_run=shown(due) + " (overdue)" * (now() - due > OVERDUE_AFTER) if due else "paused",
        last_run=shown(schedule.last_run) if schedule.last_run else "never",
        last_job=f"{schedule.last_job} {schedule.last_state}" if schedule.last_job else "",
        skipped=schedule.skipped,
    )
