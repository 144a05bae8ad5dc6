"""The command that expands seeds."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated, Any

import typer
from msgspec import Struct
from typer.core import TyperCommand

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.terminal import reporting
from luchs.output import Format, Output
from luchs_corpus.errors import SettingError
from luchs_corpus.tally import Tally
from luchs_indexer.queries import DEFAULT_TIERS, DEFAULT_TOP, Expansion, Query, TierQuery

QUERIES_AT_ONCE = 100


class _Ranking(StrEnum):
    default = "default"
    paper = "paper"


class ExpandCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Let --tiers stand with or without its number, which typer cannot express."""
        following = [*args[1:], ""]
        args = [
            f"--tiers={DEFAULT_TIERS}" if this == "--tiers" and not after.isdecimal() else this
            for this, after in zip(args, following, strict=False)
        ]
        return super().parse_args(ctx, args)


class _TierRow(Struct):
    seeds: list[str]
    tier: int
    lists: int
    threshold: float | None
    phrase: str


class _PhraseRow(Struct):
    seeds: list[str]
    phrase: str
    score: float
    tier: int | None
    pages: list[str]


def expand(
    seeds: Annotated[list[str] | None, typer.Argument(help="Examples of the phrases that you want.")] = None,
    batch: Annotated[str | None, option("--batch", "JSON Lines of queries; - is stdin.", metavar="FILE")] = None,
    top: Annotated[int, option("--top", "How many phrases to give.")] = DEFAULT_TOP,
    not_: Annotated[list[str] | None, option("--not", "A phrase of a kind that you don't want; repeatable.")] = None,
    ranking: Annotated[_Ranking, option("--ranking", "Ours, or the paper's cosines, summed.")] = _Ranking.default,
    evidence: Annotated[bool, option("--evidence", "Give the lists behind each phrase.")] = False,
    tiers: Annotated[int | None, option("--tiers", "Give the paper's tiers instead.", metavar="[N]")] = None,
    index: options.IndexLocation = None,
    format: options.OutputFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Expand seed phrases into a lexicon.

    Example: luchs expand France Spain Italy --top 10 --index my-index
    """
    if bool(seeds) == bool(batch):
        raise SettingError("Give either seeds or --batch FILE.")
    if tiers is not None and (not_ or evidence):
        raise SettingError("The paper's tiers take neither --not nor --evidence. Leave out --tiers to rank instead.")
    lexicons = luchs.open_index(index).lexicons()
    answers: Iterator[Any]
    if tiers is None:
        results = Output(_PhraseRow, format, output, ["phrase", "score", "tier", *["pages"] * evidence])
        answers = _answers(lexicons.expand, Query(seeds or [], top, not_ or [], ranking.value, evidence), batch)
    else:
        results = Output(_TierRow, format, output, ["tier", "lists", "threshold", "phrase"])
        answers = _answers(lexicons.tiers, TierQuery(seeds or [], tiers), batch)
    with reporting(bars=False) as (tally, _):
        answers, rows = _noted(answers, tally), _phrase_rows if tiers is None else _tier_rows
        results.write(answers if results.format == Format.jsonl else chain.from_iterable(map(rows, answers)))


def _answers(answer: Callable[[list[Any]], list[Any]], query: Any, batch: str | None) -> Iterator[Any]:
    from luchs_indexer.query_files import read_queries

    queries = read_queries(batch, query) if batch else iter([query])
    while block := list(islice(queries, QUERIES_AT_ONCE)):
        yield from answer(block)


def _noted(answers: Iterator[Any], tally: Tally) -> Iterator[Any]:
    for answer in answers:
        if answer.unknown:
            tally.skip("a seed that no list holds", *answer.unknown, number=len(answer.unknown))
        if isinstance(answer, Expansion) and answer.weak:
            tally.count("weak answers")
            tally.note("A weak answer is likely to be junk: the lists barely support its seeds as a set.")
        yield answer


def _phrase_rows(answer: Expansion) -> Iterator[_PhraseRow]:
    for each in answer.phrases:
        yield _PhraseRow(answer.seeds, each.phrase, each.score, each.tier, [shown.url for shown in each.lists or ()])


def _tier_rows(answer: "luchs.Tiers") -> Iterator[_TierRow]:
    """Each phrase once, with the first tier that holds it."""
    shown = 0
    for tier in answer.tiers:
        yield from (
            _TierRow(answer.seeds, tier.tier, tier.lists, tier.threshold, each) for each in tier.phrases[shown:]
        )
        shown = len(tier.phrases)
