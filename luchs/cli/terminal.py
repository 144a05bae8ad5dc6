"""What goes to stderr: progress bars, then the closing summary."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from luchs.output import printable
from luchs_corpus.progress import Advance, Progress, silent
from luchs_corpus.tally import Tally


@contextmanager
def reporting(bars: bool = True) -> Iterator[tuple[Tally, Progress]]:
    """Show progress on a terminal, and sum up what was tallied if the block ends well."""
    tally = Tally()
    if bars and sys.stderr.isatty():
        with _progress_bars() as progress:
            yield tally, progress
    else:
        yield tally, silent
    for line in _summary(tally):
        print(printable(line), file=sys.stderr)


def _summary(tally: Tally) -> Iterator[str]:
    if tally.counts:
        yield ", ".join(f"{what}: {number:,}" for what, number in tally.counts.items()).capitalize() + "."
    for reason, number in tally.skipped.items():
        places = tally.places.get(reason, [])
        shown = ", ".join(places + ["…"] * (number > len(places)))
        yield f"Skipped {number:,} × {reason}" + (f" ({shown})." if places else ".")
    yield from tally.notes


@contextmanager
def _progress_bars() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = "{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    # No redirection: a worker forked while the display's thread holds its lock could never print.
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bars:

        def begin(stage: str, total: int | None) -> Advance:
            for task in bars.tasks:
                bars.update(task.id, total=task.completed)
            return partial(bars.advance, bars.add_task(stage, total=total))

        yield begin
