"""An index of lists, and the lexicons that it gives."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from luchs.settings import default_index
from luchs_corpus.progress import Progress, counted, silent
from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.embedded import EmbeddedIndex, Snapshot
from luchs_indexer.lexicons import Lexicons, StoreLexicons
from luchs_indexer.store import Stats
from luchs_indexer.tiers import Tiers, tiers

ListSource = str | Path | PhraseList


class Index:
    """Answers come from the generation that was current when it was first asked, or last changed through it."""

    def __init__(self, location: str | Path) -> None:
        self.location = str(location)
        self._index = EmbeddedIndex(Path(location))
        self._snapshot: Snapshot | None = None

    @property
    def _store(self) -> Snapshot:
        self._snapshot = self._snapshot or self._index.snapshot()
        return self._snapshot

    def add(
        self,
        sources: ListSource | Iterable[ListSource],
        *,
        jobs: int | None = None,
        tally: Tally | None = None,
        progress: Progress = silent,
    ) -> int:
        """Add lists, or those of files and folders, and return the generation that holds them."""
        from luchs_corpus.list_sources import read_lists

        tally = tally or Tally()

        def lists() -> Iterator[PhraseList]:
            for source in [sources] if isinstance(sources, str | os.PathLike | PhraseList) else sources:
                for each in [source] if isinstance(source, PhraseList) else read_lists([source], tally, jobs):
                    tally.count("lists read")
                    yield each

        self._snapshot = None
        return self._index.add(counted(lists(), progress("Reading lists", None)), tally)

    def remove_host(self, host: str) -> int:
        """Remove a host's lists, and return how many there were."""
        self._snapshot = None
        return self._index.remove_host(host)

    def rollback(self) -> int:
        """Return to the previous generation, and give its number."""
        self._snapshot = None
        return self._index.rollback()

    def stats(self) -> Stats:
        return self._store.stats()

    def export(self) -> Iterator[PhraseList]:
        return self._store.lists()

    def tiers(self, seeds: Sequence[str], count: int = 4, *, thresholds: Sequence[float] | None = None) -> Tiers:
        """The paper's lexicons for these seeds, from the most precise to the widest."""
        return tiers(self._store, [seeds] if isinstance(seeds, str) else seeds, count, thresholds)

    def lexicons(self) -> Lexicons:
        return StoreLexicons(self._store, f"the index {self.location}, generation {self._store.generation}")


def open_index(location: str | Path | None = None) -> Index:
    """The index in a folder: by default LUCHS_INDEX, or else `index` under LUCHS_HOME. `add` creates it."""
    return Index(location or default_index())
