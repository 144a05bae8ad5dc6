"""What records' own text says of their blanks and their values."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import structs

from luchs.models import Model, as_model, check_confidence, over_shards
from luchs.reading import DEFAULT_READING, Inputs, as_inputs
from luchs_corpus.errors import SettingError
from luchs_corpus.files import File, find_files
from luchs_corpus.inputs import Sources
from luchs_corpus.parallel import parallel_map
from luchs_corpus.pieces import shard_sized
from luchs_corpus.progress import Progress, silent
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions
from luchs_corpus.streams import completed_shards
from luchs_corpus.tables.filling import check_filling, fill_table
from luchs_corpus.tables.records import attribute_columns, numbered_records
from luchs_corpus.tally import Tally
from luchs_trainer.auditing import Audit, Finding, Kind
from luchs_trainer.filling import Filling


def audit(
    inputs: Inputs,
    model: Model | str | Path,
    *,
    fill: str | Path | None = None,
    min_confidence: float | None = None,
    reading: ReadOptions = DEFAULT_READING,
    jobs: int | None = 1,
    tally: Tally | None = None,
    progress: Progress = silent,
) -> Iterator[Finding]:
    """The blanks that each record's text can fill, and the values that it contradicts.

    With `fill`, the input must be one table. It is written there with its blanks filled, before this returns.
    """
    check_confidence(min_confidence)
    model, tally = as_model(model), tally or Tally()
    work, reading = Audit(model.loaded, min_confidence), model.reading(structs.replace(reading, attributes=True))
    if fill:
        return iter(_fill(work, _one_table(inputs), Path(fill), reading, jobs, tally, progress))
    shards = completed_shards(Sources(as_inputs(inputs)), reading, tally, jobs)
    batches = over_shards(work, shards, jobs, tally, progress)
    return (found for batch in batches for of_record in batch for found in of_record if found.finding != Kind.confirmed)


def _one_table(inputs: Inputs) -> File:
    given = list(as_inputs(inputs))
    if len(given) != 1 or not isinstance(given[0], str | Path) or Path(given[0]).is_dir():
        raise SettingError("--fill gives one table back. Give one CSV, TSV or xlsx file as the input.")
    return next(iter(find_files(given[0])))


def _fill(
    work: Audit,
    table: File,
    destination: Path,
    reading: ReadOptions,
    jobs: int | None,
    tally: Tally,
    progress: Progress,
) -> list[Finding]:
    check_filling(table, destination)
    columns = attribute_columns(table, reading)
    filling, advance = Filling(columns), progress("Rows", None)
    findings: list[Finding] = []
    batches = shard_sized(numbered_records(table, reading, tally), lambda row: len(row[1].text))
    for rows, of_batch in parallel_map(partial(_audit_rows, work), batches, jobs):
        tally.add(of_batch)
        advance(len(rows))
        for row, of_record in rows.items():
            filling.add(row, of_record)
            findings += (found for found in of_record if found.finding != Kind.confirmed)
    fill_table(table, reading, destination, filling.cells(), filling.added_columns())
    tally.count("cells filled", filling.filled())
    if lacking := sorted({found.attribute for found in findings} - {*columns}):
        tally.note(f"The table has no column for {', '.join(lacking)}. To have one filled, add it with blank cells.")
    tally.note(f"The table is in {destination}.")
    return findings


def _audit_rows(work: Audit, rows: list[tuple[int, Record]]) -> tuple[dict[int, list[Finding]], Tally]:
    numbers, records = zip(*rows, strict=True)
    return dict(zip(numbers, work(records, tally := Tally()), strict=True)), tally
