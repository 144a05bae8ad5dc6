"""The command line. Commands import what they need as they run, so that `--help` answers at once."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from luchs.cli import (
    audit,
    crawl,
    evaluate,
    inspection,
    jobs,
    lexicons,
    lists,
    models,
    ontology,
    records,
    schedules,
    serve,
    training,
    triples,
)
from luchs.cli.examples import show_examples
from luchs.cli.options import typer_app
from luchs.cli.saved_lexicons import lexicon
from luchs.output import printable
from luchs_corpus.errors import LuchsError, explained

app = typer_app("Learn text extractors from the records you already have, and lexicons from a few seed phrases.")
app.command()(training.demo)
app.command()(records.read)
app.add_typer(lists.lists, name="lists")
app.command()(crawl.crawl)
app.command(cls=lexicons.ExpandCommand)(lexicons.expand)
app.add_typer(lexicon, name="lexicon")
app.command()(training.train)
app.command()(models.classify)
app.command()(models.extract)
app.command()(evaluate.evaluate)
app.command()(audit.audit)
app.command()(inspection.inspect)
app.command()(ontology.ontology)
app.command()(triples.triples)
app.command()(triples.train_triples)
app.add_typer(triples.parser, name="parser")
app.command()(serve.serve)
app.command()(jobs.worker)
app.add_typer(jobs.jobs, name="jobs")
app.command()(schedules.scheduler)
app.add_typer(schedules.schedule, name="schedule")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"luchs {version('luchs')}")
        raise typer.Exit


@app.callback()
def _luchs(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


show_examples(app)


def main() -> None:
    # Luchs works in processes; a pool of BLAS threads in each would only fight them for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects are libraries' and live to the end, so looking for cycles among them only slows start and exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="luchs")
    except (LuchsError, OSError) as error:
        sys.exit(f"Error: {printable(explained(error))}")
    except MemoryError:
        sys.exit("Error: There is not enough memory. Split the largest documents, or lower --jobs.")
