"""The searches that a snapshot makes. A generation never changes, so paging needs no point in time."""

from binascii import a2b_base64
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from luchs_corpus.errors import StoreError
from luchs_corpus.records import PhraseList
from luchs_indexer.engine.connection import Connection
from luchs_indexer.engine.documents import PackedList, PhraseDocument, phrases_of
from luchs_indexer.engine.queries import Json, bundled, by_cosine, having, seed_shares
from luchs_indexer.engine.settings import GENERATIONS

HITS_PER_PAGE = 10_000
LISTS_PER_BUNDLE = 100_000
MARGIN = 1e-4
"""The engine scores in float32, which is good to about 1e-7 for each step."""

_MSGPACK_ARRAY = b"\xdd"
_unpack = msgspec.msgpack.Decoder(list[PackedList]).decode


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

    def lists(self, field: str, values: Sequence[object], at_most: int) -> dict[int, PackedList]:
        """By number, the lists whose `field` has one of `values`. The engine sets room aside for `at_most`."""
        return {each.number: each for query in having(field, values) for each in self._all_lists(query, at_most)}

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
        query, at_most = by_cosine(seeds), sum(seed.count for seed in seeds)
        depth = wanted(at_most)
        size = depth + depth // 32 + 32  # A few more, so that ties at the edge seldom need another search.
        while size <= LISTS_PER_BUNDLE:
            total, lists = self._bundle(query, size)
            if len(lists) >= total or _reach_past_the_edge(lists, seeds, wanted(total), threshold):
                return total, lists
            size *= 4
        lists = list(self.lists("phrases", [seed.spelling for seed in seeds], at_most).values())
        return len(lists), lists

    def damaged(self) -> StoreError:
        return StoreError(
            f"The index at {self._connection.address.shown} is damaged: {self._index} is not as it was written. "
            "`luchs lists rollback` returns to the generation before."
        )

    def _bundle(self, query: Json, size: int) -> tuple[int, list[PackedList]]:
        """How many lists match, and the best `size` of them in no order."""
        answer = self._search(bundled(query, size))
        total, lists = answer["hits"]["total"]["value"], []
        for bundle in filter(None, answer["aggregations"]["best"]["bundles"]["value"] or ()):
            lists += _unpack(_MSGPACK_ARRAY + bundle["count"].to_bytes(4) + a2b_base64(bundle["lists"]))
        if len(lists) < min(total, size):
            raise self.damaged()
        return total, lists

    def _all_lists(self, query: Json, at_most: int) -> list[PackedList]:
        total, lists = self._bundle(query, min(at_most, LISTS_PER_BUNDLE))
        if len(lists) >= total:
            return lists
        # Bundles have no order to page by, so the lists are asked for by ranges of their numbers.
        last = self._search({"query": query, "size": 1, "_source": False, "sort": [{"list": "desc"}]})
        end = last["hits"]["hits"][0]["sort"][0] + 1
        return self._lists_within(query, 0, end, total)

    def _lists_within(self, query: Json, first: int, end: int, matches: int) -> list[PackedList]:
        parts, found = 2 + matches // LISTS_PER_BUNDLE, []
        for low, high in pairwise(first + (end - first) * part // parts for part in range(parts + 1)):
            within = {"bool": {"filter": [query, {"range": {"list": {"gte": low, "lt": high}}}]}}
            total, lists = self._bundle(within, LISTS_PER_BUNDLE)
            found += lists if len(lists) >= total else self._lists_within(query, low, high, total)
        return found

    def _having(self, field: str, values: Sequence[object], body: Json) -> Iterator[Json]:
        for terms in having(field, values):
            yield from self._all(body | {"query": terms})

    def _all(self, body: Json) -> Iterator[Json]:
        body = body | {"size": HITS_PER_PAGE}
        while True:
            hits = self._search(body)["hits"]["hits"]
            yield from hits
            if len(hits) < HITS_PER_PAGE:
                return
            body["search_after"] = hits[-1]["sort"]

    def _search(self, body: Json) -> Any:
        answer = self._request(
            "POST", "_search", {"track_total_hits": False} | body, allow_partial_search_results="false"
        )
        if answer["timed_out"] or answer["_shards"]["failed"]:
            raise StoreError(f"{self._connection.address.shown} gave only part of an answer. See the engine's log.")
        return answer

    def _request(self, method: str, endpoint: str, body: Json | None = None, **params: str) -> Any:
        answer = self._connection.request(method, f"/{self._index}/{endpoint}", body, tolerated={404}, **params)
        if answer is None:
            raise StoreError(
                f"The index at {self._connection.address.shown} was replaced while in use: {self._index} is gone. "
                f"Run the command again, or have the loaders keep more generations with {GENERATIONS}."
            )
        return answer


def _reach_past_the_edge(
    best: list[PackedList], seeds: Sequence[PhraseDocument], depth: int, threshold: float | None
) -> bool:
    """Whether the worst of the engine's best lists is clearly not wanted, and so none that it left out can be."""
    phrases, offsets = phrases_of(best)
    share_of = dict(zip([seed.number for seed in seeds], seed_shares(seeds), strict=True))
    is_seed, shares = np.isin(phrases, list(share_of)), np.zeros(len(phrases))
    shares[is_seed] = [share_of[phrase] for phrase in phrases[is_seed].tolist()]
    cosines = np.sort(np.add.reduceat(shares, offsets[:-1]) / [each.norm for each in best])
    edge = min(cosines[-depth] if depth else np.inf, np.inf if threshold is None else threshold)
    return bool(cosines[0] < edge * (1 - MARGIN))
