"""The commands that apply a model."""

from pathlib import Path
from typing import Annotated, Any

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.queueing import as_files, is_queued, print_file, run_queued
from luchs.cli.terminal import reporting
from luchs.output import Format, Output, RowsByRecord, read_rows
from luchs_corpus.shards import ReadOptions

_FACT_FORMATS = "|".join([*Format, "html"])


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
    _apply(loaded, loaded.classifying, Output(luchs.Classification, format, output), locals())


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


def _apply(model: "luchs.Model", work: RowsByRecord, results: Output, given: dict[str, Any]) -> None:
    from luchs.models import documents

    inputs = documents(given["inputs"] or None, given["text"])
    with reporting(bars=not results.on_terminal) as (tally, progress):
        encoded = results.encoding(work)
        results.write_encoded(model.apply(encoded, inputs, given["reading"], given["jobs"], tally, progress))
