"""Excel workbooks: each sheet's rows as text, streamed."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from zipfile import ZipFile

from luchs_corpus.errors import InputError, LuchsError
from luchs_corpus.files import SHARD_SIZE, SIZE_LIMIT, File
from luchs_corpus.tables.cells import cell_text

MOST_UNPACKED = 1_000_000_000
MOST_PACKING = 100
"""How many times its own size a large workbook may unpack to. Real ones reach about 20."""
MOST_CELLS = 50_000_000
"""Gaps count, since a few bytes can name a cell a million rows down or thousands of columns across."""

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*]')
_NO_RESULT = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class Sheet:
    def __init__(self, file: File, archive: ZipFile, sheet: Any) -> None:
        self._file, self._archive, self._sheet = file, archive, sheet
        self.name: str = sheet.title
        self.is_hidden: bool = sheet.sheet_state != "visible"
        self.part: str = sheet._worksheet_path
        """Its XML's name in the archive."""

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not empty, by Excel's numbers."""
        with _explained(self._file):
            for number, row in self.cells():
                if any(cells := ["" if cell.value is None else _text(cell) for cell in row]):
                    yield number, cells

    def cells(self) -> Iterator[tuple[int, tuple[Any, ...]]]:
        self._sheet.reset_dimensions()  # some programs write wrong ones, which would cut the table
        seen = 0
        for number, row in enumerate(self._sheet.iter_rows(), 1):
            if (seen := seen + len(row) + 1) > MOST_CELLS:
                raise _too_large(self._file)
            yield number, row

    def uncalculated(self) -> str:
        """A cell near the top whose formula has no stored result, as programs other than spreadsheets leave them."""
        with _explained(self._file), self._archive.open(self.part) as xml:
            return found[1].decode() if (found := _NO_RESULT.search(xml.read(SHARD_SIZE))) else ""


@contextmanager
def open_sheets(file: File) -> Iterator[list[Sheet]]:
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # it also warns later, as rows are read
    with file.open() as stream:
        with _explained(file):
            archive = ZipFile(stream)
            # zipfile gives no more of a member than it declares.
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > min(max(SIZE_LIMIT, MOST_PACKING * file.path.stat().st_size), MOST_UNPACKED):
                raise _too_large(file)
            book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield [Sheet(file, archive, sheet) for sheet in book.worksheets]


def shows_per_cent(cell: Any) -> bool:
    return "%" in _LITERAL.sub("", cell.number_format or "")


def _text(cell: Any) -> str:
    """A number keeps the per cent sign and the leading zeros that its format shows."""
    value = cell.value
    if isinstance(value, str):
        return "" if cell.data_type == "e" else _unescaped(value).replace("\r\n", "\n").strip()
    if type(value) in (int, float) and (shown := cell.number_format) != "General":
        if shows_per_cent(cell):
            return type(text := cell_text(value * 100))(f"{text}%")
        if not shown.strip("0") and not value % 1:
            return cell_text(value).zfill(len(shown))
    return cell_text(value)


def _unescaped(text: str) -> str:
    """Escapes stand for UTF-16 units: two may make one character, and half of such a pair is no text."""
    from openpyxl.utils.escape import unescape

    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in text else text


@contextmanager
def _explained(file: File) -> Iterator[None]:
    try:
        yield
    except LuchsError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes it raise
        raise InputError(
            f"{file} is damaged, protected by a password, or not an Excel workbook ({error!s:.100}). "
            'Open it in a spreadsheet, and save it as .xlsx or as "CSV UTF-8".'
        ) from None


def _too_large(file: File) -> InputError:
    return InputError(f'{file} unpacks to more than a workbook may. Save its sheet as "CSV UTF-8", or split it up.')
