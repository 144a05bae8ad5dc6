"""The line between a bad document, which is skipped, and a wrong file, which is refused."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from luchs_corpus.errors import InputError

Piece = TypeVar("Piece")

PATIENCE = 10_000
"""How many bad pieces in a row, from the start of a file, show that it is the wrong file."""


class Unusable(Exception):
    """One line, row or document cannot be used."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason = reason
        """Few and fixed, since a tally counts by it."""


class Admission:
    """Watches the start of a file until something in it proves usable."""

    def __init__(self, source: str, wanted: str, advice: str) -> None:
        self._source, self._wanted, self._advice = source, wanted, advice
        self._admitted = False
        self._failures = 0
        self._first_failure = ""

    def try_out(self, parse: Callable[[Piece], object], pieces: Iterable[tuple[str, Piece]]) -> None:
        """Parse pieces, each given with its place, up to the first that is usable."""
        if self._admitted:
            return
        for place, piece in pieces:
            try:
                parse(piece)
            except Unusable as problem:
                self._first_failure = self._first_failure or f"{place}: {problem}"
                self._failures += 1
                if self._failures == PATIENCE:
                    self.conclude()
            else:
                self._admitted = True
                return

    def conclude(self) -> None:
        if self._admitted:
            return
        if not self._failures:
            raise InputError(f"There is no {self._wanted} in {self._source}: it is empty. {self._advice}")
        extent = f"the first {PATIENCE:,} entries of " if self._failures == PATIENCE else ""
        raise InputError(
            f"There is no usable {self._wanted} in {extent}{self._source}. {self._first_failure}. {self._advice}"
        )
