"""What scoring needs from a list store, and what a store says about itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from luchs_corpus.arrays import Floats, Ints
from luchs_corpus.records import Page, PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.ragged import Ragged


class Stats(Struct):
    generation: int
    lists: int
    phrases: int
    postings: int
    """The lengths of all lists, summed."""
    hosts: int
    pages: int


class Preselection(NamedTuple):
    postings: Ragged
    """For each phrase key, the preselected lists that hold it."""
    counts: Ints
    """For each phrase key, how many lists hold it in all."""
    similar_lists: int
    """How many lists hold any of the keys."""


class Store(Protocol):
    """One generation of lists. It numbers lists and phrases as it likes: no answer may depend on the numbers."""

    @property
    def generation(self) -> int: ...

    @property
    def fingerprint(self) -> str:
        """Differs whenever the content does."""

    def stats(self) -> Stats: ...

    def lists(self) -> Iterator[PhraseList]:
        """Every list, once for each way in which a page shows it."""

    def find(self, keys: Sequence[str]) -> Ints:
        """The numbers of those phrases that some list holds, in the order given."""

    def postings(self, keys: Sequence[str]) -> Ragged:
        """For each phrase key, the lists that hold it."""

    def preselect(self, keys: Sequence[str], wanted: Callable[[int], int], threshold: float | None) -> Preselection:
        """`postings` for distinct keys, less some lists that cannot matter.

        Of n similar lists it keeps the best `wanted(n)`, all that tie with those, and all that reach `threshold`.
        """

    def holders(self, phrases: Ints) -> Ragged:
        """For each phrase, the lists that hold it."""

    def holders_among(self, phrases: Ints, lists: Ints) -> Ragged:
        """For each phrase, those of the distinct `lists` that hold it."""

    def closest(self, phrases: Ints, depths: Ints) -> Ints:
        """The lists most like any of the phrases: for each, so many of lowest norm, and all that tie with those."""

    def counts(self, phrases: Ints) -> Ints:
        """How many lists hold each phrase."""

    def lengths(self, lists: Ints) -> Ints:
        """How many phrases each list has."""

    def hosts(self, lists: Ints) -> Ints:
        """The content hash of each list's host."""

    def shown(self, lists: Ints) -> list[PhraseList]:
        """Each list as a page shows it: its sighting with the lowest content hash."""

    def norms(self, lists: Ints) -> Floats:
        """The length of each list's vector of phrase weights."""

    def hashes(self, lists: Ints) -> Ints:
        """Each list's content hash."""

    def phrases(self, lists: Ints) -> Ragged:
        """Each list's phrases, in the order of their keys."""

    def spellings(self, phrases: Ints) -> list[str]:
        """Each phrase's usual spelling."""


class ListIndex(Protocol):
    """Lists in generations. Every change publishes one whole generation, or nothing."""

    def add(self, lists: Iterable[PhraseList], tally: Tally | None = None) -> int:
        """Add the lists that pass the filters, and return the generation that holds them."""

    def replace_pages(self, pages: Iterable[Page], tally: Tally | None = None) -> int:
        """Like `add`, but each page loses the lists that it had before. Of two pages with one URL, the later counts."""

    def remove_host(self, host: str) -> int:
        """Return how many lists went."""

    def rollback(self) -> int: ...

    def current(self) -> int:
        """The published generation's number; cheap enough to ask every second."""

    def snapshot(self, generation: int | None = None) -> Store: ...
