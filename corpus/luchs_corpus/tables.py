"""CSV and TSV as people save them: finding the delimiter and the header, and giving rows that line up with it."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from msgspec import Struct

from luchs_corpus.errors import InputError
from luchs_corpus.files import SIZE_LIMIT, File, too_large
from luchs_corpus.problems import Unusable
from luchs_corpus.tally import Tally

HEADER_SEARCH_LINES = 50

Row = tuple[int, list[str] | None]
"""A row's first line and its cells, or None where its quotes make no sense."""


class Header(Struct, frozen=True):
    names: list[str]
    line: int
    delimiter: str
    below_title: bool

    def aligned(self, cells: list[str] | None) -> list[str]:
        """A row's cells, if it is certain which column each belongs to."""
        if cells is None:
            raise Unusable("a row with a stray quote")
        named = _extent(self.names)
        if not named <= len(cells) <= len(self.names) or any(cells[named:]):
            raise Unusable("a row with more or fewer cells than the header", f"{len(cells)} for {named} columns")
        if cells == self.names:
            raise Unusable("a repeated header")
        return cells

    def explain(self, file: File, tally: Tally) -> None:
        """Say what of the table is not read."""
        if self.below_title:
            tally.note(f"{file}: line {self.line} was taken as the header, and what is above it was not read.")
        if "" in self.names[: _extent(self.names)]:
            tally.note(f"{file}: columns with no name in the header were not read.")


def open_table(file: File, column: str | None = None) -> tuple[Header, Iterator[Row]]:
    """The header and the rows below it. A `column` that the header should have helps to find it."""
    csv.field_size_limit(max(csv.field_size_limit(), SIZE_LIMIT))
    lines = file.lines()
    top = list(islice(lines, HEADER_SEARCH_LINES))
    delimiters = "\t,;|" if ".tsv" in file.path.name.lower() else ",;\t|"
    readings = {delimiter: _sample(file, top, delimiter) for delimiter in delimiters}
    header = (column and _header_naming(column, readings)) or _header_by_shape(readings)
    if not header:
        next(_rows(file, chain(top, lines), delimiters[0]), None)  # an open quote is the better explanation
        raise InputError(f"There is no table in {file}: it is empty. Give a header, and rows below it.")
    rows = _rows(file, islice(chain(top, lines), header.line - 1, None), header.delimiter, header.line)
    return header, islice(rows, 1, None)


def folded(name: str) -> str:
    return name.strip().casefold()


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


def _header_naming(column: str, readings: dict[str, list[tuple[int, list[str]]]]) -> Header | None:
    """The widest row that names `column` and has only narrower ones above it, as titles are and data is not."""
    headers = []
    for delimiter, rows in readings.items():
        widest_above = 0
        for number, cells in rows:
            if _extent(cells) > widest_above and folded(column) in map(folded, cells):
                headers.append(Header(cells, number, delimiter, below_title=widest_above > 0))
                break
            widest_above = max(widest_above, _extent(cells))
    return max(headers, key=lambda header: len(header.names), default=None)


def _header_by_shape(readings: dict[str, list[tuple[int, list[str]]]]) -> Header | None:
    """The first row that is no title, under the delimiter that splits the most rows alike."""
    scored = []
    for delimiter, rows in readings.items():
        if not rows:
            continue
        [(width, alike)] = Counter(len(cells) for _, cells in rows).most_common(1)
        wide = (row for row in rows if len(row[1]) >= width and _extent(row[1]) > width / 2)
        number, cells = next(wide, rows[0])
        scored.append(((width > 1, alike), Header(cells, number, delimiter, below_title=number > rows[0][0])))
    if scored and not any(split for (split, _), _ in scored):
        return scored[0][1]  # one column: the delimiter is the one that the file's name promises
    return max(scored, key=lambda entry: entry[0])[1] if scored else None


def _extent(cells: list[str]) -> int:
    """How many cells there are up to the last that is filled."""
    return max((index for index, cell in enumerate(cells, 1) if cell), default=0)
