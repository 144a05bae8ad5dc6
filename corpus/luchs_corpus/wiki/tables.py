"""The columns of a wikitext table."""

import re
from collections.abc import Iterator

from luchs_corpus.grid import Cell, columns
from luchs_corpus.wiki.cleaner import Cleaner

_CELL_BREAK = re.compile(r"\|\|")
_HEADER_BREAK = re.compile(r"\|\||!!")
_ATTRIBUTES = re.compile(r"([^|\[\n]*+)\|")
_SPAN = re.compile(r"""(row|col)span\s*=\s*["']?\s*(\d{1,4})""", re.IGNORECASE)
_LOOSE_ATTRIBUTE = re.compile(r"""\s*(?:style|class|v?align|bgcolor|width|(?:row|col)span)\s*=""", re.IGNORECASE)


class Table:
    """Takes the lines between "{|" and "|}"."""

    def __init__(self, cleaner: Cleaner) -> None:
        self._cleaner = cleaner
        self._rows: list[list[Cell[list[str]]]] = [[]]

    def add(self, line: str) -> None:
        row = self._rows[-1]
        if line.startswith("|-"):
            self._rows.append([])
        elif line.startswith(("|", "!")) and not line.startswith("|+"):
            is_header = line.startswith("!")
            sources = (_HEADER_BREAK if is_header else _CELL_BREAK).split(self._cleaner.show_templates(line[1:]))
            row += (_cell(source, is_header) for source in sources)
        elif row:
            row[-1].content.append(line)

    def columns(self) -> Iterator[tuple[str, list[str]]]:
        """Each column's header and items."""
        return columns(
            filter(None, self._rows),
            lambda lines: self._cleaner.text("\n".join(lines)),
            lambda lines: self._cleaner.items("\n".join(lines)),
        )


def _cell(source: str, is_header: bool) -> Cell[list[str]]:
    attributes = ""
    if match := _ATTRIBUTES.match(source):
        attributes, source = match[1], source[match.end() :]
    elif _LOOSE_ATTRIBUTE.match(source):  # a template supplied the bar and the content
        attributes, source = source, ""
    spans = {direction.lower(): int(size) for direction, size in _SPAN.findall(attributes)}
    return Cell([source], is_header, spans.get("row") or 1, spans.get("col") or 1)
