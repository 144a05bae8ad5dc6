"""Filling a workbook by editing one sheet's XML. Saving with openpyxl would lose formulas' results, and drawings."""

import re
import shutil
from collections.abc import Mapping
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from luchs_corpus.cells import cell_text
from luchs_corpus.files import File
from luchs_corpus.headers import Header
from luchs_corpus.workbooks import Sheet, open_sheets, shows_per_cent

LONGEST_TEXT = 32_767
"""Excel calls a file with a longer one damaged."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Changes = Mapping[int, Mapping[int, str | float]]
"""By row from 1, and by column from 0."""


def fill_workbook(file: File, header: Header, changes: Changes, stream: BinaryIO) -> None:
    with open_sheets(file) as sheets:
        [table] = (sheet for sheet in sheets if sheet.name == header.sheet)
        part, changes = table.part, _for_blanks(table, header, changes)
    with file.open() as packed, ZipFile(packed) as source, ZipFile(stream, "w", ZIP_DEFLATED) as target:
        for member in source.infolist():
            with source.open(member) as old, target.open(member.filename, "w") as new:
                if member.filename == part:
                    sheet = etree.parse(old, etree.XMLParser(resolve_entities=False))
                    _fill_sheet(sheet.getroot(), header, changes)
                    sheet.write(new, encoding="UTF-8", xml_declaration=True, standalone=True)
                else:
                    shutil.copyfileobj(old, new)


def _for_blanks(sheet: Sheet, header: Header, changes: Changes) -> Changes:
    """Those for blank cells and new columns. A cell that shows 45% holds 0.45."""
    kept = {number: dict(of_row) for number, of_row in changes.items()}
    for number, row in sheet.cells():
        for index, cell in enumerate(row[: header.width] if number in kept else ()):
            if cell.value is not None and str(cell.value).strip():
                kept[number].pop(index, None)
            elif isinstance(value := kept[number].get(index), int | float) and shows_per_cent(cell):
                kept[number][index] = value / 100
    return kept


def _fill_sheet(sheet: Any, header: Header, changes: Changes) -> None:
    rows, number = {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
    # Remarks to the right of the table keep their place, and the new columns go beyond them.
    used = (index for row in rows.values() for index, cell in _cells(row).items() if _is_filled(cell))
    shift = max(max(used, default=0) + 1 - header.width, 0)
    style = _cells(rows[header.line])[header.width - 1].get("s")
    for number, of_row in changes.items():
        for index, value in of_row.items():
            cell = _cell(rows[number], number, index + shift * (index >= header.width))
            if cell.find("{*}f") is None:
                _set(cell, value)
            if number == header.line and style:
                cell.set("s", style)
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
