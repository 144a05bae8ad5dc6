"""The commands that train a model."""

import os
from typing import Annotated

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.queueing import as_files, is_queued, run_queued
from luchs.cli.terminal import reporting
from luchs.output import BRIEF_FACT, Output
from luchs_corpus.errors import SettingError
from luchs_corpus.shards import ReadOptions
from luchs_trainer.settings import MAX_RECORDS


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
    max_records: Annotated[int, option("--max-records", "The most records of a class to learn from.")] = MAX_RECORDS,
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
    chosen["lexicon_files"] = _files_by_attribute(lexicon_files or [])
    if is_queued(given):
        files = as_files(inputs, reading, given)
        return run_queued(luchs.TrainRequest(inputs=files, model=str(model), reading=reading, **chosen), given)
    with reporting() as (tally, progress):
        luchs.train(inputs, model, reading=reading, jobs=jobs, tally=tally, progress=progress, **chosen)
        return tally.note(f"The model is in {model}; `luchs inspect` shows what it learnt.")


def _files_by_attribute(pairs: list[str]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for pair in pairs:
        attribute, _, file = pair.partition("=")
        if not (attribute and file):
            raise SettingError(f"--lexicon cannot be '{pair}'. Give ATTRIBUTE=FILE, such as country=countries.txt.")
        # A shell leaves a ~ alone after the sign.
        files.setdefault(attribute, []).append(os.path.expanduser(file))  # noqa: PTH111  (never raises)
    return files
