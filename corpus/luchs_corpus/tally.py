"""Counts of what a run read, kept and skipped, for its closing summary."""

from msgspec import Struct

PLACES_KEPT = 5


class Tally(Struct):
    counts: dict[str, int] = {}
    """Things done, by a plural name such as "records read"."""
    skipped: dict[str, int] = {}
    """Things left out, by reason."""
    places: dict[str, list[str]] = {}
    """Where the first few of each reason were."""
    notes: list[str] = []
    """Whatever else the user should know about the run, each said once."""

    def count(self, what: str, number: int = 1) -> None:
        self.counts[what] = self.counts.get(what, 0) + number

    def skip(self, reason: str, *places: str, number: int = 1) -> None:
        self.skipped[reason] = self.skipped.get(reason, 0) + number
        if places:
            self.places[reason] = [*self.places.get(reason, ()), *places][:PLACES_KEPT]

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def add(self, other: "Tally") -> None:
        for what, number in other.counts.items():
            self.count(what, number)
        for reason, number in other.skipped.items():
            self.skip(reason, *other.places.get(reason, ()), number=number)
        for note in other.notes:
            self.note(note)
