"""Running the spider in a child process, since Twisted's reactor starts only once and a worker crawls many times.

The child gets the plan on stdin and the open journal, lock and all. It prints a line for each page, and ends as soon
as its stdin closes, so that it never outlives its parent.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from luchs_corpus.errors import UnavailableError
from luchs_corpus.progress import Advance
from luchs_corpus.tally import Tally
from luchs_crawler.frontier import Frontier
from luchs_crawler.journal import Journal
from luchs_crawler.plan import Plan
from luchs_crawler.visits import HostOutcome, Result, Visit


def complete_crawl(plan: Plan, journal: Journal, tally: Tally, advance: Advance) -> None:
    """Make the visits that the journal lacks."""
    if earlier := sum(1 for _ in journal.visits()):
        tally.note(f"Resumed an interrupted crawl, which had dealt with {earlier:,} URLs.")
    last_words = _run_child(plan, journal, advance)
    frontier = Frontier(plan)
    for visit in journal.visits():
        frontier.record(visit)
    if not frontier.is_finished:
        raise UnavailableError(f"The crawler stopped early ({last_words}). Run the same crawl again to resume it.")


def sum_up(plan: Plan, visits: Iterable[Visit], tally: Tally) -> list[HostOutcome]:
    frontier = Frontier(plan)
    for visit in visits:
        frontier.record(visit)
        tally.add(visit.tally)
    return [host.outcome() for host in frontier.hosts.values()]


def _run_child(plan: Plan, journal: Journal, advance: Advance) -> str:
    """Return the best explanation there is of how the child ended."""
    descriptor = journal.file.fileno()
    # -P keeps a user's own scrapy.py, in the working directory, from being imported.
    command = [sys.executable, "-P", "-m", __name__, str(descriptor)]
    with tempfile.TemporaryFile() as log:
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, pass_fds=[descriptor]) as child:
            assert child.stdin and child.stdout
            try:
                with suppress(BrokenPipeError):
                    child.stdin.write(msgspec.json.encode(plan) + b"\n")
                    child.stdin.flush()
                for _ in child.stdout:
                    advance(1)
            finally:
                child.kill()
        log.seek(0)
        lines = log.read().decode(errors="replace").strip().splitlines()
    return lines[-1] if lines else f"exit status {child.returncode}"


def _be_child() -> None:
    def exit_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    def report(visit: Visit) -> None:
        if visit.result is not Result.UNASKED:
            print(flush=True)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    plan = msgspec.json.decode(sys.stdin.buffer.readline(), type=Plan)
    threading.Thread(target=exit_with_parent, daemon=True).start()

    from luchs_crawler.spider import run_spider

    run_spider(plan, Journal(os.fdopen(int(sys.argv[1]), "a+b")), report)


if __name__ == "__main__":
    _be_child()
