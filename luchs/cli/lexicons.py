"""The commands for lists and lexicons."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer
from msgspec import Struct
from typer.core import TyperCommand

import luchs
from luchs.cli import options
from luchs.cli.options import Format, option, typer_app
from luchs.cli.output import Output
from luchs.cli.terminal import reporting
from luchs_corpus.errors import SettingError

lists = typer_app("Fill and manage the index of lists that lexicons are drawn from.")


@lists.command()
def add(
    sources: Annotated[list[str], typer.Argument(help="JSON Lines, text files, tables, dumps or folders.")],
    index: options.IndexLocation = None,
    jobs: options.Jobs = None,
) -> None:
    """Add lists to the index.

    Example: luchs lists add examples/lists.jsonl --index my-index
    """
    with reporting() as (tally, progress):
        opened = luchs.open_index(index)
        generation = opened.add(sources, jobs=jobs, tally=tally, progress=progress)
        tally.note(f"The index {opened.location} is at generation {generation}.")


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


class ExpandCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Let --tiers stand with or without its number, which typer cannot express."""
        following = [*args[1:], ""]
        args = [
            "--tiers=4" if this == "--tiers" and not after.isdecimal() else this
            for this, after in zip(args, following, strict=False)
        ]
        return super().parse_args(ctx, args)


class _TierRow(Struct):
    seeds: list[str]
    tier: int
    lists: int
    threshold: float | None
    phrase: str


def expand(
    seeds: Annotated[list[str] | None, typer.Argument(help="Examples of the phrases that you want.")] = None,
    batch: Annotated[str | None, option("--batch", "JSON Lines of queries; - is stdin.", metavar="FILE")] = None,
    tiers: Annotated[int, option("--tiers", "How many of the paper's tiers to give.", metavar="[N]")] = 4,
    index: options.IndexLocation = None,
    format: options.OutputFormat = None,
) -> None:
    """Expand seed phrases into lexicons.

    Example: luchs expand France Spain Italy --tiers --index my-index
    """
    from luchs_corpus.list_sources import Query, read_queries

    if bool(seeds) == bool(batch):
        raise SettingError("Give either seeds or --batch FILE.")
    opened = luchs.open_index(index)
    answers = (opened.tiers(query.seeds, tiers) for query in (read_queries(batch) if batch else [Query(seeds or [])]))
    output = Output(_TierRow, format, brief=["tier", "lists", "threshold", "phrase"])
    output.write(answers if output.format == Format.jsonl else (row for each in answers for row in _tier_rows(each)))


def _tier_rows(answer: "luchs.Tiers") -> Iterator[_TierRow]:
    """Each phrase once, with the first tier that holds it."""
    shown = 0
    for tier in answer.tiers:
        yield from (
            _TierRow(answer.seeds, tier.tier, tier.lists, tier.threshold, each) for each in tier.phrases[shown:]
        )
        shown = len(tier.phrases)
