"""What a generation's index holds: a document for each list and for each phrase, and a manifest in its mapping."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Ints
from luchs_corpus.records import PhraseList
from luchs_indexer.embedded import Snapshot
from luchs_indexer.ragged import Ragged
from luchs_indexer.store import Stats

FORMAT_VERSION = 1
NUMBER = "<u4"
SETTINGS = {"number_of_shards": 1, "auto_expand_replicas": "0-1"}
FIELDS = {
    "list": {"type": "integer"},
    "phrases": {"type": "keyword", "doc_values": False},
    "numbers": {"type": "integer", "index": False},
    "norm": {"type": "double", "index": False},
    "packed": {"type": "binary", "doc_values": True},
    "phrase": {"type": "integer"},
}

_DOCUMENTS_PER_BLOCK = 4096


class Manifest(Struct):
    format: int
    stats: Stats
    fingerprint: str


class PackedList(Struct, array_like=True, gc=False):
    """All that scoring needs of a list, in one doc value, which the engine returns much faster than a source."""

    number: int
    hash: int
    host: int
    norm: float
    phrases: bytes
    counts: bytes
    spellings: str
    """One a line."""


class ListDocument(Struct, gc=False):
    number: int = msgspec.field(name="list")
    phrases: list[str]
    """In their usual spellings, of which no two are the same."""
    numbers: list[int]
    weights: list[float]
    norm: float
    sightings: list[PhraseList]
    packed: bytes


class PhraseDocument(Struct, gc=False):
    number: int = msgspec.field(name="phrase")
    spelling: str
    count: int


def lengths_of(lists: Collection[PackedList]) -> Ints:
    return np.array([len(each.phrases) for each in lists], np.int64) // np.dtype(NUMBER).itemsize


def phrases_of(lists: Collection[PackedList]) -> Ragged:
    phrases = np.frombuffer(bytearray().join([each.phrases for each in lists]), NUMBER)
    return Ragged.of_lengths(phrases, lengths_of(lists))


def phrase_id(key_hash: int) -> str:
    return f"p{key_hash:016x}"


def index_definition(snapshot: Snapshot, generation: int) -> dict[str, Any]:
    stats = msgspec.structs.replace(snapshot.stats(), generation=generation)
    manifest = Manifest(FORMAT_VERSION, stats, snapshot.fingerprint)
    return {
        "settings": SETTINGS | {"refresh_interval": -1},
        "mappings": {"dynamic": False, "properties": FIELDS, "_meta": manifest},
    }


def bulk_actions(snapshot: Snapshot) -> Iterator[bytes]:
    encode = msgspec.json.Encoder().encode
    for numbers, documents in ((snapshot.all_lists(), _list_documents), (snapshot.all_phrases(), _phrase_documents)):
        for start in range(0, len(numbers), _DOCUMENTS_PER_BLOCK):
            for name, document in documents(snapshot, numbers[start : start + _DOCUMENTS_PER_BLOCK]):
                yield b'{"index":{"_id":"%b"}}\n%b\n' % (name.encode(), encode(document))


def _list_documents(snapshot: Snapshot, lists: Ints) -> Iterator[tuple[str, Struct]]:
    phrases, offsets = snapshot.phrases(lists)
    counts, spellings = snapshot.counts(phrases), snapshot.spellings(phrases)
    numbers, weights = phrases.tolist(), (1 / counts).tolist()
    packed_phrases, packed_counts = phrases.astype(NUMBER), counts.astype(NUMBER)
    columns = (snapshot.table_rows(lists), snapshot.hashes(lists), snapshot.hosts(lists), snapshot.norms(lists))
    rows = zip(*map(np.ndarray.tolist, columns), snapshot.sightings(lists), pairwise(offsets.tolist()), strict=True)
    for number, list_hash, host, norm, sightings, bounds in rows:
        own = slice(*bounds)
        arrays = packed_phrases[own].tobytes(), packed_counts[own].tobytes()
        packed = msgspec.msgpack.encode(PackedList(number, list_hash, host, norm, *arrays, "\n".join(spellings[own])))
        yield (
            f"l{number:08x}",
            ListDocument(number, spellings[own], numbers[own], weights[own], norm, sightings, packed),
        )


def _phrase_documents(snapshot: Snapshot, phrases: Ints) -> Iterator[tuple[str, Struct]]:
    documents = map(PhraseDocument, phrases.tolist(), snapshot.spellings(phrases), snapshot.counts(phrases).tolist())
    return zip(map(phrase_id, snapshot.key_hashes(phrases).tolist()), documents, strict=True)
