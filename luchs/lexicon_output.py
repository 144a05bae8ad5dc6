"""Lexicons as files with one phrase a line, which `luchs_indexer.phrase_files` reads back."""

from collections.abc import Sequence

from luchs.output import Format, printable, separated
from luchs_indexer.queries import RankedPhrase


def as_file(phrases: Sequence[RankedPhrase], format: str) -> bytes:
    if format == "txt":
        return "".join(f"{printable(each.phrase)}\n" for each in phrases).encode()
    return separated(
        [("phrase", "score", "tier"), *((each.phrase, each.score, each.tier) for each in phrases)], Format.csv
    )
