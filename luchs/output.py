"""Results as JSON Lines, CSV, TSV or a table for a terminal."""

import csv
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, structs

from luchs_corpus.atomic import replacing
from luchs_corpus.batches import batched
from luchs_corpus.errors import SettingError
from luchs_corpus.records import Record
from luchs_corpus.tables.cells import defused
from luchs_corpus.tally import Tally

Row = TypeVar("Row", bound=Struct)

ROWS_IN_A_TABLE = 1000
LINES_AT_ONCE = 100
"""Few, since a row may be a whole record."""
LONGEST_TABLE_CELL = 300
BRIEF_FACT = ["class_", "attribute", "value", "unit", "confidence"]
# Text under such a name would pass for a damaged file.
_NOT_WRITTEN = {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz", ".bz2", ".xz", ".zip"}
_encode_lines = msgspec.json.Encoder().encode_lines
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

RowsByRecord = Callable[[list[Record], Tally], Sequence[Sequence[Struct]]]


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    tsv = "tsv"


class Output:
    """Rows of one type. `encode` can run in a worker, which leaves the parent only the writing."""

    def __init__(
        self, kind: type[Struct], format: Format | None, file: Path | None = None, brief: Sequence[str] = ()
    ) -> None:
        """`brief` names the fields that a terminal's table shows, if not all."""
        if file and not file.parent.is_dir():
            raise SettingError(f"There is no folder {file.parent} for the output. Make it, or choose another place.")
        if file and file.suffix.lower() in _NOT_WRITTEN:
            raise SettingError(f"Results cannot be written as {file.suffix}. Name a file that ends in .csv or .jsonl.")
        self.file = file
        self.on_terminal = not file and sys.stdout.isatty()
        by_name = Format.__members__.get(file.suffix[1:].lower()) if file else None
        self.format = format or by_name or (Format.table if self.on_terminal else Format.jsonl)
        names = {field.name: field.encode_name for field in structs.fields(kind)}
        self.columns = {name: names[name] for name in (brief if brief and self.format == Format.table else names)}

    @property
    def suffix(self) -> str:
        return self.format

    @property
    def has_header(self) -> bool:
        return self.format in (Format.csv, Format.tsv)

    def encode(self, rows: Sequence[Struct]) -> bytes:
        if self.format == Format.jsonl:
            return _encode_lines(rows)
        cells = [[getattr(row, name) for name in self.columns] for row in rows]
        return self._table(cells) if self.format == Format.table else separated(cells, self.format)

    def encode_by_record(self, records: Sequence[Record], rows: Sequence[Sequence[Struct]]) -> bytes:
        return self.encode([row for of_record in rows for row in of_record])

    def encoding(self, work: RowsByRecord) -> Callable[[list[Record], Tally], bytes]:
        return partial(_encoded, work, self)

    def write(self, rows: Iterable[Struct]) -> None:
        size = ROWS_IN_A_TABLE if self.format == Format.table else LINES_AT_ONCE
        self.write_encoded(map(self.encode, batched(rows, size)))

    def write_encoded(self, chunks: Iterable[bytes]) -> None:
        with self._open() as stream:
            if self.has_header:
                stream.write(separated([self.columns.values()], self.format))
            for chunk in chunks:
                stream.write(chunk)
                stream.flush()

    def _open(self) -> Any:
        if not self.file:
            return nullcontext(sys.stdout.buffer)
        # A device or a pipe must be written to, not replaced.
        is_special = self.file.exists() and not self.file.is_file()
        return self.file.open("wb") if is_special else replacing(Path(os.path.realpath(self.file)))

    def _table(self, rows: list[list[Any]]) -> bytes:
        from rich import box
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        if not rows:
            return b""
        table = Table(*(Column(name, overflow="fold") for name in self.columns.values()), box=box.SIMPLE_HEAD)
        for row in rows:
            table.add_row(*(Text(_table_cell(cell)) for cell in row))
        console = Console(force_terminal=self.on_terminal, width=None if self.on_terminal else 160)
        with console.capture() as capture:
            console.print(table)
        return capture.get().encode()


def separated(rows: Iterable[Iterable[object]], format: Format) -> bytes:
    text = io.StringIO()
    csv.writer(text, "excel-tab" if format == Format.tsv else "excel").writerows(
        map(_spreadsheet_cell, row) for row in rows
    )
    return text.getvalue().encode()


def read_rows(file: Path, kind: type[Row]) -> Iterator[Row]:
    """What was written as JSON Lines."""
    with file.open("rb") as lines:
        try:
            yield from map(msgspec.json.Decoder(kind).decode, lines)
        except msgspec.DecodeError:
            raise SettingError(f"{file} does not hold {kind.__name__.lower()}s as JSON Lines.") from None


def printable(text: str) -> str:
    """Without the characters that would command a terminal."""
    return _CONTROL.sub(" ", text)


def _encoded(work: RowsByRecord, output: Output, records: list[Record], tally: Tally) -> bytes:
    return output.encode_by_record(records, work(records, tally))


def _spreadsheet_cell(cell: object) -> object:
    if isinstance(cell, str):
        return defused(cell)
    return cell if isinstance(cell, int | float | None) else msgspec.json.encode(cell).decode()


def _table_cell(cell: object) -> str:
    if isinstance(cell, dict):
        cell = [f"{name}: {_table_cell(value)}" for name, value in cell.items()]
    if isinstance(cell, list):
        cell = " · ".join(map(str, cell[:LONGEST_TABLE_CELL]))
    text = printable("" if cell is None else str(cell))
    return text if len(text) <= LONGEST_TABLE_CELL else f"{text[:LONGEST_TABLE_CELL]}…"
