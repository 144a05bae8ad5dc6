"""The one interface through which seeds become lexicons, wherever the lists are."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from luchs_indexer.embedded.snapshot import Snapshot
from luchs_indexer.tiers import Tiers, tiers


class Lexicons(Protocol):
    """Keeps to one generation, and can be sent to another process."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Differs whenever the answers could."""

    def tiers(self, seed_sets: Sequence[Sequence[str]], count: int) -> list[Tiers]: ...


class StoreLexicons(Struct):
    store: Snapshot
    name: str

    @property
    def fingerprint(self) -> str:
        return self.store.fingerprint

    def tiers(self, seed_sets: Sequence[Sequence[str]], count: int) -> list[Tiers]:
        return [tiers(self.store, seeds, count) for seeds in seed_sets]
