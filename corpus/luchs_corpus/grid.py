"""The columns of a table whose cells may span rows and columns, whatever its markup."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from msgspec import Struct

MAX_COLUMNS = 100

Content = TypeVar("Content")


class Cell(Struct, Generic[Content], gc=False):
    content: Content
    is_header: bool
    rows: int = 1
    columns: int = 1


def columns(
    rows: Iterable[list[Cell[Content]]], text_of: Callable[[Content], str], items_of: Callable[[Content], Iterable[str]]
) -> Iterator[tuple[str, list[str]]]:
    """Each column's header and items. A cell that spans rows counts once; one that spans columns is a remark."""
    headers: dict[int, str] = {}
    items: dict[int, list[str]] = defaultdict(list)
    for row in _placed(rows):
        is_header_row = all(cell.is_header for _, cell in row) and (len(row) > 1 or not items)
        for column, cell in row:
            if is_header_row and not items:  # the lowest header wins
                spanned = range(column, min(column + cell.columns, MAX_COLUMNS))
                headers |= dict.fromkeys(spanned, text_of(cell.content))
            elif not is_header_row and cell.columns == 1:
                items[column] += items_of(cell.content)
    return ((headers.get(column, ""), items[column]) for column in sorted(items) if items[column])


def _placed(rows: Iterable[list[Cell[Content]]]) -> Iterator[list[tuple[int, Cell[Content]]]]:
    """The cells of each row, with the column that each begins in."""
    free_from = [0] * MAX_COLUMNS  # the row below the cell that last filled each column
    for number, row in enumerate(rows):
        placed = []
        column = 0
        for cell in row:
            while column < MAX_COLUMNS and free_from[column] > number:
                column += 1
            if column >= MAX_COLUMNS:
                break
            placed.append((column, cell))
            if cell.rows > 1:
                end = min(column + cell.columns, MAX_COLUMNS)
                free_from[column:end] = [number + cell.rows] * (end - column)
            column += cell.columns
        yield placed
