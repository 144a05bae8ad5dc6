"""An index of lists, and the lexicons that it gives."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any, Literal

from luchs.settings import default_index
from luchs_corpus.errors import SettingError
from luchs_corpus.progress import Progress, counted, silent
from luchs_corpus.records import Page, PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.embedded.folder import HEAD
from luchs_indexer.lexicons import Lexicons, StoreLexicons
from luchs_indexer.locations import open_store, shown_location
from luchs_indexer.queries import DEFAULT_TIERS, DEFAULT_TOP, Expansion, Query, TierQuery
from luchs_indexer.store import ListIndex, Stats
from luchs_indexer.tiers import Tiers


class Index:
    """Answers come from the generation that was current when it was first asked, or last changed through it."""

    def __init__(self, location: str | Path) -> None:
        self.location = shown_location(location)
        self.api = str(location) if str(location).lower().startswith(("http://", "https://")) else None
        """The URL, if it is a lexicon API."""
        self._store = None if self.api else open_store(location)
        self._pinned: Lexicons | None = None

    def expand(
        self,
        seeds: Iterable[str],
        top: int = DEFAULT_TOP,
        *,
        not_: Iterable[str] = (),
        ranking: Literal["default", "paper"] = "default",
        evidence: bool = False,
    ) -> Expansion:
        """The phrases most like the seeds, and unlike `not_`, best first. `evidence` adds the lists behind each."""
        return self._answers.expand([Query(as_phrases(seeds), top, as_phrases(not_), ranking, evidence)])[0]

    def tiers(
        self, seeds: Iterable[str], count: int = DEFAULT_TIERS, *, thresholds: Sequence[float] | None = None
    ) -> Tiers:
        """The paper's lexicons for these seeds, from the most precise to the widest."""
        return self._answers.tiers(
            [TierQuery(as_phrases(seeds), count, None if thresholds is None else [*thresholds])]
        )[0]

    def stats(self) -> Stats:
        return self._answers.stats()

    def export(self) -> Iterator[PhraseList]:
        return self._lists.snapshot().lists()

    def add(
        self,
        sources: "ListSource | Iterable[ListSource]",
        *,
        jobs: int | None = None,
        tally: Tally | None = None,
        progress: Progress = silent,
    ) -> int:
        """Add lists, or those of files, folders and other indexes, and return the generation that holds them."""
        tally = tally or Tally()
        given = [sources] if isinstance(sources, str | os.PathLike | PhraseList | Index) else sources

        def lists() -> Iterator[PhraseList]:
            # Files are read together, so that their pages share one pool of workers.
            for are_files, run in groupby(given, _is_file):
                for each in _read_files(run, tally, jobs) if are_files else chain.from_iterable(map(_held, run)):
                    tally.count("lists read")
                    yield each

        return self._noted(self._changing().add(counted(lists(), progress("Reading lists", None)), tally), tally)

    def replace_pages(self, pages: Iterable[Page], *, tally: Tally | None = None) -> int:
        """Give each page these lists in place of its old ones, and return the generation that holds them."""
        return self._noted(self._changing().replace_pages(pages, tally), tally or Tally())

    def remove_host(self, host: str) -> int:
        """Remove a host's lists, and return how many there were."""
        return self._changing().remove_host(host)

    def rollback(self) -> int:
        """Return to the previous generation, and give its number."""
        return self._changing().rollback()

    def current(self) -> int:
        """The number of the generation that is published now."""
        return self._store.current() if self._store else self.lexicons().stats().generation

    def lexicons(self, generation: int | None = None) -> Lexicons:
        """A source that keeps to one generation, by default the one published now."""
        if self.api:
            from luchs_lexicon_api.client import RemoteLexicons

            return RemoteLexicons(self.api, generation)
        store = self._lists.snapshot(generation)
        return StoreLexicons(store, f"the index {self.location}, generation {store.generation}")

    @property
    def _answers(self) -> Lexicons:
        self._pinned = self._pinned or self.lexicons()
        return self._pinned

    @property
    def _lists(self) -> ListIndex:
        if not self._store:
            raise SettingError(
                f"{self.location} is a lexicon API, which only answers queries. Name the index behind it."
            )
        return self._store

    def _changing(self) -> ListIndex:
        self._pinned = None
        return self._lists

    def _noted(self, generation: int, tally: Tally) -> int:
        tally.note(f"The index {self.location} is at generation {generation}.")
        return generation


ListSource = str | Path | PhraseList | Index


def open_index(location: str | Path | None = None) -> Index:
    """A folder, a search engine's index or a lexicon API; by default LUCHS_INDEX, or `index` under LUCHS_HOME."""
    return Index(location or default_index())


def as_index(index: Index | str | Path | None) -> Index:
    return index if isinstance(index, Index) else open_index(index)


def _is_file(source: ListSource) -> bool:
    """Or a folder, unless it is an index."""
    return isinstance(source, str | os.PathLike) and "://" not in str(source) and not Path(source, HEAD).is_file()


def _read_files(paths: Iterable[Any], tally: Tally, jobs: int | None) -> Iterator[PhraseList]:
    from luchs_crawler.sources import read_lists

    return read_lists(paths, tally, jobs)


def _held(source: ListSource) -> Iterable[PhraseList]:
    if isinstance(source, PhraseList):
        return [source]
    if not isinstance(source, str | os.PathLike | Index):
        raise SettingError(f"Cannot add a {type(source).__name__}. Give paths, indexes or luchs.PhraseList objects.")
    return (source if isinstance(source, Index) else Index(source)).export()


def as_phrases(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
