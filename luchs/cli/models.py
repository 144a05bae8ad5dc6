"""The commands that train, apply and inspect models."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec import Struct

import luchs
from luchs.cli import options
from luchs.cli.lexicons import files_by_attribute
from luchs.cli.options import option
from luchs.cli.queueing import as_files, is_queued, print_file, run_queued
from luchs.cli.terminal import reporting
from luchs.output import BRIEF_FACT, Format, Output, read_rows
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally

_FACT_FORMATS = "|".join([*Format, "html"])
_Work = Callable[[list[Record], Tally], Sequence[Struct]]


def demo(format: options.OutputFormat = None) -> None:
    """Train on a small sample, and extract from text outside it.

    Example: luchs demo
    """
    from luchs.demo import demo

    with reporting(bars=False) as (summary, _):
        with reporting() as (_, progress):
            facts = demo(summary, progress)
        Output(luchs.Fact, format, brief=["title", *BRIEF_FACT]).write(facts)


@options.reads
def train(
    inputs: options.Inputs,
    model: options.ModelFolder,
    index: options.IndexLocation = None,
    recipe: options.Recipe = "default",
    parser: Annotated[str | None, option("--parser", "Add dependency features.", metavar="spacy|stanza")] = None,
    classes: Annotated[list[str] | None, option("--class", "Learn only this class; repeatable.")] = None,
    attributes: Annotated[list[str] | None, option("--attribute", "Learn only this attribute; repeatable.")] = None,
    max_records: Annotated[int, option("--max-records", "The most records of one class to learn from.")] = 2000,
    holdout: Annotated[float, option("--holdout", "The share of records to set aside for `evaluate`.")] = 0.0,
    group_by: Annotated[str | None, option("--group-by", "Keep records that agree in this column together.")] = None,
    lexicons: Annotated[bool, option("--lexicons/--no-lexicons", "Give text attributes lexicons.")] = True,
    lexicon_files: Annotated[
        list[str] | None, option("--lexicon", "Your phrases for an attribute; repeatable.", metavar="ATTRIBUTE=FILE")
    ] = None,
    gaussians: Annotated[bool, option("--gaussians/--no-gaussians", "Give numeric attributes Gaussians.")] = True,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
    queue: options.Queued = False,
    detach: options.Detach = False,
    key: options.IdempotencyKey = None,
    broker: options.BrokerUrl = None,
) -> None:
    """Learn extractors and a classifier from records.

    A run that was killed resumes when it is run again.

    Example: luchs train examples/records.jsonl --model my-model
    """
    given = dict(locals())
    chosen = {name: given[name] for name in ("index", "recipe", "max_records", "holdout", "group_by", "lexicons")}
    chosen |= {"parser": parser, "gaussians": gaussians, "classes": classes or (), "attributes": attributes or ()}
    chosen["lexicon_files"] = files_by_attribute(lexicon_files or [])
    if is_queued(given):
        files = as_files(inputs, reading, given)
        return run_queued(luchs.TrainRequest(inputs=files, model=str(model), reading=reading, **chosen), given)
    with reporting() as (tally, progress):
        luchs.train(inputs, model, reading=reading, jobs=jobs, tally=tally, progress=progress, **chosen)
        return tally.note(f"The model is in {model}; `luchs inspect` shows what it learnt.")


@options.reads
def classify(
    model: options.ModelFolder,
    inputs: options.OptionalInputs = None,
    text: options.Text = None,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
    format: options.OutputFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Say which class each document is of, if any.

    Example: luchs classify examples/unseen.jsonl --model my-model
    """
    loaded = luchs.load(model)
    _apply(loaded, loaded.classifying(), Output(luchs.Classification, format, output), locals())


@options.reads
def extract(
    model: options.ModelFolder,
    inputs: options.OptionalInputs = None,
    text: options.Text = None,
    assume_class: Annotated[str | None, option("--assume-class", "Take every document to be of this class.")] = None,
    min_confidence: options.MinConfidence = None,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
    format: Annotated[str | None, option("--format", options.FORMAT_HELP, metavar=_FACT_FORMATS)] = None,
    wide: Annotated[bool, option("--wide", "One row for each document, and not for each fact.")] = False,
    output: options.OutputFile = None,
    queue: options.Queued = False,
    detach: options.Detach = False,
    key: options.IdempotencyKey = None,
    broker: options.BrokerUrl = None,
) -> None:
    """Extract facts from documents.

    Example: luchs extract examples/unseen.jsonl --model my-model
    """
    given, loaded = dict(locals()), luchs.load(model)
    from luchs.fact_output import facts_output

    results = facts_output(loaded, format, output, wide, assume_class)
    if is_queued(given):
        return _extract_on_workers(results, given)
    return _apply(loaded, loaded.extracting(assume_class, min_confidence), results, given)


def _extract_on_workers(results: Output, given: dict[str, Any]) -> None:
    from luchs.models import documents

    reading, is_table = given["reading"], results.format == Format.table and not (results.file or given["wide"])
    request = luchs.ExtractRequest(
        inputs=as_files(list(documents(given["inputs"] or None, given["text"])), reading, given),
        model=str(given["model"]),
        assume_class=given["assume_class"],
        min_confidence=given["min_confidence"],
        reading=reading,
        output=str(results.file) if results.file else None,
        format=Format.jsonl if is_table else results.suffix,
        wide=given["wide"],
    )

    def show(facts: Path) -> None:
        results.write(read_rows(facts, luchs.Fact)) if is_table else print_file(facts)

    run_queued(request, given, None if results.file else show)


def _apply(model: "luchs.Model", work: _Work, results: Output, given: dict[str, Any]) -> None:
    from luchs.models import documents

    inputs = documents(given["inputs"] or None, given["text"])
    with reporting(bars=not results.on_terminal) as (tally, progress):
        encoded = results.encoding(work)
        results.write_encoded(model.apply(encoded, inputs, given["reading"], given["jobs"], tally, progress))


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
