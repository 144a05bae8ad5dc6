"""What scoring needs from a list store, and what a store says about itself."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from luchs_corpus.arrays import Floats, Ints
from luchs_indexer.ragged import Ragged


class Stats(Struct):
    generation: int
    lists: int
    phrases: int
    postings: int
    """The lengths of all lists, summed."""
    hosts: int
    pages: int


class Store(Protocol):
    """One generation of lists. It numbers lists and phrases as it likes: no answer may depend on the numbers."""

    @property
    def generation(self) -> int: ...

    def postings(self, keys: Sequence[str]) -> Ragged:
        """For each phrase key, the lists that hold it."""

    def norms(self, lists: Ints) -> Floats:
        """The length of each list's vector of phrase weights."""

    def hashes(self, lists: Ints) -> Ints:
        """Each list's content hash."""

    def phrases(self, lists: Ints) -> Ragged:
        """Each list's phrases, in the order of their keys."""

    def spellings(self, phrases: Ints) -> list[str]:
        """Each phrase's usual spelling."""
