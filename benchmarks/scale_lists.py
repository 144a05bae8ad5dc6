"""Build synthetic Zipf lists into both stores, and time their tiers against a plain query on the same engine.

python tests/opensearch.py WORK/server 9299 3g &
python benchmarks/scale_lists.py build WORK --lists 5000000 --engine http://127.0.0.1:9299
python benchmarks/scale_lists.py time WORK --lists 5000000 --engine http://127.0.0.1:9299

The plain query has an index of its own, with nothing but the phrases, so that our larger documents do not slow it.
It counts the lists that hold a seed, fetches the best n^(3/4) by the engine's own score, and unites their phrases.
"""

import argparse
import resource
import statistics
import time
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import msgspec
import numpy as np
from opensearchpy import OpenSearch

from luchs_corpus.records import PhraseList
from luchs_indexer.locations import open_store
from luchs_indexer.tiers import tier_sizes, tiers

MEAN_LENGTH = 11
LISTS_PER_HOST = 50
BLOCK = 10_000
WARM_UP = 50


def zipf_lists(count):
    """There are as many possible phrases as lists, and the one of rank r is drawn in proportion to 1 / r."""
    random = np.random.default_rng(0)
    for start in range(0, count, BLOCK):
        bounds = np.append(0, (2 + random.geometric(1 / (MEAN_LENGTH - 2), min(BLOCK, count - start))).cumsum())
        items = [f"Phrase {rank}" for rank in (count ** random.random(bounds[-1])).astype(np.int64).tolist()]
        for number, (first, end) in enumerate(pairwise(bounds.tolist()), start):
            yield PhraseList(items[first:end], f"https://host{number // LISTS_PER_HOST}.example/{number // 5}")


def seed_sets(lists, count):
    """Three phrases of one list each, so that common phrases are asked for as often as they occur."""
    distinct = (list(dict.fromkeys(each.items)) for each in zipf_lists(lists))
    return list(islice((items[:3] for items in distinct if len(items) >= 3), count))


class Setup:
    def __init__(self, folder, lists, engine):
        self.lists = lists
        self.embedded = partial(open_store, folder / f"embedded-{lists}")
        self.engine = partial(open_store, f"opensearch+{engine}/zipf-{lists}")
        self.client, self.plain = OpenSearch(engine, timeout=3600), f"plain-{lists}"

    def build_embedded(self):
        self.embedded().add(zipf_lists(self.lists))
        print(self.embedded().snapshot().stats())
        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")

    def build_engine(self):
        self.engine().add(self.embedded().snapshot().lists())

    def build_plain(self):
        settings = {"number_of_shards": 1, "number_of_replicas": 0, "refresh_interval": -1}
        mappings = {"properties": {"phrases": {"type": "keyword", "doc_values": False}}}
        self.client.indices.delete(index=self.plain, ignore_unavailable=True)
        self.client.indices.create(index=self.plain, body={"settings": settings, "mappings": mappings})
        lists, encoder = self.embedded().snapshot().lists(), msgspec.json.Encoder()
        while block := list(islice(lists, BLOCK)):
            lines = encoder.encode_lines([line for each in block for line in ({"index": {}}, {"phrases": each.items})])
            if self.client.bulk(index=self.plain, body=lines.decode(), filter_path="errors")["errors"]:
                raise SystemExit("The engine refused a document.")
        self.client.indices.refresh(index=self.plain)
        self.client.indices.flush(index=self.plain)

    def plain_tiers(self, seeds):
        query = {"bool": {"should": [{"term": {"phrases": seed}} for seed in seeds]}}
        sizes = tier_sizes(self.client.count(index=self.plain, body={"query": query})["count"], 4)
        body, hits = {"query": query, "track_total_hits": False}, []
        if sizes[-1] > BLOCK:
            body["sort"] = ["_score", "_doc"]
        while len(hits) < sizes[-1]:
            after = {"search_after": hits[-1]["sort"]} if hits else {}
            size = min(BLOCK, sizes[-1] - len(hits))
            hits += self.client.search(index=self.plain, body=body | after, size=size)["hits"]["hits"]
        return [{phrase for hit in hits[:size] for phrase in hit["_source"]["phrases"]} for size in sizes]

    def time(self, count):
        opening = statistics.median(seconds(lambda: self.embedded().snapshot()) for _ in range(5))
        print(f"opening the embedded index: {opening * 1000:.1f} ms")
        embedded, engine = self.embedded().snapshot(), self.engine().snapshot()
        ways = {"plain": self.plain_tiers, "engine": partial(tiers, engine), "embedded": partial(tiers, embedded)}
        queries, medians = seed_sets(self.lists, WARM_UP + count), {}
        for name, way in ways.items():
            times = [seconds(way, seeds) * 1000 for seeds in queries][WARM_UP:]
            medians[name] = statistics.median(times)
            print(f"{name:9} median {medians[name]:8.2f} ms, 95% {np.percentile(times, 95):8.2f} ms,", end=" ")
            print(f"{medians['plain'] / medians[name]:.1f} times the plain query's speed")
        similar = [tiers(embedded, seeds).similar_lists for seeds in queries[WARM_UP:]]
        print(f"similar lists: {statistics.median(similar):,.0f} at the median, {max(similar):,} at most")
        same = sum(tiers(engine, seeds).tiers == tiers(embedded, seeds).tiers for seeds in queries[:WARM_UP])
        print(f"identical tiers in both stores: {same} of {WARM_UP}")


def seconds(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["build", "time"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lists", type=int, default=5_000_000)
    parser.add_argument("--engine", default="http://127.0.0.1:9299", help="an OpenSearch server")
    parser.add_argument("--parts", nargs="+", default=["embedded", "plain", "engine"], help="what to build")
    parser.add_argument("--queries", type=int, default=200, help="how many to time")
    options = parser.parse_args()
    setup = Setup(options.folder, options.lists, options.engine)
    if options.command == "time":
        setup.time(options.queries)
    else:
        for part in options.parts:
            print(f"{part}: built in {seconds(getattr(setup, f'build_{part}')):,.0f} s", flush=True)
