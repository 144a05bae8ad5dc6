"""The text of a list's items and of a table's cells."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from luchs_corpus.grid import Cell, columns


def tidy(block: LexborNode) -> None:
    for node in block.css("sup,script,style"):
        node.decompose(recursive=False)


def text_of(node: LexborNode) -> str:
    return " ".join(node.text().split())


def read_list(block: LexborNode) -> Iterator[tuple[str, list[str]]]:
    yield "", [text for node in block.iter() if node.tag == "li" and (text := text_of(node))]


def read_table(table: LexborNode) -> Iterator[tuple[str, list[str]]]:
    rows = ([Cell(cell, cell.tag == "th") for cell in row.iter()] for row in table.css("tr"))
    return columns(rows, text_of, lambda cell: filter(None, [text_of(cell)]))
