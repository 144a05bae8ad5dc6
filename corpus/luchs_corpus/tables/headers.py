"""A table's header: telling it from the titles above it, and lining rows up with it."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, structs

from luchs_corpus.files import File
from luchs_corpus.problems import Unusable
from luchs_corpus.tally import Tally

Readings = dict[str, list[tuple[int, list[str]]]]
"""A table's first rows with their numbers, under each delimiter that it may have."""


class Header(Struct, frozen=True):
    names: list[str]
    line: int
    delimiter: str
    below_title: bool
    sheet: str | None = None
    notes: list[str] = []
    width: int = 0
    """Up to the last column that has a name."""

    def __post_init__(self) -> None:
        structs.force_setattr(self, "width", extent(self.names))

    def fits(self, cells: list[str]) -> bool:
        return len(cells) == self.width or (self.width < len(cells) <= len(self.names) and not any(cells[self.width :]))

    def aligned(self, cells: list[str] | None) -> list[str]:
        """A row's cells, if it is certain which column each belongs to."""
        if cells is None:
            raise Unusable("a row with a stray quote")
        if not self.fits(cells):
            raise Unusable("a row with more or fewer cells than the header", f"{len(cells)} for {self.width} columns")
        if cells == self.names:
            raise Unusable("a repeated header")
        return cells

    def explain(self, file: File, tally: Tally) -> None:
        """Say what of the table is not read."""
        if self.below_title:
            tally.note(f"{file}: line {self.line} was taken as the header, and what is above it was not read.")
        if "" in self.names[: self.width]:
            tally.note(f"{file}: columns with no name in the header were not read.")
        for note in self.notes:
            tally.note(note)


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def find_header(readings: Readings, landmarks: Sequence[str]) -> Header | None:
    return next(filter(None, (_header_naming(name, readings) for name in landmarks)), None) or _header_by_shape(
        readings
    )


def _header_naming(column: str, readings: Readings) -> Header | None:
    """The widest row that names `column` and has only narrower ones above it, as titles are and data is not."""
    headers = []
    for delimiter, rows in readings.items():
        widest_above = 0
        for number, cells in rows:
            if extent(cells) > widest_above and folded(column) in map(folded, cells):
                headers.append(Header(cells, number, delimiter, below_title=widest_above > 0))
                break
            widest_above = max(widest_above, extent(cells))
    return max(headers, key=lambda header: len(header.names), default=None)


def _header_by_shape(readings: Readings) -> Header | None:
    """The first row that is no title, under the delimiter that splits the most rows alike."""
    scored = []
    for delimiter, rows in readings.items():
        if not rows:
            continue
        [(width, alike)] = Counter(len(cells) for _, cells in rows).most_common(1)
        first = next((row for row in rows if len(row[1]) >= width and extent(row[1]) > width / 2), rows[0])
        # A row that is mostly blank, right above a full one, only groups the columns.
        below = next((row for row in rows if row[0] > first[0]), first)
        is_sparse = first[1][0] and sum(map(bool, first[1])) * 2 <= width
        groups = is_sparse and width > 2 and len(below[1]) == width and all(below[1])
        number, cells = below if groups else first
        scored.append(((width > 1, alike), Header(cells, number, delimiter, below_title=number > rows[0][0])))
    if scored and not any(split for (split, _), _ in scored):
        return scored[0][1]  # one column: the delimiter is the one that the file's name promises
    return max(scored, key=lambda entry: entry[0])[1] if scored else None


def extent(cells: list[str]) -> int:
    """How many cells there are up to the last that is filled."""
    return max((index for index, cell in enumerate(cells, 1) if cell), default=0)
