"""The columns of a wikitext table."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from luchs_corpus.wiki.cleaner import Cleaner

MAX_COLUMNS = 100

_CELL_BREAK = re.compile(r"\|\|")
_HEADER_BREAK = re.compile(r"\|\||!!")
_ATTRIBUTES = re.compile(r"([^|\[\n]*+)\|")
_SPAN = re.compile(r"""(row|col)span\s*=\s*["']?\s*(\d{1,4})""", re.IGNORECASE)
_LOOSE_ATTRIBUTE = re.compile(r"""\s*(?:style|class|v?align|bgcolor|width|(?:row|col)span)\s*=""", re.IGNORECASE)


class Cell(Struct, gc=False):
    wikitext: list[str]
    is_header: bool
    rows: int
    columns: int


class Table:
    """Takes the lines between "{|" and "|}"."""

    def __init__(self, cleaner: Cleaner) -> None:
        self._cleaner = cleaner
        self._rows: list[list[Cell]] = [[]]

    def add(self, line: str) -> None:
        row = self._rows[-1]
        if line.startswith("|-"):
            self._rows.append([])
        elif line.startswith(("|", "!")) and not line.startswith("|+"):
            is_header = line.startswith("!")
            sources = (_HEADER_BREAK if is_header else _CELL_BREAK).split(self._cleaner.show_templates(line[1:]))
            row += (_cell(source, is_header) for source in sources)
        elif row:
            row[-1].wikitext.append(line)

    def columns(self) -> Iterator[tuple[str, list[str]]]:
        """Each column's header and items. A cell that spans rows counts once; one that spans columns is a remark."""
        headers: dict[int, str] = {}
        items: dict[int, list[str]] = defaultdict(list)
        for row in self._placed_rows():
            is_header_row = all(cell.is_header for _, cell in row) and (len(row) > 1 or not items)
            for column, cell in row:
                source = "\n".join(cell.wikitext)
                if is_header_row and not items:  # the lowest header wins
                    spanned = range(column, min(column + cell.columns, MAX_COLUMNS))
                    headers |= dict.fromkeys(spanned, self._cleaner.text(source))
                elif not is_header_row and cell.columns == 1:
                    items[column] += self._cleaner.items(source)
        return ((headers.get(column, ""), items[column]) for column in sorted(items) if items[column])

    def _placed_rows(self) -> Iterator[list[tuple[int, Cell]]]:
        """The cells of each row, with the column that each begins in."""
        free_from = [0] * MAX_COLUMNS  # the row below the cell that last filled each column
        for number, row in enumerate(filter(None, self._rows)):
            placed = []
            column = 0
            for cell in row:
                while column < MAX_COLUMNS and free_from[column] > number:
                    column += 1
                if column >= MAX_COLUMNS:
                    break
                placed.append((column, cell))
                end = min(column + cell.columns, MAX_COLUMNS)
                free_from[column:end] = [number + cell.rows] * (end - column)
                column = end
            yield placed


def _cell(source: str, is_header: bool) -> Cell:
    attributes = ""
    if match := _ATTRIBUTES.match(source):
        attributes, source = match[1], source[match.end() :]
    elif _LOOSE_ATTRIBUTE.match(source):  # a template supplied the bar and the content
        attributes, source = source, ""
    spans = {direction.lower(): int(size) for direction, size in _SPAN.findall(attributes)}
    return Cell([source], is_header, spans.get("row") or 1, spans.get("col") or 1)
