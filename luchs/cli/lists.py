"""The commands that fill and manage the index."""

from typing import Annotated

import typer

import luchs
from luchs.cli import options
from luchs.cli.options import option, typer_app
from luchs.cli.queueing import is_queued, lists_as_files, run_queued
from luchs.cli.terminal import reporting
from luchs.output import Output

lists = typer_app("Fill and manage the index of lists that lexicons are drawn from.")


@lists.command()
def add(
    sources: Annotated[
        list[str], typer.Argument(help="JSON Lines, text, tables, HTML, WARC, dumps, folders or indexes.")
    ],
    index: options.IndexLocation = None,
    jobs: options.Jobs = None,
    queue: options.Queued = False,
    detach: options.Detach = False,
    key: options.IdempotencyKey = None,
    broker: options.BrokerUrl = None,
) -> None:
    """Add lists to the index.

    Example: luchs lists add examples/lists.jsonl --index my-index
    """
    if is_queued(locals()):
        run_queued(luchs.ListsRequest(inputs=lists_as_files(sources), index=index), locals())
        return
    with reporting() as (tally, progress):
        luchs.open_index(index).add(sources, jobs=jobs, tally=tally, progress=progress)


@lists.command()
def stats(index: options.IndexLocation = None, format: options.OutputFormat = None) -> None:
    """Count the index's lists, phrases and hosts.

    Example: luchs lists stats --index my-index
    """
    counts = luchs.open_index(index).stats()
    Output(type(counts), format).write([counts])


@lists.command()
def export(
    index: options.IndexLocation = None, format: options.OutputFormat = None, output: options.OutputFile = None
) -> None:
    """Print every list.

    Example: luchs lists export --index my-index --output lists.jsonl
    """
    Output(luchs.PhraseList, format, output).write(luchs.open_index(index).export())


@lists.command()
def rollback(index: options.IndexLocation = None) -> None:
    """Undo the last change.

    Example: luchs lists rollback --index my-index
    """
    with reporting(bars=False) as (tally, _):
        tally.note(f"The index is back at generation {luchs.open_index(index).rollback()}.")


@lists.command()
def remove(
    host: Annotated[str, option("--host", "The host whose lists go.")], index: options.IndexLocation = None
) -> None:
    """Remove a host's lists.

    Example: luchs lists remove --host spam.example --index my-index
    """
    with reporting(bars=False) as (tally, _):
        tally.count("lists removed", luchs.open_index(index).remove_host(host))
