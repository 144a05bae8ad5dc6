"""The items of a list and the columns of a table, each with its heading."""

import re

from selectolax.lexbor import LexborNode

from luchs_corpus.grid import Cell, columns
from luchs_crawler.harvest.headings import Headings, as_heading
from luchs_crawler.harvest.text import bare, lines_of, prepare, text_of

_SPAN = re.compile(r"\s*(\d{1,4})")


def read_block(block: LexborNode, headings: Headings) -> list[tuple[str, list[str]]]:
    prepare(block)
    found = _read_table(block) if block.tag == "table" else [_read_list(block)]
    fallback = headings.before(block) if any(len(items) > 1 and not heading for heading, items in found) else ""
    return [(heading or fallback, items) for heading, items in found]


def _read_list(block: LexborNode) -> tuple[str, list[str]]:
    """Loose text before the first item is a caption. Items may be wrapped, since nested lists are gone."""
    caption = ""
    items = []
    for child in block.iter(include_text=True, skip_empty=True):
        if child.tag == "li":
            items.append(text_of(child))
        elif child.is_element_node and (wrapped := child.css("li")):
            items += reversed(list(map(_taken_text, reversed(wrapped))))
        elif not items and not child.is_comment_node:
            caption += child.text()
    return as_heading(caption), bare(items)


def _taken_text(item: LexborNode) -> str:
    """The item leaves the page, so that one around it does not have its text again."""
    text = text_of(item)
    item.decompose(recursive=False)
    return text


def _read_table(table: LexborNode) -> list[tuple[str, list[str]]]:
    """A tfoot is left out: it holds totals, notes or the header again."""
    parts = list(table.iter())
    rows = [_cells(row, part.tag == "thead") for part in parts if part.tag in ("thead", "tbody") for row in part.iter()]
    _promote_bold_row(rows)
    caption = next((part.text() for part in parts if part.tag == "caption"), "")
    return [(as_heading(header or caption), bare(items)) for header, items in columns(rows, text_of, lines_of)]


def _promote_bold_row(rows: list[list[Cell[LexborNode]]]) -> None:
    """The first row, below any title, is a header if it is bold and the next is not."""
    has_title = len(rows) > 2 and len(rows[0]) == 1 < len(rows[1])
    top = rows[1:3] if has_title else rows[:2]
    if len(top) == 2 and all(map(_is_bold, top[0])) and not all(map(_is_bold, top[1])):
        for cell in top[0]:
            cell.is_header = True


def _is_bold(cell: Cell[LexborNode]) -> bool:
    if cell.is_header:
        return True
    rest = cell.content.clone()
    for bold in rest.css("b,strong"):
        bold.decompose(recursive=False)
    return not rest.text().strip()


def _cells(row: LexborNode, in_head: bool) -> list[Cell[LexborNode]]:
    cells = []
    for node in row.iter():
        if (tag := node.tag) in ("td", "th"):
            cell = Cell(node, in_head or tag == "th")
            if attributes := node.attributes:
                cell.rows, cell.columns = _span(attributes.get("rowspan")), _span(attributes.get("colspan"))
            cells.append(cell)
    return cells


def _span(value: str | None) -> int:
    return int(match[1]) or 1 if value and (match := _SPAN.match(value)) else 1
