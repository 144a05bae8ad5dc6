"""A load: input that has been read and filtered, and waits on disk for its turn to be merged into an index."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from luchs_corpus.arrays import Flags, Ints
from luchs_corpus.records import Page, PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.embedded.batches import batches, read_batches, write_batch
from luchs_indexer.embedded.folder import Folder
from luchs_indexer.embedded.schema import Arrays
from luchs_indexer.filters import sightings, tidy
from luchs_indexer.identity import Sighting, content_hashes


class Load:
    """Kept in a file with no name: a load that dies while reading leaves no trace, and a slow one holds up no other."""

    def __init__(self, folder: Folder, tally: Tally | None) -> None:
        self.tally = Tally() if tally is None else tally
        self._folder = folder
        self._urls: list[str] = []
        self._page_of_sighting: list[int] = []
        with folder.os_errors_explained():
            folder.head()  # Refuse a wrong folder before a long read, not after it.
            nearest = next(path for path in (folder.path, *folder.path.parents) if path.is_dir())
            self._spool = tempfile.TemporaryFile(dir=nearest, buffering=0)  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._spool.close()

    def read_lists(self, lists: Iterable[PhraseList]) -> None:
        self._write(sightings(lists, self.tally))

    def read_pages(self, pages: Iterable[Page]) -> None:
        def lists() -> Iterator[PhraseList]:
            for page in pages:
                self._urls.append(tidy(page.url))
                yield from (PhraseList(each.items, page.url, each.heading) for each in page.lists)

        def noting_pages() -> Iterator[Sighting]:
            for sighting in sightings(lists(), self.tally):
                self._page_of_sighting.append(len(self._urls) - 1)
                yield sighting

        self._write(noting_pages())

    def batches(self) -> Iterator[Arrays]:
        return read_batches(self._spool)

    def replaces(self, tables: Arrays) -> Flags:
        """Which of the tables' sightings are on this load's pages. Those with no URL are on no page."""
        is_replaced = np.isin(tables["label.hash"], content_hashes(filter(None, self._urls)))
        return is_replaced.take(tables["sighting.url"])

    def latest(self, rows: Ints) -> Ints:
        """Of the rows of this load's sightings, those whose page did not come again later."""
        if not self._urls:
            return rows
        last = {url: page for page, url in enumerate(self._urls)}
        is_last = np.array([not url or last[url] == page for page, url in enumerate(self._urls)])
        return rows.compress(is_last[self._page_of_sighting])

    def _write(self, found: Iterable[Sighting]) -> None:
        for batch in batches(found):
            with self._folder.os_errors_explained():
                write_batch(self._spool, batch)
