"""Lexicons with one phrase a line, which `luchs_indexer.phrase_files` reads back."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from msgspec import Struct

from luchs.output import Format, Output, printable, separated
from luchs_indexer.queries import RankedPhrase

RANKED = ["phrase", "score", "tier"]


class LexiconFormat(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    tsv = "tsv"
    txt = "txt"


class LexiconOutput(Output):
    """Rows with a `phrase`. Any format but JSON Lines shows only `columns`."""

    def __init__(
        self, kind: type[Struct], format: LexiconFormat | None, file: Path | None, columns: Sequence[str]
    ) -> None:
        self.is_plain = (format or (file and file.suffix[1:].lower())) == LexiconFormat.txt
        super().__init__(kind, Format.table if self.is_plain else Format(format) if format else None, file)
        self.columns = {name: name for name in columns}

    def encode(self, rows: Sequence[Any]) -> bytes:
        return _plain(rows) if self.is_plain else super().encode(rows)


def as_file(phrases: Sequence[RankedPhrase], format: str) -> bytes:
    """In txt or csv."""
    if format == LexiconFormat.txt:
        return _plain(phrases)
    return separated([RANKED, *([getattr(each, name) for name in RANKED] for each in phrases)], Format.csv)


def _plain(rows: Sequence[Any]) -> bytes:
    return "".join(f"{printable(row.phrase)}\n" for row in rows).encode()
