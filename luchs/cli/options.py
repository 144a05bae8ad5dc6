"""The options that several commands share. Each can also be set by a LUCHS_* variable."""

from pathlib import Path
from typing import Annotated, Any

import typer

from luchs.logs import LogFormat
from luchs.output import Format
from luchs_corpus.errors import SettingError
from luchs_corpus.shards import ReadOptions


def typer_app(help: str) -> typer.Typer:
    # Plain help, since importing rich would double the time that it takes.
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


def option(name: str, help: str, **more: Any) -> Any:
    variable = "LUCHS_" + name.split("/")[0].lstrip("-").upper().replace("-", "_")
    return typer.Option(name, help=help, envvar=variable, **more)


_INPUTS = typer.Argument(metavar="INPUT...", help="Dumps, tables, JSON Lines, text files or folders; - is stdin.")
Inputs = Annotated[list[str], _INPUTS]
OptionalInputs = Annotated[list[str] | None, _INPUTS]
Text = Annotated[str | None, option("--text", "One document, in place of INPUT.")]
ModelFolder = Annotated[Path, option("--model", "The model's folder.", metavar="DIR")]
IndexLocation = Annotated[str | None, option("--index", "The index; by default `index` under LUCHS_HOME.", metavar="I")]
Recipe = Annotated[str, option("--recipe", "Our best, or the paper as written.", metavar="default|paper")]
Jobs = Annotated[int | None, option("--jobs", "How many processes; by default one for each core.", min=1)]
OutputFormat = Annotated[Format | None, option("--format", "By default a table on a terminal, else JSON Lines.")]
OutputFile = Annotated[Path | None, option("--output", "Write to this file, whole or not at all.", metavar="FILE")]
Queued = Annotated[bool, option("--queue", "Run on the workers, and follow the job until it ends.")]
Detach = Annotated[bool, option("--detach", "Queue the job, print its id and return.")]
IdempotencyKey = Annotated[str | None, option("--idempotency-key", "Queue one job only for this key.", metavar="KEY")]
BrokerUrl = Annotated[str | None, option("--broker", "Redis, such as redis://localhost:6379/0.", metavar="URL")]
Heartbeat = Annotated[Path | None, option("--heartbeat", "A file to touch while all is well.", metavar="FILE")]
LogFormatOption = Annotated[LogFormat, option("--log-format", "Lines for people, or JSON Lines.")]
Sentences = Annotated[str, option("--sentences", "How much of a Wikipedia article to read.", metavar="N|all")]
TextColumn = Annotated[str, option("--text-column", "A table's column of text.")]
IdColumn = Annotated[str, option("--id-column", "A table's column of ids.")]
TitleColumn = Annotated[str, option("--title-column", "A table's column of titles.")]
ClassColumn = Annotated[str, option("--class-column", "A table's column of classes.")]
IgnoredColumns = Annotated[list[str] | None, option("--ignore-column", "A column that is no attribute; repeatable.")]


def read_options(given: dict[str, Any]) -> ReadOptions:
    """From a command's parameters, which are named after the fields."""
    sentences = given["sentences"].lower()
    if sentences != "all" and not (sentences.isdecimal() and int(sentences)):
        raise SettingError(f"--sentences cannot be '{sentences}'. Give a number from 1, or 'all'.")
    return ReadOptions(
        sentences=None if sentences == "all" else int(sentences),
        ignore_columns=tuple(given.get("ignore_columns") or ()),
        **{name: value for name, value in given.items() if name.endswith("_column")},
    )
