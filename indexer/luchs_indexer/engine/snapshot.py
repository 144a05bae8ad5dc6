"""Reading one generation from a search engine.

A list arrives with everything that is known of it and of its phrases, so only `find`, `holders`, `closest`,
`preselect` and `shown` usually make a request.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

import msgspec
import numpy as np

from luchs_corpus.arrays import Floats, Ints, distinct, owners, ranges
from luchs_corpus.records import PhraseList
from luchs_indexer import failures
from luchs_indexer.engine.cache import Cache
from luchs_indexer.engine.connection import Connection
from luchs_indexer.engine.documents import (
    FORMAT_VERSION,
    Manifest,
    PackedList,
    PhraseDocument,
    lengths_of,
    phrase_id,
    phrases_of,
)
from luchs_indexer.engine.last_read import LastRead
from luchs_indexer.engine.search import Searcher
from luchs_indexer.engine.settings import Address
from luchs_indexer.identity import content_hashes
from luchs_indexer.ragged import Ragged
from luchs_indexer.store import Preselection, Stats

PHRASES_CACHED = 100_000
POSTINGS_CACHED = 1_000_000


class EngineSnapshot:
    """A `Store` that later loads do not change."""

    def __init__(self, connection: Connection, index: str) -> None:
        self._address, self._index = connection.address, index
        self._searcher = Searcher(connection, index)
        self._manifest = self._read_manifest()
        self.generation = self._manifest.stats.generation
        self.fingerprint = self._manifest.fingerprint
        self._keys = Cache[str, PhraseDocument | None](PHRASES_CACHED)
        self._phrases = Cache[int, PhraseDocument](PHRASES_CACHED)
        self._last_read = LastRead()
        self._holders = Cache[int, Ints](POSTINGS_CACHED)
        self._closest = Cache[tuple[int, int], Ints](POSTINGS_CACHED)
        self._lists = Cache[int, PackedList](POSTINGS_CACHED)

    def __reduce__(self) -> tuple[Callable[[Address, str], "EngineSnapshot"], tuple[Address, str]]:
        return _reopen, (self._address, self._index)

    def stats(self) -> Stats:
        return self._manifest.stats

    def lists(self) -> Iterator[PhraseList]:
        found = 0
        for _, sightings in self._searcher.sightings():
            found += 1
            yield from sightings
        if found != self.stats().lists:
            raise self._searcher.damaged()

    def shown(self, lists: Ints) -> list[PhraseList]:
        sightings = dict(self._searcher.sightings(lists.tolist()))
        self._require(lists.tolist(), sightings)
        return [sightings[number][0] for number in lists.tolist()]

    def find(self, keys: Sequence[str]) -> Ints:
        return np.array([phrase.number for phrase in self._look_up(keys) if phrase], np.uint32)

    def postings(self, keys: Sequence[str]) -> Ragged:
        counts = np.array([phrase.count if phrase else 0 for phrase in self._look_up(keys)], np.int64)
        return Ragged.of_lengths(self.holders(self.find(keys)).values, counts)

    def preselect(self, keys: Sequence[str], wanted: Callable[[int], int], threshold: float | None) -> Preselection:
        phrases = self._look_up(keys)
        seeds = [phrase for phrase in phrases if phrase]
        total, lists = self._searcher.best_lists(seeds, wanted, threshold) if seeds else (0, [])
        self._keep_lists(lists)
        postings = _holders_among(lists, [phrase.number if phrase else -1 for phrase in phrases])
        return Preselection(postings, np.array([phrase.count if phrase else 0 for phrase in phrases], np.int64), total)

    def holders(self, phrases: Ints) -> Ragged:
        rows = self._holders.get(phrases.tolist(), self._fetch_holders)
        lengths = np.fromiter(map(len, rows), np.int64)
        return Ragged.of_lengths(np.concatenate([np.empty(0, np.uint32), *rows]), lengths)

    def holders_among(self, phrases: Ints, lists: Ints) -> Ragged:
        return _holders_among(self._packed(lists), phrases.tolist())

    def closest(self, phrases: Ints, depths: Ints) -> Ints:
        is_rare = self.counts(phrases) <= depths
        asked = list(zip(phrases[~is_rare].tolist(), depths[~is_rare].tolist(), strict=True))
        common = self._closest.get(asked, self._fetch_closest)
        return distinct(np.concatenate([self.holders(phrases[is_rare]).values, *common]))

    def counts(self, phrases: Ints) -> Ints:
        if (places := self._last_read.places(phrases)) is not None:
            return self._last_read.counts[places].astype(np.int64)
        return np.array([phrase.count for phrase in self._documents(phrases.tolist())], np.int64)

    def spellings(self, phrases: Ints) -> list[str]:
        if (places := self._last_read.places(phrases)) is not None:
            return list(map(self._last_read.spellings.__getitem__, places.tolist()))
        return [phrase.spelling for phrase in self._documents(phrases.tolist())]

    def lengths(self, lists: Ints) -> Ints:
        return lengths_of(self._packed(lists))

    def hosts(self, lists: Ints) -> Ints:
        return np.array([each.host for each in self._packed(lists)], np.uint64)

    def norms(self, lists: Ints) -> Floats:
        return np.array([each.norm for each in self._packed(lists)], np.float64)

    def hashes(self, lists: Ints) -> Ints:
        return np.array([each.hash for each in self._packed(lists)], np.uint64)

    def phrases(self, lists: Ints) -> Ragged:
        packed = self._packed(lists)
        phrases = phrases_of(packed)
        self._last_read.keep(packed, phrases.values)
        return phrases

    def _read_manifest(self) -> Manifest:
        meta = self._searcher.mapping().get("_meta", {})
        if "format" in meta and meta["format"] != FORMAT_VERSION:
            raise failures.other_format(self._address.shown, meta["format"], FORMAT_VERSION)
        try:
            return msgspec.convert(meta, Manifest)
        except msgspec.ValidationError:
            raise self._searcher.damaged() from None

    def _look_up(self, keys: Sequence[str]) -> list[PhraseDocument | None]:
        return self._keys.get(keys, self._fetch_keys)

    def _documents(self, phrases: list[int]) -> list[PhraseDocument]:
        return self._phrases.get(phrases, self._fetch_phrases)

    def _packed(self, lists: Ints) -> list[PackedList]:
        return self._lists.get(lists.tolist(), self._fetch_lists)

    def _fetch_keys(self, keys: list[str]) -> dict[str, PhraseDocument | None]:
        ids = list(map(phrase_id, content_hashes(keys).tolist()))
        found = self._searcher.phrases("_id", ids)
        self._phrases.keep({phrase.number: phrase for phrase in found.values()})
        self._keys.keep(phrases := dict(zip(keys, map(found.get, ids), strict=True)))
        return phrases

    def _fetch_phrases(self, numbers: list[int]) -> dict[int, PhraseDocument]:
        phrases = {phrase.number: phrase for phrase in self._searcher.phrases("phrase", numbers).values()}
        self._require(numbers, phrases)
        self._phrases.keep(phrases)
        return phrases

    def _fetch_lists(self, numbers: list[int]) -> dict[int, PackedList]:
        lists = self._searcher.lists("list", numbers, len(numbers))
        self._require(numbers, lists)
        self._keep_lists(lists.values())
        return lists

    def _fetch_holders(self, phrases: list[int]) -> dict[int, Ints]:
        spellings, counts = self.spellings(np.array(phrases)), self.counts(np.array(phrases))
        lists = self._searcher.lists("phrases", spellings, int(counts.sum())).values()
        self._keep_lists(lists)
        postings = _holders_among(lists, phrases)
        if not np.array_equal(postings.lengths(), counts):
            raise self._searcher.damaged()
        holders = dict(zip(phrases, np.split(postings.values, postings.offsets[1:-1]), strict=True))
        # An empty array takes the room of some thirty postings.
        self._holders.keep(holders, len(postings.values) + 30 * len(holders))
        return holders

    def _fetch_closest(self, asked: list[tuple[int, int]]) -> dict[tuple[int, int], Ints]:
        closest = {(phrase, depth): self._closest_to(phrase, depth) for phrase, depth in asked}
        self._closest.keep(closest, sum(map(len, closest.values())))
        return closest

    def _closest_to(self, phrase: int, depth: int) -> Ints:
        _, lists = self._searcher.best_lists(self._documents([phrase]), lambda total: depth, None)
        self._keep_lists(lists)
        highest = sorted(each.norm for each in lists)[depth - 1]
        return np.array([each.number for each in lists if each.norm <= highest], np.uint32)

    def _keep_lists(self, lists: Collection[PackedList]) -> None:
        self._lists.keep({each.number: each for each in lists}, int(lengths_of(lists).sum()))

    def _require(self, numbers: list[int], found: Collection[int]) -> None:
        if not all(number in found for number in numbers):
            raise self._searcher.damaged()


def _reopen(address: Address, index: str) -> EngineSnapshot:
    return EngineSnapshot(Connection(address), index)


def _holders_among(lists: Collection[PackedList], phrases: list[int]) -> Ragged:
    """For each phrase, those of `lists` that hold it, ascending."""
    values, offsets = phrases_of(lists)
    holders = np.array([each.number for each in lists], np.uint32)[owners(offsets)]
    places = np.flatnonzero(np.isin(values, phrases))
    places = places[np.lexsort((holders[places], values[places]))]
    starts, ends = values[places].searchsorted(phrases), values[places].searchsorted(phrases, "right")
    return Ragged.of_lengths(holders[places][ranges(starts, ends)], ends - starts)
