"""Turning sightings into batches: small tables of the index's own shape, which wait on disk for their turn."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import BinaryIO

import numpy as np

from luchs_corpus.arrays import Ints
from luchs_indexer.embedded.schema import TABLE_FILES, Arrays
from luchs_indexer.identity import Sighting, content_hashes, spelling_penalty
from luchs_indexer.ragged import Ragged

PHRASES_PER_BATCH = 1 << 18


def batches(sightings: Iterable[Sighting]) -> Iterator[Arrays]:
    waiting, size = [], 0
    for sighting in sightings:
        waiting.append(sighting)
        size += len(sighting.keys)
        if size >= PHRASES_PER_BATCH:
            yield _tabulate(waiting)
            waiting, size = [], 0
    if waiting:
        yield _tabulate(waiting)


def write_batch(spool: BinaryIO, batch: Arrays) -> None:
    for name, dtype in TABLE_FILES.items():
        np.save(spool, batch[name].astype(dtype, copy=False), allow_pickle=False)


def read_batches(spool: BinaryIO) -> Iterator[Arrays]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield Arrays({name: np.load(spool) for name in TABLE_FILES})


class _Rows(defaultdict[str, int]):
    """Gives each distinct text the next row."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, texts: Iterable[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, texts), np.uint32)


def _tabulate(sightings: list[Sighting]) -> Arrays:
    phrases, spellings, labels = _Rows(), _Rows(), _Rows()
    lengths = np.array([len(each.keys) for each in sightings])
    batch = Arrays()

    batch["list.hash"] = content_hashes(map(Sighting.list_identity, sightings))
    batch["list.host"] = labels.of(each.host for each in sightings)
    in_key_order = phrases.of(chain.from_iterable(each.keys for each in sightings))
    batch.set_ragged("list.phrases", Ragged.of_lengths(in_key_order, lengths))

    batch["sighting.hash"] = content_hashes(map(Sighting.identity, sightings))
    batch["sighting.list"] = np.arange(len(sightings))
    batch["sighting.url"] = labels.of(each.url for each in sightings)
    batch["sighting.heading"] = labels.of(each.heading for each in sightings)
    as_spelt = spellings.of(chain.from_iterable(each.spellings.values() for each in sightings))
    batch.set_ragged("sighting.spellings", Ragged.of_lengths(as_spelt, lengths))

    batch["spelling.hash"] = content_hashes(spellings)
    batch.set_ragged("spelling.text", Ragged.of_texts(spellings))
    batch["spelling.penalty"] = np.fromiter(map(spelling_penalty, spellings), np.uint16)
    batch["spelling.phrase"] = np.empty(len(spellings), np.uint32)
    batch["spelling.phrase"][as_spelt] = phrases.of(chain.from_iterable(each.spellings for each in sightings))

    batch["label.hash"] = content_hashes(labels)
    batch.set_ragged("label.text", Ragged.of_texts(labels))
    batch["phrase.hash"] = content_hashes(phrases)
    return batch
