"""The arrays of an index. Each is a file of bare little-endian numbers, named for its table and column."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from luchs_indexer.ragged import Ragged

FORMAT_VERSION = 1
ROW = "<u4"
HASH = "<u8"
OFFSET = "<i8"


class Column(NamedTuple):
    name: str
    dtype: str = ROW
    refers_to: str | None = None
    ragged: bool = False


# Rows are only ever appended, and all generations share them. A table refers only to those above it.
TABLES = {
    "phrase": [Column("phrase.hash", HASH)],
    # Hosts, URLs and headings.
    "label": [Column("label.hash", HASH), Column("label.text", "u1", ragged=True)],
    "spelling": [
        Column("spelling.hash", HASH),
        Column("spelling.text", "u1", ragged=True),
        Column("spelling.phrase", refers_to="phrase"),
        Column("spelling.penalty", "<u2"),
    ],
    "list": [
        Column("list.hash", HASH),
        Column("list.host", refers_to="label"),
        Column("list.phrases", refers_to="phrase", ragged=True),
    ],
    "sighting": [
        Column("sighting.hash", HASH),
        Column("sighting.list", refers_to="list"),
        Column("sighting.url", refers_to="label"),
        Column("sighting.heading", refers_to="label"),
        Column("sighting.spellings", refers_to="spelling", ragged=True),
    ],
}

# What each generation has of its own: which sightings are alive, and all that follows from that.
DERIVED = [
    Column("sighting.alive", "?"),
    Column("list.sightings", refers_to="sighting", ragged=True),
    # The live lists by rising norm, which is how a snapshot numbers them. So a phrase's postings begin with the lists
    # that are most like it, and what a query reads of those lies close together.
    Column("ranked.list", refers_to="list"),
    Column("ranked.norm", "<f8"),
    Column("ranked.phrases", refers_to="phrase", ragged=True),
    Column("phrase.lists", refers_to="ranked", ragged=True),
    # The usual spelling, padded so that it is gathered eight bytes at a time.
    Column("phrase.text", "<u8", ragged=True),
    Column("lookup.hash", HASH),
    Column("lookup.phrase", refers_to="phrase"),
]


def offsets_of(name: str) -> str:
    return f"{name}.offsets"


def _dtypes(columns: list[Column]) -> dict[str, str]:
    offsets = {offsets_of(column.name): OFFSET for column in columns if column.ragged}
    return {column.name: column.dtype for column in columns} | offsets


TABLE_FILES = _dtypes([column for columns in TABLES.values() for column in columns])
DERIVED_FILES = _dtypes(DERIVED)
DTYPES = TABLE_FILES | DERIVED_FILES


class Arrays(dict[str, NDArray[Any]]):
    """Arrays by file name."""

    def ragged(self, name: str) -> Ragged:
        return Ragged(self[name], self[offsets_of(name)])

    def set_ragged(self, name: str, rows: Ragged) -> None:
        self[name], self[offsets_of(name)] = rows
