"""The searches that a snapshot makes. A generation never changes, so paging needs no point in time."""

from binascii import a2b_base64
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from luchs_corpus.errors import StoreError
from luchs_corpus.records import PhraseList
from luchs_indexer.engine.connection import Connection
from luchs_indexer.engine.documents import PackedList, PhraseDocument
from luchs_indexer.engine.settings import GENERATIONS
from luchs_indexer.similarity import squared_weights

HITS_PER_PAGE = 10_000
TERMS_PER_QUERY = 50_000
MAX_CLAUSES = 500
"""Both engines may refuse 1,024, counting the clauses that they add themselves."""
MARGIN = 1e-4
"""The engine scores in float32, which is good to about 1e-7 for each step."""

Json = dict[str, Any]

_PACKED: Json = {"stored_fields": "_none_", "docvalue_fields": ["packed"]}
_COSINE_SCRIPT = """
    double sum = 0;
    for (long number : doc['numbers']) { sum += params.shares.getOrDefault(Long.toString(number), 0.0); }
    return sum / doc['norm'].value;
"""
_unpack = msgspec.msgpack.Decoder(PackedList).decode


class Searcher:
    def __init__(self, connection: Connection, index: str) -> None:
        self._connection, self._index = connection, index

    def mapping(self) -> Json:
        mapping: Json = self._request("GET", "_mapping")[self._index]["mappings"]
        return mapping

    def phrases(self, field: str, values: Sequence[object]) -> dict[str, PhraseDocument]:
        """By id, the phrases whose `field` has one of `values`."""
        hits = self._having(field, values, {"sort": ["phrase"]})
        return {hit["_id"]: msgspec.convert(hit["_source"], PhraseDocument) for hit in hits}

    def lists(self, field: str, values: Sequence[object]) -> dict[int, PackedList]:
        """By number, the lists whose `field` has one of `values`."""
        lists = map(_packed_list, self._having(field, values, _PACKED | {"sort": ["list"]}))
        return {each.number: each for each in lists}

    def sightings(self, lists: Sequence[int] | None = None) -> Iterator[tuple[int, list[PhraseList]]]:
        """The numbers and sightings of some lists, or of all."""
        body = {"_source": ["sightings"], "sort": ["list"]}
        everything = {"query": {"range": {"list": {"gte": 0}}}}
        for hit in self._all(body | everything) if lists is None else self._having("list", lists, body):
            yield hit["sort"][0], msgspec.convert(hit["_source"]["sightings"], list[PhraseList])

    def best_lists(
        self, seeds: Sequence[PhraseDocument], wanted: Callable[[int], int], threshold: float | None
    ) -> tuple[int, list[PackedList]]:
        """How many lists hold a seed, and those that could be among the wanted best or reach the threshold."""
        body = _PACKED | {"query": _cosine_query(seeds), "sort": ["_score", "list"]}
        at_most = sum(seed.count for seed in seeds)
        first = self._search(body | {"size": _with_spares(wanted(at_most)), "track_total_hits": True})
        total, hits = first["total"]["value"], first["hits"]
        depth = wanted(total)

        def lowest_wanted() -> float:
            by_rank = np.inf if not depth else hits[depth - 1]["sort"][0] if depth <= len(hits) else 0.0
            return min(by_rank, np.inf if threshold is None else threshold) * (1 - MARGIN)

        while len(hits) < total and hits[-1]["sort"][0] >= lowest_wanted():
            size = _with_spares(depth - len(hits) if depth > len(hits) else 2 * (len(hits) - depth))
            if not (more := self._search(body | {"size": size, "search_after": hits[-1]["sort"]})["hits"]):
                raise self.damaged()
            hits += more
        lowest = lowest_wanted()
        return total, [_packed_list(hit) for hit in hits if hit["sort"][0] >= lowest]

    def damaged(self) -> StoreError:
        return StoreError(
            f"The index at {self._connection.address.shown} is damaged: {self._index} is not as it was written. "
            "`luchs lists rollback` returns to the generation before."
        )

    def _having(self, field: str, values: Sequence[object], body: Json) -> Iterator[Json]:
        for terms in _terms(field, values):
            yield from self._all(body | {"query": terms})

    def _all(self, body: Json) -> Iterator[Json]:
        body = body | {"size": HITS_PER_PAGE}
        while True:
            hits = self._search(body)["hits"]
            yield from hits
            if len(hits) < HITS_PER_PAGE:
                return
            body["search_after"] = hits[-1]["sort"]

    def _search(self, body: Json) -> Json:
        answer = self._request(
            "POST", "_search", {"track_total_hits": False} | body, allow_partial_search_results="false"
        )
        if answer["timed_out"] or answer["_shards"]["failed"]:
            raise StoreError(f"{self._connection.address.shown} gave only part of an answer. See the engine's log.")
        hits: Json = answer["hits"]
        return hits

    def _request(self, method: str, endpoint: str, body: Json | None = None, **params: str) -> Any:
        answer = self._connection.request(method, f"/{self._index}/{endpoint}", body, tolerated={404}, **params)
        if answer is None:
            raise StoreError(
                f"The index at {self._connection.address.shown} was replaced while in use: {self._index} is gone. "
                f"Run the command again, or have the loaders keep more generations with {GENERATIONS}."
            )
        return answer


def _cosine_query(seeds: Sequence[PhraseDocument]) -> Json:
    """Scores a list with its cosine: the sum of its seeds' shares, over its norm."""
    squares = squared_weights(np.array([seed.count for seed in seeds]))
    shares = list(zip(seeds, (squares / np.sqrt(squares.sum())).tolist(), strict=True))
    if len(seeds) > MAX_CLAUSES:
        any_seed = {"bool": {"should": list(_terms("phrases", [seed.spelling for seed in seeds]))}}
        params = {"shares": {str(seed.number): share for seed, share in shares}}
        return {"script_score": {"query": any_seed, "script": {"source": _COSINE_SCRIPT, "params": params}}}
    clauses = [
        {"constant_score": {"filter": {"term": {"phrases": seed.spelling}}, "boost": share}} for seed, share in shares
    ]
    over_norm = {"field": "norm", "modifier": "reciprocal"}
    return {"function_score": {"query": {"bool": {"should": clauses}}, "field_value_factor": over_norm}}


def _terms(field: str, values: Sequence[object]) -> Iterator[Json]:
    for start in range(0, len(values), TERMS_PER_QUERY):
        yield {"terms": {field: values[start : start + TERMS_PER_QUERY]}}


def _with_spares(hits: int) -> int:
    """A few more, so that ties at the edge seldom need another page."""
    return min(hits + hits // 32 + 32, HITS_PER_PAGE)


def _packed_list(hit: Json) -> PackedList:
    # Some versions leave out the padding, and too much does no harm.
    return _unpack(a2b_base64(hit["fields"]["packed"][0] + "=="))
