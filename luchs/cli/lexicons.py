"""The command that expands seeds."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import chain
from typing import Annotated, Any

import typer
from msgspec import Struct
from typer.core import TyperCommand

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.terminal import reporting
from luchs.lexicon_output import RANKED, LexiconFormat, LexiconOutput
from luchs.output import Format
from luchs_corpus.batches import batched
from luchs_corpus.errors import SettingError
from luchs_corpus.tally import Tally
from luchs_indexer.queries import DEFAULT_TIERS, DEFAULT_TOP, Expansion, Query, TierQuery

QUERIES_AT_ONCE = 100

Seeds = Annotated[list[str] | None, typer.Argument(help="Examples of the phrases that you want.")]
SeedFile = Annotated[str | None, option("--seeds", "A file with a seed a line; - is stdin.", metavar="FILE")]
PhraseFormat = Annotated[LexiconFormat | None, option("--format", options.FORMAT_HELP)]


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
    seeds: Seeds = None,
    seed_file: SeedFile = None,
    batch: Annotated[str | None, option("--batch", "A file with a query a line; - is stdin.", metavar="FILE")] = None,
    top: Annotated[int, option("--top", "How many phrases to give.")] = DEFAULT_TOP,
    not_: Annotated[list[str] | None, option("--not", "A phrase of a kind that you don't want; repeatable.")] = None,
    ranking: Annotated[_Ranking, option("--ranking", "Ours, or the paper's cosines, summed.")] = _Ranking.default,
    evidence: Annotated[bool, option("--evidence", "Give the lists behind each phrase.")] = False,
    tiers: Annotated[int | None, option("--tiers", "Give the paper's tiers instead.", metavar="[N]")] = None,
    index: options.IndexLocation = None,
    format: PhraseFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Expand seed phrases into a lexicon.

    Example: luchs expand France Spain Italy --top 10 --index my-index
    """
    if bool(seeds or seed_file) == bool(batch):
        raise SettingError("Give either seeds or --batch FILE. Seeds can also come from --seeds FILE.")
    if tiers is not None and (not_ or evidence):
        raise SettingError("The paper's tiers take neither --not nor --evidence. Leave out --tiers to rank instead.")
    lexicons = luchs.open_index(index).lexicons()
    with reporting(bars=False) as (tally, _):
        seeds, asked = ([], ["seeds"]) if batch else (given_phrases(seeds, seed_file, "--seeds", tally), [])
        if tiers is None:
            results = LexiconOutput(_PhraseRow, format, output, [*asked, *RANKED, *["pages"] * evidence])
            answers = _answers(lexicons.expand, Query(seeds, top, not_ or [], ranking.value, evidence), batch, tally)
        else:
            results = LexiconOutput(_TierRow, format, output, [*asked, "tier", "lists", "threshold", "phrase"])
            answers = _answers(lexicons.tiers, TierQuery(seeds, tiers), batch, tally)
        rows: Callable[[Any], Iterator[Struct]] = _phrase_rows if tiers is None else _tier_rows
        if results.is_plain:  # A blank line parts one answer from the next.
            results.write_encoded(b"\n" * bool(n) + results.encode([*rows(each)]) for n, each in enumerate(answers))
        else:
            results.write(answers if results.format == Format.jsonl else chain.from_iterable(map(rows, answers)))


def given_phrases(phrases: list[str] | None, file: str | None, file_option: str, tally: Tally) -> list[str]:
    if not (phrases or file):
        raise SettingError(f"Give one or more phrases, or {file_option} FILE.")
    if not file:
        return phrases or []
    from luchs_indexer.phrase_files import read_phrases

    return [*(phrases or ()), *read_phrases(file, tally)]


def note_support(answer: "Expansion | luchs.Tiers | luchs.SavedLexicon", tally: Tally) -> None:
    if answer.unknown:
        tally.skip("a seed that no list holds", *answer.unknown, number=len(answer.unknown))
    if getattr(answer, "weak", False):
        tally.count("weak answers")
        tally.note("A weak answer is likely to be junk: the lists barely support its seeds as a set.")


def _answers(ask: Callable[[list[Any]], list[Any]], query: Any, batch: str | None, tally: Tally) -> Iterator[Any]:
    queries: Iterable[Any] = [query]
    if batch:
        from luchs_indexer.query_files import read_queries

        queries = read_queries(batch, query, tally)
    for block in batched(queries, QUERIES_AT_ONCE):
        for answer in ask(block):
            note_support(answer, tally)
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
