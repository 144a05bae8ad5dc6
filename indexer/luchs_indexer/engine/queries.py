"""The bodies of searches, in the part of the query language that both engines share."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from luchs_indexer.engine.documents import PhraseDocument
from luchs_indexer.similarity import squared_weights

TERMS_PER_QUERY = 50_000
MAX_CLAUSES = 500
"""Both engines may refuse 1,024, counting the clauses that they add themselves."""

Json = dict[str, Any]

_COSINE = """
    double sum = 0;
    for (long number : doc['numbers']) { sum += params.shares.getOrDefault(Long.toString(number), 0.0); }
    return sum / doc['norm'].value;
"""
_BUNDLE = {
    "init_script": "state.count = 0; state.size = 0; state.bytes = new byte[4096]",
    "map_script": """
        BytesRef packed = doc['packed'].value;
        int size = state.size;
        byte[] bytes = state.bytes;
        if (size + packed.length > bytes.length) {
            byte[] larger = new byte[2 * (size + packed.length)];
            System.arraycopy(bytes, 0, larger, 0, size);
            state.bytes = bytes = larger;
        }
        System.arraycopy(packed.bytes, packed.offset, bytes, size, packed.length);
        state.size = size + packed.length;
        state.count += 1;
    """,
    "combine_script": """
        byte[] used = new byte[(int) state.size];
        System.arraycopy(state.bytes, 0, used, 0, used.length);
        return ['count': state.count, 'lists': Base64.getEncoder().encodeToString(used)];
    """,
    "reduce_script": "return states",
}


def having(field: str, values: Sequence[object]) -> Iterator[Json]:
    """Queries that together match every document whose `field` has one of `values`."""
    for start in range(0, len(values), TERMS_PER_QUERY):
        yield {"terms": {field: values[start : start + TERMS_PER_QUERY]}}


def seed_shares(seeds: Sequence[PhraseDocument]) -> list[float]:
    """A list's cosine is the sum of its seeds' shares, over its norm."""
    squares = squared_weights(np.array([seed.count for seed in seeds]))
    return list(map(float, squares / np.sqrt(squares.sum())))


def by_cosine(seeds: Sequence[PhraseDocument]) -> Json:
    shares = list(zip(seeds, seed_shares(seeds), strict=True))
    if len(seeds) > MAX_CLAUSES:
        any_seed = {"bool": {"should": list(having("phrases", [seed.spelling for seed in seeds]))}}
        params = {"shares": {str(seed.number): share for seed, share in shares}}
        return {"script_score": {"query": any_seed, "script": {"source": _COSINE, "params": params}}}
    clauses = [
        {"constant_score": {"filter": {"term": {"phrases": seed.spelling}}, "boost": share}} for seed, share in shares
    ]
    over_norm = {"field": "norm", "modifier": "reciprocal"}
    return {"function_score": {"query": {"bool": {"should": clauses}}, "field_value_factor": over_norm}}


def bundled(query: Json, size: int) -> Json:
    """The best `size` lists, end to end in a few strings. As hits they would take several times as long."""
    best = {"sampler": {"shard_size": size}, "aggs": {"bundles": {"scripted_metric": _BUNDLE}}}
    return {"query": query, "size": 0, "track_total_hits": True, "aggs": {"best": best}}
