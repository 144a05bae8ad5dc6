"""Giving a table back with blanks filled and columns added, and all else as it was, byte for byte."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import BinaryIO

from msgspec import structs

from luchs_corpus.atomic import replacing
from luchs_corpus.errors import InputError, SettingError
from luchs_corpus.files import COMPRESSIONS, File, Kind, ending
from luchs_corpus.pieces import shard_sized
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tables.cells import cell_text, defused
from luchs_corpus.tables.habits import Habit
from luchs_corpus.tables.headers import Header, folded
from luchs_corpus.tables.layouts import Spellings
from luchs_corpus.tables.records import aligned, open_records
from luchs_corpus.tables.rows import Row

Cell = str | float


def check_filling(file: File, destination: Path) -> None:
    """What can be refused before any work."""
    if file.kind is not Kind.TABLE or not file.path.is_file():
        raise SettingError(f"{file} is not a table, so it has no cells to fill. Give a CSV, TSV or xlsx file.")
    if ending(destination) != ending(file.path):
        raise SettingError(f"The table is given back in its own format. Name a file that ends in {ending(file.path)}.")
    if not destination.parent.is_dir() or (destination.exists() and not destination.is_file()):
        raise SettingError(f"The table cannot go to {destination}. Name a file in a folder that exists.")


def fill_table(
    file: File, options: ReadOptions, destination: Path, cells: Mapping[int, Mapping[str, Cell]], added: Sequence[str]
) -> None:
    """Put `cells[row][column]` where the table is blank, with the `added` columns after its own."""
    check_filling(file, destination)
    file = structs.replace(file, encoding=options.encoding)
    header, layout, rows = open_records(file, options, Spellings(options))
    for name in added:
        if folded(name) in map(folded, header.names):
            raise InputError(f'{file} already has a column "{name}". Rename or remove it, to make room for a new one.')
    for run in shard_sized(rows, lambda row: sum(map(len, row[1] or ()))):
        layout = layout.after(aligned(header, run))
    habits = {layout.attributes[name]: habit for name, habit in layout.habits.items()}
    columns = {folded(name): index for index, name in enumerate([*header.names[: header.width], *added])}
    changes = {row: {columns[folded(name)]: cell for name, cell in named.items()} for row, named in cells.items()}
    changes[header.line] = dict(enumerate(added, header.width))

    compress = COMPRESSIONS.get(destination.suffix.lower())
    with replacing(destination.resolve()) as aside, compress(aside, "wb") if compress else nullcontext(aside) as stream:
        if file.is_workbook:
            from luchs_corpus.tables.workbook_filling import fill_workbook

            fill_workbook(file, header, changes, stream)
        else:
            written = {
                row: {index: _written(cell, index, header, habits) for index, cell in of_row.items()}
                for row, of_row in changes.items()
            }
            _fill_text(file, header, open_records(file, options, Spellings(options))[2], written, len(added), stream)


def _written(cell: Cell, index: int, header: Header, habits: dict[int, Habit]) -> str:
    """As the column would write it, or else the table. Spreadsheets save with semicolons where 1,5 is a number."""
    habit = habits.get(index, Habit())
    if isinstance(cell, str):
        text = defused(habit.write(cell))
    else:
        marks = (habit.marks or {mark for each in habits.values() for mark in each.marks}) - {"?"}
        has_comma = marks == {","} or (not marks and header.delimiter == ";")
        text = cell_text(cell).replace(".", "," if has_comma else ".")
    # Any delimiter is quoted, since a spreadsheet may split at another than the table's, and find a formula there.
    needs_quotes = re.search('[,;\t|"\r\n]', text) if isinstance(cell, str) else header.delimiter in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes or header.delimiter in text else text


def _fill_text(
    file: File, header: Header, rows: Iterator[Row], changes: dict[int, dict[int, str]], added: int, stream: BinaryIO
) -> None:
    with file.text(newline="") as lines:
        stream.write("".join(islice(lines, header.line - 1)).encode(lines.encoding))
        for (number, cells), (following, _) in pairwise(chain([(header.line, header.names)], rows, [(0, None)])):
            text = "".join(islice(lines, following - number if following else None))
            if cells:
                raw, rest = _raw_cells(text, header.delimiter, len(cells))
                # A row that does not line up gets its new cells too, or it might come to line up by chance.
                place = header.width if header.fits(cells) else len(raw)
                raw[place:place] = [""] * added
                for index, cell in changes.get(number, {}).items() if header.fits(cells) else ():
                    if index >= header.width or not cells[index]:
                        raw[index] = cell
                text = header.delimiter.join(raw) + rest
            try:
                stream.write(text.encode(lines.encoding))
            except UnicodeEncodeError as error:
                raise InputError(
                    f"{file.at(number)} would get {text[error.start]!r}, which {lines.encoding} cannot hold. "
                    'Save the table as UTF-8 (in Excel, as "CSV UTF-8").'
                ) from None


def _raw_cells(text: str, delimiter: str, count: int) -> tuple[list[str], str]:
    """A row's cells with their quotes and spaces, and what follows: its line end, and any empty rows."""
    mark, bare = re.escape(delimiter), rf"[^{re.escape(delimiter)}\r\n]*"
    quoted = rf'\ufeff? *"(?:[^"]++|"")*+"(?![^{mark}\r\n])|{bare}'
    row = re.match(mark.join([f"({quoted})"] * count) + r"(?![^\r\n])", text)
    row = row or re.match(mark.join([f"({bare})"] * count), text)  # TSV that knows no quoting
    assert row
    return list(row.groups()), text[row.end() :]
