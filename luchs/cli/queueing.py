"""What a command does under `--queue` or `--detach`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import luchs
from luchs.cli.terminal import reporting
from luchs_corpus.errors import LuchsError, SettingError
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally

if TYPE_CHECKING:
    from luchs.jobs.requests import JobRequest

SECONDS_BEFORE_A_WARNING = 3


def is_queued(given: dict[str, Any]) -> bool:
    queued = bool(given["queue"] or given["detach"])
    if given["key"] is not None and not queued:
        raise SettingError("Only a job has an --idempotency-key. Add --queue, or leave the key out.")
    return queued


def run_queued(request: "JobRequest", given: dict[str, Any], show: Callable[[Path], None] | None = None) -> None:
    """Submit; then print the id, or follow the job and `show` its result."""
    queue = luchs.open_queue(given["broker"])
    job = queue.submit(request, key=given["key"])
    print(job.id) if given["detach"] else follow_job(queue, job.id, show)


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


def follow_job(queue: "luchs.Queue", id: str, show: Callable[[Path], None] | None = None) -> None:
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
