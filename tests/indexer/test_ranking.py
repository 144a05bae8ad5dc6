import random
from collections import Counter

import pytest

import luchs
from luchs import PhraseList
from luchs_indexer import ranking, voting

FRUIT = ["Apple", "Pear", "Plum", "Cherry", "Quince"]
LISTS = [
    FRUIT,
    ["apple", "pear", "plum", "Damson"],
    ["Apple", "Cherry", "Cherries (sour)", "Fig"],
    ["Pear", "Plums", "Quinces", "Cherries"],
    ["Apple", "Google", "Intel", "Nokia"],
    ["Apple", "Google", "Intel", "Oracle", "Sony"],
    ["Apple", "Google", "Cisco"],
    ["Nurse", "Romeo", "Juliet"],
    ["Accountant", "Login", "Sitemap"],
    ["Adam", "Adams", "Addams", "Adamson"],
]


def index_of(folder, lists):
    index = luchs.open_index(folder)
    index.add([PhraseList(items, f"http://site{sum(map(len, items))}.example/", "Things") for items in lists])
    return index


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("ranking") / "index", LISTS)


def phrases(expansion):
    return [each.phrase for each in expansion.phrases]


def test_the_sense_that_the_seeds_share_comes_first(index):
    expansion = index.expand(["APPLE", "pear", "durian"], top=3)
    assert phrases(expansion) == ["Plum", "Cherry", "Quince"]
    assert expansion.unknown == ["durian"]
    assert not index.expand(["Google", "Intel"]).weak
    assert [each.score for each in expansion.phrases] == sorted(
        (each.score for each in expansion.phrases), reverse=True
    )


@pytest.mark.parametrize(("unwanted", "wanted"), [(["Google"], {*FRUIT}), (["Cherry", "Plum"], {"Google", "Intel"})])
def test_negative_seeds_steer_away_from_a_sense(index, unwanted, wanted):
    steered = phrases(index.expand("apple", not_=unwanted))
    assert set(steered[:2]) <= wanted and not set(unwanted) & set(steered)


def test_variants_of_seeds_and_of_better_phrases_are_left_out(index):
    assert not {"Plums", "Quinces", "Cherries"} & set(phrases(index.expand(["apple", "pear", "plum"])))
    assert {"Adam", "Adams"} < set(phrases(index.expand("Addams")))
    assert "Adam" in phrases(index.expand("Adams", top=10**30))


@pytest.mark.parametrize("seeds", [["accountant", "nurse", "software engineer"], ["nurse"], ["unheard of"], ["?"], []])
def test_seeds_that_the_lists_barely_support_are_weak(index, seeds):
    expansion = index.expand(seeds)
    assert expansion.weak and all(each.score < 0.5 for each in expansion.phrases)


def test_copies_of_a_list_share_one_vote(tmp_path):
    index = index_of(tmp_path / "index", [["Oak", "Ash", "Elm"], ["Oak", "Ash", "Yew"], ["Oak", "Ash", "Fir"]])
    index.add([PhraseList(["Oak", "Offers", "Basket"], f"http://shop{number}.example/") for number in range(20)])
    assert phrases(index.expand("oak"))[0] == "Ash"


def test_evidence_is_the_lists_that_hold_the_phrase(index):
    [plum] = index.expand(["apple", "pear"], top=1, evidence=True).phrases
    assert sorted(each.items for each in plum.lists) == [LISTS[0], LISTS[1]]
    assert plum.lists[0].url.startswith("http://site") and plum.lists[0].heading == "Things"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"top": 0}, "top 0"), ({"not_": "APPLE"}, "both a seed"), ({"ranking": "x"}, "no ranking")],
)
def test_a_bad_query_is_refused(index, options, message):
    with pytest.raises(luchs.LuchsError, match=message):
        index.expand("apple", **options)


@pytest.mark.parametrize("seed", range(5))
def test_rankings_agree_with_tiers_and_slow_cosines_in_any_order_of_loading(tmp_path, seed):
    rng = random.Random(seed)
    words = [f"w{number}" for number in range(40)]
    lists = list({tuple(sorted(rng.sample(words, rng.randint(3, 7)))) for _ in range(150)})
    index, other = index_of(tmp_path / "one", lists), index_of(tmp_path / "two", lists[75:])
    index_of(tmp_path / "two", lists[:75])
    seeds, counts = rng.sample(words, 3), Counter(word for items in lists for word in items)

    def length(items):
        return sum(counts[word] ** -2 for word in items) ** 0.5

    summed = Counter()
    for items in lists:
        cosine = length(set(items) & set(seeds)) ** 2 / length(items) / length(seeds)
        summed.update({word: cosine for word in items if word not in seeds and cosine})
    assert {each.phrase: each.score for each in index.expand(seeds, ranking="paper").phrases} == pytest.approx(summed)

    tiers, ranked = index.tiers(seeds).tiers, index.expand(seeds).phrases
    assert ranked == luchs.open_index(other.location).expand(seeds).phrases
    assert ranked[:5] == index.expand(seeds, top=5).phrases
    for each in ranked:
        assert each.tier == next((tier.tier for tier in tiers if each.phrase in tier.phrases), None)


def test_the_shortcuts_for_common_clues_change_no_answer(tmp_path, monkeypatch):
    rng = random.Random(0)
    lists = [[f"Thing {int(300 ** rng.random())}" for _ in range(rng.randrange(3, 40))] for _ in range(1500)]
    index = index_of(tmp_path / "index", lists)

    def answers():
        return [
            index.expand([f"Thing {first}", f"Thing {first + 7}"], not_=unwanted, evidence=True)
            for first in (2, 20, 200)
            for unwanted in ([], ["Thing 1"])
        ]

    quick = answers()
    monkeypatch.setattr(ranking, "MOST_LISTS_READ", 0)
    monkeypatch.setattr(voting, "DENSE", 0)
    monkeypatch.setattr(voting, "ROUNDING_MARGIN", 0)
    assert all(each.phrases for each in quick) and quick == answers()


def test_a_common_seed_brings_in_only_its_closest_lists_but_counts_in_all(tmp_path, monkeypatch):
    close = [["Oak", "Ash", "Elm", tree] for tree in ("Yew", "Fir")] + [["Oak", "Yew", "Fir"]]
    far = [["Oak", f"Table {number}", f"Chair {number}"] for number in range(30)]
    with_rare_seed = [["Rowan", "Oak", "Willow", "Larch", "Zelkova"], ["Rowan", "Atkinson", "Bean"]]
    index = index_of(tmp_path / "index", close + far + with_rare_seed)
    assert "Table 0" in phrases(index.expand("Oak", top=100))
    monkeypatch.setattr(voting, "DEPTH", 3)
    assert set(phrases(index.expand("Oak", top=100))) == {"Ash", "Elm", "Yew", "Fir"}
    assert set(phrases(index.expand(["Oak", "Rowan"], top=3))) == {"Willow", "Larch", "Zelkova"}
