"""Changing an index in a search engine.

One new list changes the weight of its phrases, and so the norm of every list that holds one of them. A change is
therefore made to an embedded copy, by the embedded index's own rules, and the result is published as a new index.
"""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from luchs_corpus.errors import StoreError
from luchs_corpus.records import Page, PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer import failures
from luchs_indexer.embedded import EmbeddedIndex, Snapshot
from luchs_indexer.embedded.loads import Load
from luchs_indexer.engine.connection import Connection
from luchs_indexer.engine.generations import Generations, Head
from luchs_indexer.engine.lease import turn_to_publish
from luchs_indexer.engine.settings import Address, generations_kept
from luchs_indexer.engine.snapshot import EngineSnapshot
from luchs_indexer.engine.upload import upload
from luchs_indexer.identity import host_named


class EngineIndex:
    """A `ListIndex` at an `elasticsearch+…` or `opensearch+…` URL."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._kept = generations_kept()
        self._connection = Connection(Address.parse(location))
        self._place = self._connection.address.shown
        self._generations = Generations(self._connection)

    def __reduce__(self) -> tuple[type["EngineIndex"], tuple[str]]:
        return EngineIndex, (self._location,)

    def add(self, lists: Iterable[PhraseList], tally: Tally | None = None) -> int:
        with self._scratch() as copy, copy.new_load(tally) as load:
            load.read_lists(lists)
            return self._merge(copy, load)

    def replace_pages(self, pages: Iterable[Page], tally: Tally | None = None) -> int:
        with self._scratch() as copy, copy.new_load(tally) as load:
            load.read_pages(pages)
            return self._merge(copy, load)

    def remove_host(self, host: str) -> int:
        name = host_named(host)
        self._generations.published_head()
        with self._scratch() as copy, self._turn() as head:
            self._download(head, copy)
            if removed := copy.remove_host(name):
                self._publish(head, copy.snapshot())
            return removed

    def rollback(self) -> int:
        self._generations.published_head()
        with self._turn() as head:
            if not head.previous:
                raise failures.no_previous_generation(self._place, head.current)
            self._open(head, head.previous)
            self._generations.switch(head, head.published[head.previous], keep_previous=False)
            return head.previous

    def current(self) -> int:
        return self._generations.published_head().current

    def snapshot(self, generation: int | None = None) -> EngineSnapshot:
        head = self._generations.published_head()
        return self._open(head, head.current if generation is None else generation)

    def _open(self, head: Head, generation: int) -> EngineSnapshot:
        if generation not in head.published:
            raise failures.no_generation(self._place, generation, head.current)
        return EngineSnapshot(self._connection, head.published[generation])

    @contextmanager
    def _scratch(self) -> Iterator[EmbeddedIndex]:
        self._generations.head()  # Refuse a wrong address before a long read, not after it.
        with tempfile.TemporaryDirectory(prefix="luchs-") as folder:
            yield EmbeddedIndex(Path(folder))

    @contextmanager
    def _turn(self) -> Iterator[Head]:
        with turn_to_publish(self._connection):
            head = self._generations.head()
            for index in head.unfinished:
                self._generations.delete(index)
            yield head

    def _merge(self, copy: EmbeddedIndex, load: Load) -> int:
        with self._turn() as head:
            before = self._download(head, copy) if head.current else None
            return head.current if copy.merge(load) == before else self._publish(head, copy.snapshot())

    def _download(self, head: Head, copy: EmbeddedIndex) -> int:
        current = self._open(head, head.current)
        generation = copy.add(current.lists())
        if copy.snapshot().fingerprint != current.fingerprint:
            raise StoreError(
                f"The index at {self._place} is damaged: generation {head.current} is not as it was written. "
                "`luchs lists rollback` returns to the one before."
            )
        return generation

    def _publish(self, head: Head, snapshot: Snapshot) -> int:
        generation = max(head.published, default=0) + 1
        index = self._generations.new_index_name(generation)
        # The next publisher deletes whatever cannot be deleted now.
        try:
            upload(self._connection, snapshot, index, generation)
        except BaseException:
            with suppress(StoreError):
                self._generations.delete(index)
            raise
        self._generations.switch(head, index, keep_previous=True)
        with suppress(StoreError):
            self._generations.retire(self._kept)
        return generation
