"""The command that shows what a model learnt."""

from typing import Annotated

import typer
from msgspec import Struct

import luchs
from luchs.cli import options
from luchs.output import Format, Output


class _LexiconRow(Struct):
    lexicon: str
    tier: int
    adds: int
    phrases: list[str]


def inspect(
    model: options.ModelFolder,
    class_: Annotated[str | None, typer.Argument(metavar="[CLASS]")] = None,
    attribute: Annotated[str | None, typer.Argument(metavar="[ATTRIBUTE]")] = None,
    format: options.OutputFormat = None,
) -> None:
    """Show what a model learnt, what it skipped, and why.

    Example: luchs inspect --model my-model mountain elevation
    """
    from luchs_extractor.reports import AttributeSummary, ClassSummary, MatchedSentence, WeightedFeature

    loaded = luchs.load(model)
    if class_ is None:
        return Output(ClassSummary, format).write(loaded.classes())
    if attribute is None:
        return Output(AttributeSummary, format).write(loaded.attributes(class_))
    report = loaded.inspect(class_, attribute)
    if (whole := Output(type(report), format)).format != Format.table:
        return whole.write([report])
    Output(AttributeSummary, format).write([report])
    Output(MatchedSentence, format, brief=["id", "text", "sentence"]).write(report.sentences)
    Output(_LexiconRow, format).write(
        _LexiconRow(lexicon.name, tier, len(phrases), phrases)
        for lexicon in report.lexicons
        for tier, phrases in enumerate(lexicon.tiers)
    )
    return Output(WeightedFeature, format).write(report.features)
