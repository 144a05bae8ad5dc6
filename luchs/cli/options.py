"""The options that several commands share. Each can also be set by a LUCHS_* variable."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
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
MinConfidence = Annotated[
    float | None, option("--min-confidence", "In place of each attribute's own threshold.", metavar="P")
]
FORMAT_HELP = "By default a table on a terminal, else JSON Lines."
OutputFormat = Annotated[Format | None, option("--format", FORMAT_HELP)]
OutputFile = Annotated[Path | None, option("--output", "Write to this file, whole or not at all.", metavar="FILE")]
Queued = Annotated[bool, option("--queue", "Run on the workers, and follow the job until it ends.")]
Detach = Annotated[bool, option("--detach", "Queue the job, print its id and return.")]
IdempotencyKey = Annotated[str | None, option("--idempotency-key", "Queue one job only for this key.", metavar="KEY")]
BrokerUrl = Annotated[str | None, option("--broker", "Redis, such as redis://localhost:6379/0.", metavar="URL")]
Heartbeat = Annotated[Path | None, option("--heartbeat", "A file to touch while all is well.", metavar="FILE")]
LogFormatOption = Annotated[LogFormat, option("--log-format", "Lines for people, or JSON Lines.")]
READING = ReadOptions()


def reads(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_read_options` in place of its parameter `reading`."""
    own, shared = signature(command), signature(_read_options).parameters

    @wraps(command)
    def with_reading(**given: Any) -> None:
        reading = _read_options(**{name: given.pop(name) for name in shared})
        command(reading=reading, **given)

    parameters = [
        parameter
        for name, each in own.parameters.items()
        for parameter in (shared.values() if name == "reading" else [each])
    ]
    vars(with_reading)["__signature__"] = own.replace(parameters=parameters)
    with_reading.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_reading


def _read_options(
    sentences: Annotated[
        str, option("--sentences", "How much of a Wikipedia article to read.", metavar="N|all")
    ] = "10",
    text_columns: Annotated[list[str] | None, option("--text-column", "A table's column of text; repeatable.")] = None,
    id_column: Annotated[str | None, option("--id-column", "A table's column of ids.")] = None,
    title_column: Annotated[str | None, option("--title-column", "A table's column of titles.")] = None,
    class_column: Annotated[str | None, option("--class-column", "A table's column of classes.")] = None,
    ignore_columns: Annotated[
        list[str] | None, option("--ignore-column", "A column that is no attribute; repeatable.")
    ] = None,
    documents: Annotated[
        str | None, option("--documents", "The rows' text, in files named after their ids.", metavar="DIR")
    ] = None,
    sheet: Annotated[str | None, option("--sheet", "A workbook's sheet; by default the first with text.")] = None,
    encoding: Annotated[str, option("--encoding", "Of tables and text files, such as windows-1252.")] = "utf-8",
) -> ReadOptions:
    given = dict(locals())
    if sentences.lower() != "all" and not (sentences.isdecimal() and int(sentences)):
        raise SettingError(f"--sentences cannot be '{sentences}'. Give a number from 1, or 'all'.")
    given["sentences"] = int(sentences) if sentences.isdecimal() else None
    return ReadOptions(**{name: value for name, value in given.items() if value is not None or name == "sentences"})
