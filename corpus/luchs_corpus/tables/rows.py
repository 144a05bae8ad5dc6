"""CSV, TSV and workbooks as people save them: the header, and the rows below it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import cast

from msgspec import structs

from luchs_corpus.errors import InputError
from luchs_corpus.files import SIZE_LIMIT, File, too_large
from luchs_corpus.tables.headers import Header, extent, find_header, folded
from luchs_corpus.tables.workbooks import Sheet, open_sheets

HEADER_SEARCH_LINES = 50
_DECLARED_DELIMITER = re.compile(r'"?sep=([,;\t|:])"?[,;\t ]*\n', re.IGNORECASE)

Row = tuple[int, list[str] | None]
"""A row's first line and its cells, or None where its quotes make no sense."""


Table = tuple[Header, Iterator[Row]]


def open_table(file: File, landmarks: Sequence[str] = (), sheet: str | None = None) -> Table:
    """The header and the rows below it. `landmarks`, which are names that the header may have, help to find it."""
    if not file.is_workbook:
        return _open_text(file, landmarks)
    rows = _from_workbook(file, landmarks, sheet)
    return cast(Header, next(rows)), cast(Iterator[Row], rows)


def all_tables(file: File) -> Iterator[Table]:
    """One for each sheet that is neither hidden nor empty."""
    if not file.is_workbook:
        yield _open_text(file, ())
        return
    with open_sheets(file) as sheets:
        for sheet, header in _sheet_headers(file, sheets, (), None):
            yield header, _sheet_rows(sheet, header)


def _open_text(file: File, landmarks: Sequence[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), SIZE_LIMIT))
    lines = file.lines()
    top = list(islice(lines, HEADER_SEARCH_LINES))
    delimiters = "\t,;|" if ".tsv" in file.path.name.lower() else ",;\t|"
    if top and (declared := _DECLARED_DELIMITER.fullmatch(top[0])):
        delimiters, top[0] = declared[1], "\n"
    header = find_header({delimiter: _sample(file, top, delimiter) for delimiter in delimiters}, landmarks)
    if not header:
        next(_rows(file, chain(top, lines), delimiters[0]), None)  # an open quote is the better explanation
        raise _empty(file)
    rows = _rows(file, islice(chain(top, lines), header.line - 1, None), header.delimiter, header.line)
    return header, islice(rows, 1, None)


def _from_workbook(file: File, landmarks: Sequence[str], name: str | None) -> Iterator[Header | Row]:
    """The header, then the rows: one generator, so that the workbook is closed when its reader is done."""
    with open_sheets(file) as sheets:
        tables = _sheet_headers(file, sheets, landmarks, name)
        marked = (each for mark in landmarks for each in tables if folded(mark) in map(folded, each[1].names))
        sheet, header = next(marked, tables[0])
        if len(tables) > 1:
            header.notes.append(f'{file}: only the sheet "{sheet.name}" was read. --sheet chooses another.')
        yield header
        yield from _sheet_rows(sheet, header)


def _sheet_headers(
    file: File, sheets: list[Sheet], landmarks: Sequence[str], name: str | None
) -> list[tuple[Sheet, Header]]:
    chosen = [sheet for sheet in sheets if (folded(sheet.name) == folded(name) if name else not sheet.is_hidden)]
    if name and not chosen:
        found = ", ".join(f'"{sheet.name}"' for sheet in sheets[:30])
        raise InputError(f'{file} has no sheet "{name}": it has {found}. Name one of them with --sheet.')
    tables = []
    for sheet in chosen:
        top = list(islice(sheet.rows(), HEADER_SEARCH_LINES))
        width = max((extent(cells) for _, cells in top), default=0)
        if header := find_header({"": [(number, _fitted(cells, width)) for number, cells in top]}, landmarks):
            header = structs.replace(header, sheet=sheet.name, names=list(map(str, header.names)))
            if header.width < width:
                header.notes.append(f"{file}: columns with no name in the header were not read.")
            if cell := sheet.uncalculated():
                header.notes.append(
                    f"{file}: formulas with no stored result, as in {cell}, were read as blank. "
                    "Open the file in a spreadsheet and save it."
                )
            tables.append((sheet, header))
    if not tables:
        raise _empty(file)
    return tables


def _sheet_rows(sheet: Sheet, header: Header) -> Iterator[Row]:
    return ((number, _fitted(cells, header.width)) for number, cells in sheet.rows() if number > header.line)


def _fitted(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _empty(file: File) -> InputError:
    return InputError(f"There is no table in {file}: it is empty. Give a header, and rows below it.")


def _rows(file: File, lines: Iterable[str], delimiter: str, first: int = 1) -> Iterator[Row]:
    """The rows that are not empty, with their cells stripped."""
    line = ""
    reader = csv.reader(((line := each) for each in lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = first + reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise too_large(f"A cell at {file.at(number)}, perhaps for a quote that is never closed,") from None
            if "end of data" in str(error) or first + reader.line_num > number + 1:
                raise InputError(
                    f"{file.at(number)} opens a quote that is not closed where a cell ends, or the file is cut short. "
                    'Close the quote, and write a quote inside a quoted cell as "".'
                ) from None
            if delimiter != "\t":
                yield number, None
                continue
            cells = line.split("\t")  # much TSV knows no quoting: "Yesterday" is a song
        if any(cells := [cell.strip() for cell in cells]):
            yield number, cells


def _sample(file: File, top: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    rows = []
    try:
        for number, cells in _rows(file, top, delimiter):
            if cells:
                rows.append((number, cells))
    except InputError:
        pass  # the wrong delimiter, or a quoted cell that goes on below the sample
    return rows
