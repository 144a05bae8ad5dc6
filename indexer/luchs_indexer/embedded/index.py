"""Changing an embedded index: every change is one new generation, or nothing."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from luchs_corpus.arrays import Flags
from luchs_corpus.errors import StoreError
from luchs_corpus.records import Page, PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer import failures
from luchs_indexer.embedded import files
from luchs_indexer.embedded.derive import derive, fingerprint, live_lists, statistics
from luchs_indexer.embedded.files import Extents
from luchs_indexer.embedded.folder import Folder, Head, Manifest
from luchs_indexer.embedded.loads import Load
from luchs_indexer.embedded.schema import DERIVED_FILES, TABLE_FILES, Arrays
from luchs_indexer.embedded.snapshot import Snapshot
from luchs_indexer.embedded.tables import create_tables, extend_tables
from luchs_indexer.filters import ALREADY_HELD, DUPLICATE, SUPERSEDED
from luchs_indexer.identity import content_hashes, host_named

# An index of up to this many bytes can be read through on opening and still open at once.
VERIFIED_ON_OPENING = 192 << 20


class EmbeddedIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = Folder(folder)

    def add(self, lists: Iterable[PhraseList], tally: Tally | None = None) -> int:
        """Add the lists that pass the filters, and return the generation that holds them."""
        with self.new_load(tally) as load:
            load.read_lists(lists)
            return self.merge(load)

    def replace_pages(self, pages: Iterable[Page], tally: Tally | None = None) -> int:
        """Like `add`, but each page loses the lists that it had before. Of two pages with one URL, the later counts."""
        with self.new_load(tally) as load:
            load.read_pages(pages)
            return self.merge(load)

    def new_load(self, tally: Tally | None = None) -> Load:
        return Load(self._folder, tally)

    def merge(self, load: Load) -> int:
        """Wait for the turn to publish, and return the generation that holds the load."""
        with self._folder.os_errors_explained():
            self._folder.path.mkdir(parents=True, exist_ok=True)
            with self._folder.locked():
                return self._merge(load)

    def remove_host(self, host: str) -> int:
        """Remove the lists of a host, given by name or by a URL, and return how many there were."""
        name, folder = host_named(host), self._folder
        with folder.os_errors_explained():
            folder.published_head()
            with folder.locked():
                head = folder.head()
                files.verify(folder.tables, head.tables)
                tables = files.mapped(folder.tables, head.tables)
                before = self._alive(head, tables)
                is_elsewhere = tables["label.hash"][tables["list.host"]] != content_hashes([name])
                alive = before & is_elsewhere[tables["sighting.list"]]
                removed = live_lists(tables, before) - live_lists(tables, alive)
                if removed:
                    self._publish(head, head.tables, alive)
                return removed

    def rollback(self) -> int:
        """Make the previous generation the current one again, and return its number."""
        folder = self._folder
        with folder.os_errors_explained():
            folder.published_head()
            with folder.locked():
                head = folder.head()
                if not head.previous:
                    raise failures.no_previous_generation(folder.path, head.current)
                Snapshot(folder.path, head.previous).verify()
                self._switch(Head(current=head.previous, latest=head.latest, tables=head.tables))
                return head.previous

    def current(self) -> int:
        with self._folder.os_errors_explained():
            return self._folder.published_head().current

    def snapshot(self, generation: int | None = None) -> Snapshot:
        with self._folder.os_errors_explained():
            head = self._folder.published_head()
        if generation is not None and generation > head.latest:
            raise failures.no_generation(self._folder.path, generation, head.current)
        try:
            snapshot = Snapshot(self._folder.path, head.current if generation is None else generation)
        except StoreError:
            if self._folder.head() == head:
                raise
            return self.snapshot(generation)  # A publisher swept the generation away as it was being opened.
        if snapshot.size <= VERIFIED_ON_OPENING:
            snapshot.verify()
        return snapshot

    def _merge(self, load: Load) -> int:
        folder = self._folder
        head = folder.head()
        if not head.current:
            folder.set_head(head)  # Claims the folder, so that a first load that is killed can be run again.
        extents = head.tables or create_tables(folder.tables)
        files.verify(folder.tables, extents)
        read = extend_tables(folder.tables, extents, load.batches())
        extents = files.seal(folder.tables, TABLE_FILES)
        tables = files.mapped(folder.tables, extents)

        before, rows = self._alive(head, tables), load.latest(read)
        alive = before & ~load.replaces(tables)
        alive[rows] = True
        unchanged = head.current and np.array_equal(alive, before)
        generation = head.current if unchanged else self._publish(head, extents, alive)

        ever = live_lists(tables, before | alive)
        added, held = ever - live_lists(tables, before), int(np.count_nonzero(before[rows]))
        load.tally.count("lists added", added)
        if removed := ever - live_lists(tables, alive):
            load.tally.count("lists removed", removed)
        skipped = {ALREADY_HELD: held, DUPLICATE: len(rows) - held - added, SUPERSEDED: len(read) - len(rows)}
        for reason, number in skipped.items():
            if number:
                load.tally.skip(reason, number=number)
        return generation

    def _alive(self, head: Head, tables: Arrays) -> Flags:
        """Which of the tables' sightings the current generation holds."""
        alive = np.zeros(len(tables["sighting.hash"]), np.bool_)
        if head.current:
            path, derived = self._folder.generation(head.current), self._folder.manifest(head.current).derived
            files.verify(path, derived)
            known = files.mapped(path, derived)["sighting.alive"]
            alive[: len(known)] = known
        return alive

    def _publish(self, head: Head, extents: Extents, alive: Flags) -> int:
        folder, generation = self._folder, head.latest + 1
        tables = files.mapped(folder.tables, extents)
        derived = derive(tables, alive)
        folder.sweep(head)
        path = folder.generation(generation)
        path.mkdir(parents=True)
        for name, values in derived.items():
            files.append(path, name, values)
        stats = statistics(generation, tables, derived)
        manifest = Manifest(stats, fingerprint(tables, alive), extents, files.seal(path, DERIVED_FILES))
        folder.set_manifest(generation, manifest)
        self._switch(Head(current=generation, previous=head.current, latest=generation, tables=extents))
        return generation

    def _switch(self, head: Head) -> None:
        self._folder.set_head(head)
        self._folder.sweep(head)
