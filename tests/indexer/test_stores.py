"""What every store does, run on each."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from luchs_corpus.errors import SettingError, StoreError
from luchs_corpus.records import Page, PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.filters import ALREADY_HELD, DUPLICATE, SUPERSEDED
from luchs_indexer.locations import open_store
from luchs_indexer.store import Stats
from luchs_indexer.tiers import tiers


@pytest.fixture
def store(new_location, cities):
    store = open_store(new_location())
    assert store.add(cities) == 1
    return store


def held(store):
    return sorted(store.snapshot().lists(), key=str)


def test_a_missing_index_says_how_to_make_one_and_an_empty_one_answers(new_location):
    store = open_store(new_location())
    for use in (store.snapshot, store.current, store.rollback, lambda: store.remove_host("a.example")):
        with pytest.raises(StoreError, match="luchs lists add"):
            use()
    assert store.add([]) == 1
    assert held(store) == []
    assert tiers(store.snapshot(), ["Rome"]).unknown == ["Rome"]


def test_a_snapshot_answers_the_whole_protocol_even_with_nothing_cached(store, cities):
    snapshot = store.snapshot
    assert snapshot().stats() == Stats(generation=1, lists=2, phrases=6, postings=7, hosts=2, pages=2)
    phrases = snapshot().find(["rome", "nowhere", "oslo", "rome"])
    assert snapshot().spellings(phrases) == ["Rome", "Oslo", "Rome"]
    assert snapshot().counts(phrases).tolist() == snapshot().holders(phrases).lengths().tolist() == [2, 1, 2]
    capitals, offsets = snapshot().postings(["nowhere", "oslo"])
    assert offsets.tolist() == [0, 0, 1]
    assert snapshot().holders_among(snapshot().find(["rome", "turin"]), capitals).lengths().tolist() == [1, 0]
    for depth in (1, 2, 3):
        closest = snapshot().closest(phrases[:1], np.array([depth]))
        assert sorted(snapshot().shown(closest), key=str) == cities[:depth]
    assert snapshot().shown(capitals) == cities[1:]
    assert snapshot().lengths(capitals).tolist() == [4]
    assert snapshot().norms(capitals).tolist() == [3.25**0.5]
    assert snapshot().spellings(snapshot().phrases(capitals).values) == ["Bern", "Oslo", "Paris", "Rome"]


def test_adding_what_is_there_publishes_nothing(store):
    assert store.add(store.snapshot().lists(), tally := Tally()) == 1
    assert (tally.counts, tally.skipped) == ({"lists added": 0}, {ALREADY_HELD: 2})


def test_a_load_refreshes_counts_weights_and_spellings(store):
    [before] = tiers(store.snapshot(), ["Mantua"], count=1).tiers
    urls = ["https://a.example/other", "https://c.example/"]
    assert store.add([PhraseList(["turin", "rome", "mantua"], url) for url in urls], tally := Tally()) == 2
    assert (tally.counts, tally.skipped) == ({"lists added": 1}, {DUPLICATE: 1})
    after = tiers(store.snapshot(), ["Mantua"], count=1)
    assert (before.phrases, before.threshold) == (["Mantua", "Rome", "Turin"], pytest.approx(1 / 1.5))
    assert (after.similar_lists, after.tiers[0].phrases) == (2, ["mantua", "Rome", "turin"])
    assert after.tiers[0].threshold == pytest.approx(0.5 / (1 / 4 + 1 / 9 + 1 / 4) ** 0.5)


def test_a_page_replaces_its_lists_and_the_later_of_two_counts(store, cities):
    url = cities[0].url
    first, later = PhraseList(["a", "b", "c"], url), PhraseList(["x", "y", "z"], url)
    pages = [Page(url, [first]), Page(cities[1].url, cities[1:]), Page(url, [later, PhraseList(["short"], url)])]
    assert store.replace_pages(pages, tally := Tally()) == 2
    assert held(store) == [cities[1], later]
    assert (tally.counts, tally.skipped[SUPERSEDED]) == ({"lists added": 1, "lists removed": 1}, 1)
    assert store.replace_pages([*pages, Page("https://a.example/never-seen", [])]) == 2


def test_a_list_lives_while_any_page_holds_it(store, cities):
    again = PhraseList(cities[0].items, "https://a.example/again")
    store.replace_pages([Page(again.url, [again]), Page(cities[0].url, [])])
    assert held(store) == [again, cities[1]]
    store.replace_pages([Page(again.url, [])])
    assert held(store) == cities[1:]


def test_removing_a_host(store, cities):
    assert store.remove_host("https://A.Example:443/page") == 1
    assert held(store) == cities[1:]
    assert tiers(store.snapshot(), ["Mantua"]).unknown == ["Mantua"]
    assert (store.remove_host("a.example"), store.current()) == (0, 2)
    with pytest.raises(SettingError, match="names no host"):
        store.remove_host("")


def test_rollback_goes_one_step_back_and_numbers_are_not_reused(store, cities, rivers):
    store.add(rivers)
    assert store.rollback() == store.current() == 1
    assert held(store) == cities
    with pytest.raises(StoreError, match="no generation before 1"):
        store.rollback()
    assert store.add(rivers) == 3


def test_a_snapshot_keeps_to_its_generation_and_can_be_pickled(store, cities, rivers):
    snapshot = store.snapshot()
    store.add(rivers)
    for pinned in (snapshot, pickle.loads(pickle.dumps(snapshot)), store.snapshot(1)):
        assert (pinned.generation, tiers(pinned, ["Po"]).unknown) == (1, ["Po"])
        assert pinned.fingerprint == snapshot.fingerprint != store.snapshot().fingerprint
    with pytest.raises(StoreError, match="no generation 3"):
        store.snapshot(3)


def test_a_failing_source_changes_nothing(store, cities, rivers):
    def failing():
        yield from rivers
        raise OSError("the source broke")

    with pytest.raises(OSError, match="the source broke"):
        store.add(failing())
    assert held(store) == cities


def test_concurrent_loaders_lose_nothing(new_location):
    location, lists = new_location(), [PhraseList(["a", "b", f"loader {number}"]) for number in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(lambda each: open_store(location).add([each]), lists)) == [1, 2, 3]
    assert held(open_store(location)) == lists
