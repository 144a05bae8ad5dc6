"""Every store gives the embedded index's answers, however many lists and seeds there are."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from luchs_corpus.records import PhraseList
from luchs_indexer import ranking, voting
from luchs_indexer.embedded import EmbeddedIndex
from luchs_indexer.engine import queries, search, snapshot
from luchs_indexer.lexicons import StoreLexicons
from luchs_indexer.locations import open_store
from luchs_indexer.queries import Query, TierQuery

WORDS = [f"Word {number}" for number in range(2500)]
SEED_SETS = [
    ["everywhere"],
    ["Word 700"],
    ["word 1", "WORD 2", "Word 30", "unheard of"],
    ["everywhere", "Word 3", "Word 90"],
    ["St. Louis", "松"],
    ["twin"],
    ["unheard of"],
    WORDS[:400],
    WORDS[200:2200],
]


def make_lists():
    chance = random.Random(0)
    for number in range(10_500):
        words = [WORDS[int(len(WORDS) ** chance.random()) - 1] for _ in range(chance.randint(3, 6))]
        items = [chance.choice([word, word, word.lower()]) for word in words]
        yield PhraseList(["everywhere", *items], f"https://host{number % 500}.example/{number}", f"List {number}")
    for number in range(400):  # These tie, across the edge of the last tier.
        yield PhraseList(["twin", "St. Louis", "松", f"only {number}"])
    for start in range(0, len(WORDS), 10):
        yield PhraseList(WORDS[start : start + 10])


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    index = EmbeddedIndex(tmp_path_factory.mktemp("reference"))
    index.add(make_lists())
    return StoreLexicons(index.snapshot(), "reference")


@pytest.fixture(scope="module")
def store(new_location, reference):
    """A copy, made in reverse so that nothing has the number that it has in the reference."""
    store = open_store(new_location())
    store.add(reversed(list(reference.store.lists())))
    return store


@pytest.fixture
def lexicons(store):
    return StoreLexicons(store.snapshot(), "copy")


def test_tiers(lexicons, reference):
    asked = [TierQuery(seeds, count) for seeds in SEED_SETS for count in (1, 4)]
    asked += [TierQuery(seeds, thresholds=[0.9, 0.05]) for seeds in SEED_SETS]
    assert lexicons.tiers(asked) == reference.tiers(asked)


def test_nothing_is_cut_at_10000_lists_or_1024_seeds(lexicons, reference):
    asked = [TierQuery(["everywhere"], thresholds=[0.0]), TierQuery(WORDS[:2000], thresholds=[0.0])]
    answers = lexicons.tiers(asked)
    assert answers == reference.tiers(asked)
    assert all(each.tiers[0].lists == each.similar_lists > 10_000 and not each.unknown for each in answers)


@pytest.mark.parametrize("name", ["default", "paper"])
def test_rankings(lexicons, reference, name):
    asked = [Query(seeds, ranking=name) for seeds in SEED_SETS]
    asked.append(Query(["Word 20", "Word 21"], not_=["Word 25"], ranking=name, evidence=True))
    answers = lexicons.expand(asked)
    assert answers == reference.expand(asked)
    assert answers[-1].phrases[0].lists


@pytest.mark.parametrize("depth", [30, 300])
def test_rankings_whose_clues_bring_in_only_their_closest_lists(lexicons, reference, monkeypatch, depth):
    asked = [Query(seeds) for seeds in SEED_SETS[:6]] + [Query(["Word 20", "Word 21"], not_=["Word 0"])]
    uncapped = reference.expand(asked)
    monkeypatch.setattr(voting, "DEPTH", depth)
    monkeypatch.setattr(ranking, "MOST_LISTS_READ", 0)
    assert lexicons.expand(asked) == reference.expand(asked) != uncapped


def test_a_copy_back_to_a_folder_is_the_same_index(store, reference, folder):
    copy = EmbeddedIndex(folder)
    copy.add(store.snapshot().lists())
    for each in (store.snapshot(), copy.snapshot()):
        assert (each.fingerprint, each.stats()) == (reference.fingerprint, reference.stats())


def test_threads_with_tiny_caches_and_tiny_requests(store, reference, monkeypatch):
    monkeypatch.setattr(snapshot, "PHRASES_CACHED", 5)
    monkeypatch.setattr(snapshot, "POSTINGS_CACHED", 50)
    monkeypatch.setattr(search, "LISTS_PER_BUNDLE", 150)
    monkeypatch.setattr(queries, "TERMS_PER_QUERY", 200)
    seed_sets = [["twin"], *(WORDS[start : start + 3] for start in range(50, 1000, 200))]

    def answers(lexicons, seeds):
        return lexicons.tiers([TierQuery(seeds)]), lexicons.expand([Query(seeds)])

    lexicons = StoreLexicons(store.snapshot(), "copy")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda seeds: answers(lexicons, seeds), seed_sets))
    assert found == [answers(reference, seeds) for seeds in seed_sets]
