"""Turning sightings into batches: small tables of the index's own shape, which wait on disk for their turn."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import BinaryIO

import numpy as np

from luchs_corpus.arrays import bounds_of
from luchs_indexer.embedded.schema import TABLE_FILES, Arrays, offsets_of
from luchs_indexer.identity import Sighting, content_hash, content_hashes, spelling_penalty
from luchs_indexer.ragged import Ragged, first_places

PHRASES_PER_BATCH = 1 << 18


def batches(sightings: Iterable[Sighting]) -> Iterator[Arrays]:
    batch = _Batch()
    for sighting in sightings:
        batch.add(sighting)
        if len(batch.keys) >= PHRASES_PER_BATCH:
            yield batch.arrays()
            batch = _Batch()
    if batch.keys:
        yield batch.arrays()


def write_batch(spool: BinaryIO, batch: Arrays) -> None:
    for name, dtype in TABLE_FILES.items():
        np.save(spool, batch[name].astype(dtype, copy=False), allow_pickle=False)


def read_batches(spool: BinaryIO) -> Iterator[Arrays]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield Arrays({name: np.load(spool) for name in TABLE_FILES})


class _Batch:
    """Each sighting becomes numbers as it comes, while its texts are still in the processor's cache."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        """In the order of the pages."""
        self._phrases, self._spellings, self._labels = _numbering(), _numbering(), _numbering()
        self._columns = defaultdict[str, list[int]](list)
        self._lengths: list[int] = []

    def add(self, sighting: Sighting) -> None:
        columns, labels = self._columns, self._labels
        columns["list.hash"].append(content_hash(sighting.list_identity()))
        columns["list.host"].append(labels[sighting.host])
        columns["list.phrases"] += map(self._phrases.__getitem__, sighting.keys)
        columns["sighting.hash"].append(content_hash(sighting.identity()))
        columns["sighting.url"].append(labels[sighting.url])
        columns["sighting.heading"].append(labels[sighting.heading])
        columns["sighting.spellings"] += map(self._spellings.__getitem__, sighting.spellings.values())
        self._lengths.append(len(sighting.keys))
        self.keys += sighting.spellings

    def arrays(self) -> Arrays:
        batch = Arrays({name: np.array(values, TABLE_FILES[name]) for name, values in self._columns.items()})
        batch[offsets_of("list.phrases")] = batch[offsets_of("sighting.spellings")] = bounds_of(self._lengths)
        batch["sighting.list"] = np.arange(len(self._lengths))
        batch["phrase.hash"] = content_hashes(self._phrases)
        for table, texts in {"spelling": self._spellings, "label": self._labels}.items():
            batch[f"{table}.hash"] = content_hashes(texts)
            batch.set_ragged(f"{table}.text", Ragged.of_texts(texts))
        firsts = first_places(batch["sighting.spellings"]).tolist()
        batch["spelling.phrase"] = np.array([self._phrases[self.keys[place]] for place in firsts])
        batch["spelling.penalty"] = np.fromiter(map(spelling_penalty, self._spellings), np.uint16)
        return batch


def _numbering() -> defaultdict[str, int]:
    """Gives each distinct text the next row."""
    return defaultdict(count().__next__)
