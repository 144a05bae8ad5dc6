"""Reading one generation of an embedded index."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import pairwise
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np

from luchs_corpus.arrays import Floats, Ints, owners
from luchs_corpus.errors import StoreError
from luchs_corpus.records import PhraseList
from luchs_indexer.embedded import files
from luchs_indexer.embedded.folder import Folder
from luchs_indexer.embedded.numbering import SortedHashes
from luchs_indexer.embedded.postings import among, up_to
from luchs_indexer.embedded.preselection import preselect
from luchs_indexer.identity import content_hashes
from luchs_indexer.ragged import Ragged
from luchs_indexer.store import Preselection, Stats

SIGHTINGS_PER_EXPORT_BLOCK = 4096

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _damage_explained(
    read: Callable[Concatenate["Snapshot", Arguments], Result],
) -> Callable[Concatenate["Snapshot", Arguments], Result]:
    """A large index opens without being read through, so a read that fails may be the first sign of damage."""

    @wraps(read)
    def explained(snapshot: "Snapshot", /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return read(snapshot, *arguments, **keywords)
        except (IndexError, ValueError, MemoryError):
            snapshot.verify()
            raise

    return explained


class Snapshot:
    """A `Store` that later loads do not change. Its generation stays on disk for as long as it is open."""

    def __init__(self, folder: Path, generation: int) -> None:
        self.generation = generation
        self._folder = Folder(folder)
        with self._folder.os_errors_explained():
            weakref.finalize(self, self._folder.pin(generation).close)
            self._manifest = self._folder.manifest(generation)
            self._arrays = files.mapped(self._folder.tables, self._manifest.tables)
            self._arrays.update(files.mapped(self._folder.generation(generation), self._manifest.derived))
        self._lookup = SortedHashes(self._arrays["lookup.hash"], self._arrays["lookup.phrase"])

    def __reduce__(self) -> tuple[Callable[[Path, int, str], "Snapshot"], tuple[Path, int, str]]:
        return _reopen, (self._folder.path, self.generation, self.fingerprint)

    @property
    def fingerprint(self) -> str:
        return self._manifest.fingerprint

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in self._arrays.values())

    def stats(self) -> Stats:
        return self._manifest.stats

    def verify(self) -> None:
        """Read every file through, and raise `StoreError` for the first that is not as it was written."""
        with self._folder.os_errors_explained():
            files.verify(self._folder.tables, self._manifest.tables)
            files.verify(self._folder.generation(self.generation), self._manifest.derived)

    def lists(self) -> Iterator[PhraseList]:
        """Every list, once for each way in which a page shows it."""
        self.verify()
        sightings = self._arrays["list.sightings"]
        for start in range(0, len(sightings), SIGHTINGS_PER_EXPORT_BLOCK):
            yield from self._sightings(sightings[start : start + SIGHTINGS_PER_EXPORT_BLOCK])

    def all_lists(self) -> Ints:
        """In the order of the tables, in which they are quickest to read."""
        return self._arrays["ranked.list"].argsort()

    def all_phrases(self) -> Ints:
        return np.flatnonzero(self._arrays.ragged("phrase.lists").lengths())

    def table_rows(self, lists: Ints) -> Ints:
        """Numbers for lists that follow the order in which they were added."""
        return self._arrays["ranked.list"].take(lists)

    def key_hashes(self, phrases: Ints) -> Ints:
        return self._arrays["phrase.hash"].take(phrases)

    def sightings(self, lists: Ints) -> list[list[PhraseList]]:
        """Each list in all the ways in which pages show it, by content hash."""
        rows, offsets = self._sighting_rows(lists)
        sightings = list(self._sightings(rows))
        return [sightings[first:end] for first, end in pairwise(offsets.tolist())]

    @_damage_explained
    def shown(self, lists: Ints) -> list[PhraseList]:
        rows, offsets = self._sighting_rows(lists)
        return list(self._sightings(rows[offsets[:-1]]))

    @_damage_explained
    def find(self, keys: Sequence[str]) -> Ints:
        phrases = self._lookup.find(content_hashes(keys))[1]
        return phrases[self.counts(phrases) > 0]

    @_damage_explained
    def postings(self, keys: Sequence[str]) -> Ragged:
        found, phrases = self._lookup.find(content_hashes(keys))
        postings = self.holders(phrases)
        counts = np.zeros(len(keys), np.int64)
        counts[found] = postings.lengths()
        return Ragged.of_lengths(postings.values, counts)

    @_damage_explained
    def preselect(self, keys: Sequence[str], wanted: Callable[[int], int], threshold: float | None) -> Preselection:
        found, phrases = self._lookup.find(content_hashes(keys))
        known = iter(self._postings(phrases))
        rows = [next(known) if is_found else np.empty(0, np.uint32) for is_found in found.tolist()]
        return preselect(rows, self._arrays["ranked.norm"], wanted, threshold)

    @_damage_explained
    def holders(self, phrases: Ints) -> Ragged:
        return self._arrays.ragged("phrase.lists").take(phrases)

    @_damage_explained
    def holders_among(self, phrases: Ints, lists: Ints) -> Ragged:
        return among(self._postings(phrases), np.sort(lists))

    @_damage_explained
    def closest(self, phrases: Ints, depths: Ints) -> Ints:
        rows, norms = self._postings(phrases), self._arrays["ranked.norm"]
        lasts = [row[:depth][-1] for row, depth in zip(rows, depths.tolist(), strict=True)]
        return up_to(rows, norms, norms[lasts])

    @_damage_explained
    def counts(self, phrases: Ints) -> Ints:
        return self._arrays.ragged("phrase.lists").lengths_of(phrases)

    @_damage_explained
    def lengths(self, lists: Ints) -> Ints:
        return self._arrays.ragged("ranked.phrases").lengths_of(lists)

    @_damage_explained
    def hosts(self, lists: Ints) -> Ints:
        return self._arrays["label.hash"].take(self._arrays["list.host"].take(self.table_rows(lists)))

    @_damage_explained
    def norms(self, lists: Ints) -> Floats:
        norms = self._arrays["ranked.norm"].take(lists)
        if not (norms > 0).all():
            raise ValueError("Every list has a norm.")
        return norms

    @_damage_explained
    def hashes(self, lists: Ints) -> Ints:
        return self._arrays["list.hash"].take(self.table_rows(lists))

    @_damage_explained
    def phrases(self, lists: Ints) -> Ragged:
        return self._arrays.ragged("ranked.phrases").take(lists)

    @_damage_explained
    def spellings(self, phrases: Ints) -> list[str]:
        return self._texts("phrase.text", phrases)

    def _postings(self, phrases: Ints) -> list[Ints]:
        return self._arrays.ragged("phrase.lists").views(phrases)

    def _sighting_rows(self, lists: Ints) -> Ragged:
        rows, offsets = self._arrays.ragged("list.sightings").take(self.table_rows(lists))
        return Ragged(rows[np.lexsort((self._arrays["sighting.hash"][rows], owners(offsets)))], offsets)

    def _sightings(self, rows: Ints) -> Iterator[PhraseList]:
        spellings = self._arrays.ragged("sighting.spellings").take(rows)
        items = self._texts("spelling.text", spellings.values)
        urls = self._texts("label.text", self._arrays["sighting.url"][rows])
        headings = self._texts("label.text", self._arrays["sighting.heading"][rows])
        for (first, end), url, heading in zip(pairwise(spellings.offsets.tolist()), urls, headings, strict=True):
            yield PhraseList(items[first:end], url, heading)

    def _texts(self, name: str, rows: Ints) -> list[str]:
        texts = self._arrays.ragged(name).take(rows).texts()
        if len(texts) != len(rows):
            raise ValueError("Each row holds one line.")
        return texts


def _reopen(folder: Path, generation: int, fingerprint: str) -> Snapshot:
    snapshot = Snapshot(folder, generation)
    if snapshot.fingerprint != fingerprint:
        raise StoreError(f"The index at {folder} was replaced by another while in use. Run the command again.")
    return snapshot
