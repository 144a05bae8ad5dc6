"""Filling a workbook by editing one sheet's XML. Saving with openpyxl would lose formulas' results, and drawings."""

import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from luchs_corpus.files import File
from luchs_corpus.tables.cells import cell_text
from luchs_corpus.tables.headers import Header
from luchs_corpus.tables.workbooks import Sheet, open_sheets, shows_per_cent

LONGEST_TEXT = 32_767
"""Excel calls a file with a longer one damaged."""
_PER_CENT = re.compile(r"(-?\d+(?:\.\d+)?) ?%?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Changes = Mapping[int, Mapping[int, str | float]]
"""By row from 1, and by column from 0."""
Styles = dict[tuple[int, int], int]


def fill_workbook(file: File, header: Header, changes: Changes, stream: BinaryIO) -> None:
    with open_sheets(file) as sheets:
        [table] = (sheet for sheet in sheets if sheet.name == header.sheet)
        part, (changes, styles) = table.part, _for_blanks(table, header, changes)
    with file.open() as packed, ZipFile(packed) as source, ZipFile(stream, "w", ZIP_DEFLATED) as target:
        for member in source.infolist():
            with source.open(member) as old, target.open(member.filename, "w") as new:
                if member.filename == part:
                    sheet = etree.parse(old, etree.XMLParser(resolve_entities=False))
                    _fill_sheet(sheet.getroot(), header, changes, styles)
                    sheet.write(new, encoding="UTF-8", xml_declaration=True, standalone=True)
                else:
                    shutil.copyfileobj(old, new)


def _for_blanks(sheet: Sheet, header: Header, changes: Changes) -> tuple[Changes, Styles]:
    """The changes to blank cells and new columns, as their columns store dates and percentages."""
    kept = {number: dict(of_row) for number, of_row in changes.items()}
    own: dict[tuple[int, int], Any] = {}
    examples: dict[int, Any] = {}
    for number, row in sheet.cells():
        for index, cell in enumerate(row[: header.width] if number > header.line else ()):
            is_formatted = cell.number_format and (is_date_format(cell.number_format) or shows_per_cent(cell))
            if cell.value is not None and str(cell.value).strip():
                kept.get(number, {}).pop(index, None)
                if is_formatted and not isinstance(cell.value, str):
                    examples.setdefault(index, cell)
            elif is_formatted and number in kept:
                own[number, index] = cell
    styles = {}
    for number, of_row in kept.items():
        for index, value in of_row.items():
            like = own.get((number, index)) or examples.get(index)
            if like and (stored := _stored(value, like)) is not None:
                of_row[index], styles[number, index] = stored, like._style_id
    return kept, styles


def _stored(value: str | float, like: Any) -> float | None:
    """A cell that shows 45% holds 0.45, and one that shows a date holds a count of days."""
    with suppress(ValueError):
        if shows_per_cent(like):
            return float(found[1]) / 100 if (found := _PER_CENT.fullmatch(str(value))) else None
        days = (datetime.strptime(str(value), "%Y-%m-%d") - like.parent.parent.epoch).days
        return float(days) if days > 60 else None  # Excel has none before 1900, and miscounts that year's first 60
    return None


def _fill_sheet(sheet: Any, header: Header, changes: Changes, styles: Styles) -> None:
    rows, number = {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
    # Remarks to the right of the table keep their place, and the new columns go beyond them.
    used = (index for row in rows.values() for index, cell in _cells(row).items() if _is_filled(cell))
    shift = max(max(used, default=0) + 1 - header.width, 0)
    heading = _cells(rows[header.line])[header.width - 1].get("s")
    for number, of_row in changes.items():
        for index, value in of_row.items():
            cell = _cell(rows[number], number, index + shift * (index >= header.width))
            if cell.find("{*}f") is None:
                _set(cell, value)
                if style := heading if number == header.line else styles.get((number, index)):
                    cell.set("s", str(style))
    for stale in sheet.findall("{*}dimension"):
        sheet.remove(stale)


def _cells(row: Any) -> dict[int, Any]:
    cells, column = {}, 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        cells[column - 1] = cell
    return cells


def _cell(row: Any, number: int, index: int) -> Any:
    cells = _cells(row)
    if index not in cells:
        cells[index] = etree.Element(_tag(row, "c"))
        row.insert(sorted(cells).index(index), cells[index])
        row.attrib.pop("spans", None)
        for each, cell in cells.items():
            cell.set("r", f"{get_column_letter(each + 1)}{number}")
    return cells[index]


def _is_filled(cell: Any) -> bool:
    return cell.find("{*}f") is not None or bool("".join(cell.itertext()).strip())


def _set(cell: Any, value: str | float) -> None:
    """Text is stored as text, which no spreadsheet runs as a formula."""
    del cell[:]
    if isinstance(value, str):
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, _tag(cell, "is")), _tag(cell, "t"))
        text.text = _NOT_XML.sub(" ", value)[:LONGEST_TEXT]
    else:
        cell.set("t", "n")
        etree.SubElement(cell, _tag(cell, "v")).text = str(cell_text(value))


def _tag(neighbour: Any, name: str) -> str:
    return f"{{{etree.QName(neighbour).namespace}}}{name}"
