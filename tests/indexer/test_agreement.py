"""The index against a slow, obvious version of the same rules."""

import math
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from xxhash import xxh3_64_intdigest

from luchs_corpus.phrases import phrase_key
from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.embedded import EmbeddedIndex, batches, derive, preselection
from luchs_indexer.tiers import Tier, tiers

WORDS = ["ash", "Ash", "ASH", "ash.", "elm", "Elm", "ELM", "oak", "Oak", "fir", "yew", "Ölbaum", "C", "C++", "松", "-"]
URLS = ["", *(f"https://{host}.example/{page}" for host in "abc" for page in "12")]

phrase_lists = st.builds(
    PhraseList,
    st.lists(st.sampled_from(WORDS), min_size=2, max_size=6),
    st.sampled_from(URLS),
    st.sampled_from(["", "Trees"]),
)
loads = st.lists(phrase_lists, min_size=4, max_size=30)
seed_sets = st.lists(st.sampled_from([*WORDS, "unheard of"]), min_size=1, max_size=5)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


def slow_sightings(lists):
    found = set()
    for each in lists:
        keys = [phrase_key(item) for item in each.items]
        items = tuple(item for place, item in enumerate(each.items) if keys[place] and keys[place] not in keys[:place])
        if len(items) >= 3:
            found.add((items, each.url, each.heading))
    return found


def slow_lists(sightings):
    return {(urlsplit(url).hostname or "", *sorted(map(phrase_key, items))) for items, url, _ in sightings}


def slow_spelling(sightings, key):
    votes = Counter(item for items, _, _ in sightings for item in items if phrase_key(item) == key)
    return min(votes, key=lambda s: (-votes[s], s.islower() or s.isupper(), len(s), xxh3_64_intdigest(s.encode())))


def slow_tiers(sightings, seeds, count, thresholds):
    lists = slow_lists(sightings)
    holders = Counter(key for _, *keys in lists for key in keys)
    known = {phrase_key(seed) for seed in seeds} & set(holders)

    def square(keys):
        return math.fsum(holders[key] ** -2 for key in keys)

    ranked = []
    for host, *keys in lists:
        if shared := known & set(keys):
            cosine = float(f"{square(shared) / math.sqrt(square(known) * square(keys)):.12g}")
            ranked.append((-cosine, xxh3_64_intdigest("\n".join([host, *keys]).encode()), keys))
    ranked.sort()

    if thresholds:
        sizes = [sum(-minus >= threshold for minus, _, _ in ranked) for threshold in sorted(thresholds, reverse=True)]
    else:
        n = len(ranked)
        sizes = [max(size for size in range(n + 1) if size**count <= n**tier) for tier in range(count)]
    result = []
    for tier, size in enumerate(sizes):
        keys = dict.fromkeys(key for _, _, keys in ranked[:size] for key in keys)
        phrases = [slow_spelling(sightings, key) for key in keys]
        result.append(Tier(tier, size, -ranked[size - 1][0] if size else None, phrases))
    return len(ranked), [seed for seed in dict.fromkeys(seeds) if phrase_key(seed) not in known], result


@contextmanager
def new_index():
    """With batches and blocks so small that a few lists cross their edges."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(batches, "PHRASES_PER_BATCH", 12),
        patch.object(derive, "VALUES_PER_BLOCK", 5),
        patch.object(preselection, "FEW_LISTS", 1),
    ):
        yield EmbeddedIndex(Path(folder))


def assert_holds(snapshot, lists, seeds, count=4, thresholds=None):
    sightings = slow_sightings(lists)
    found = tiers(snapshot, seeds, count, thresholds)
    assert (found.similar_lists, found.unknown, found.tiers) == slow_tiers(sightings, seeds, count, thresholds)
    assert sorted((tuple(each.items), each.url, each.heading) for each in snapshot.lists()) == sorted(sightings)

    distinct = slow_lists(sightings)
    assert msgspec.structs.asdict(snapshot.stats()) == {
        "generation": snapshot.generation,
        "lists": len(distinct),
        "phrases": len({key for _, *keys in distinct for key in keys}),
        "postings": sum(len(keys) for _, *keys in distinct),
        "hosts": len({host for host, *_ in distinct} - {""}),
        "pages": len({url for _, url, _ in sightings} - {""}),
    }


@seeded
@given(loads, seed_sets, st.integers(1, 6), st.lists(st.floats(0, 1), min_size=1, max_size=3))
def test_answers_equal_the_slow_versions(lists, seeds, count, thresholds):
    with new_index() as index:
        index.add(lists, tally := Tally())
        assert_holds(index.snapshot(), lists, seeds, count)
        assert_holds(index.snapshot(), lists, seeds, thresholds=thresholds)
        assert tally.counts["lists added"] == index.snapshot().stats().lists
        assert tally.counts["lists added"] + sum(tally.skipped.values()) == len(lists)


@seeded
@given(loads, seed_sets, st.randoms(use_true_random=False))
def test_pieces_in_any_order_and_an_export_equal_one_load(lists, seeds, random):
    with new_index() as whole, new_index() as pieces, new_index() as copy:
        whole.add(lists)
        shuffled = random.sample(lists + lists[:3], len(lists) + 3)
        for piece in range(3):
            pieces.add(shuffled[piece::3])
        copy.add(pieces.snapshot().lists())
        for index in (pieces, copy):
            assert_holds(index.snapshot(), lists, seeds)
            assert index.snapshot().fingerprint == whole.snapshot().fingerprint


@seeded
@given(loads, st.lists(loads | st.sampled_from(["a.example", "b.example", None]), max_size=5), seed_sets)
def test_any_history_of_loads_removals_and_rollbacks(first, steps, seeds):
    with new_index() as index:
        index.add(first)
        held, previous = first, None
        for step in steps:
            if step is None:
                if previous is not None:
                    index.rollback()
                    held, previous = previous, None
            else:
                before = index.snapshot()
                if isinstance(step, str):
                    after = [each for each in held if urlsplit(each.url).hostname != step]
                    assert index.remove_host(step) == before.stats().lists - len(slow_lists(slow_sightings(after)))
                else:
                    after = held + step
                    index.add(step)
                changed = slow_sightings(after) != slow_sightings(held)
                assert (index.snapshot().generation != before.generation) == changed
                assert (index.snapshot().fingerprint != before.fingerprint) == changed
                if changed:
                    held, previous = after, held
            assert_holds(index.snapshot(), held, seeds)
