"""The command that shows what Luchs reads."""

from typing import Annotated

from luchs.cli import options
from luchs.cli.options import option, read_options
from luchs.cli.terminal import reporting
from luchs.output import Format, Output
from luchs_corpus.errors import SettingError
from luchs_corpus.progress import counted
from luchs_corpus.records import Record


def read(
    inputs: options.Inputs,
    stats: Annotated[bool, option("--stats", "Count the records of each class instead.")] = False,
    sentences: options.Sentences = "10",
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = "id",
    title_column: options.TitleColumn = "title",
    class_column: options.ClassColumn = "class",
    ignore_columns: options.IgnoredColumns = None,
    jobs: options.Jobs = None,
    format: options.OutputFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Print the records that Luchs sees in its inputs.

    Example: luchs read dump.xml.bz2 --stats
    """
    from luchs import reading

    how = read_options(locals())
    if stats:
        results = Output(reading.ClassCount, format, output)
    else:
        results = Output(Record, format, output, brief=["id", "title", "class_", "text", "attributes"])
        if results.format in (Format.csv, Format.tsv):
            raise SettingError("Records differ in their attributes, so they have no columns. Use --format jsonl.")
    with reporting(bars=not results.on_terminal) as (tally, progress):
        records = counted(reading.read(inputs, reading=how, jobs=jobs, tally=tally), progress("Records", None))
        results.write(reading.count_classes(records) if stats else records)
