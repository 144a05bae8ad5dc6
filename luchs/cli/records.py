"""The command that shows what Luchs reads."""

from typing import Annotated

from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.terminal import reporting
from luchs.output import Format, Output
from luchs_corpus.errors import SettingError
from luchs_corpus.progress import counted
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions


@options.reads
def read(
    inputs: options.Inputs,
    stats: Annotated[bool, option("--stats", "Count the records of each class instead.")] = False,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
    format: options.OutputFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Print the records that Luchs sees in its inputs.

    Example: luchs read dump.xml.bz2 --stats
    """
    from luchs.reading import ClassCount, count_classes, read

    if stats:
        results = Output(ClassCount, format, output)
    else:
        results = Output(Record, format, output, brief=["id", "title", "class_", "text", "attributes"])
        if results.format in (Format.csv, Format.tsv):
            raise SettingError("Records differ in their attributes, so they have no columns. Use --format jsonl.")
    with reporting(bars=not results.on_terminal) as (tally, progress):
        records = counted(read(inputs, reading=reading, jobs=jobs, tally=tally), progress("Records", None))
        results.write(count_classes(records) if stats else records)
