"""The one interface through which seeds become lexicons, wherever the lists are."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from luchs_indexer.queries import Expansion, Query, TierQuery
from luchs_indexer.ranking import expand
from luchs_indexer.store import Stats, Store
from luchs_indexer.tiers import Tiers, tiers


class Lexicons(Protocol):
    """Keeps to one generation, and can be sent to another process."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Differs whenever the answers could."""

    def stats(self) -> Stats: ...

    def tiers(self, queries: Sequence[TierQuery]) -> list[Tiers]: ...

    def expand(self, queries: Sequence[Query]) -> list[Expansion]: ...


class StoreLexicons(Struct):
    store: Store
    name: str

    @property
    def fingerprint(self) -> str:
        return self.store.fingerprint

    def stats(self) -> Stats:
        return self.store.stats()

    def tiers(self, queries: Sequence[TierQuery]) -> list[Tiers]:
        return [tiers(self.store, query.seeds, query.tiers, query.thresholds) for query in queries]

    def expand(self, queries: Sequence[Query]) -> list[Expansion]:
        return [expand(self.store, query) for query in queries]
