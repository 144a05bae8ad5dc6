import msgspec
import pytest

from luchs_corpus.errors import SettingError
from luchs_indexer.tiers import Tier, tier_sizes, tiers


def test_the_tiers_line_of_a_case_worked_by_hand(index):
    # Rome weighs 1/2 and the rest 1, so the cosines are 1.25 / √(1.25 × 2.25) and 0.25 / √(1.25 × 3.25).
    found = tiers(index.snapshot(), ["ROME", "turin", "Atlantis"], thresholds=[0.1, 0.9, 0.5])
    italian = ["Mantua", "Rome", "Turin"]
    assert msgspec.json.decode(msgspec.json.encode(found)) == {
        "seeds": ["ROME", "turin", "Atlantis"],
        "generation": 1,
        "unknown": ["Atlantis"],
        "similar_lists": 2,
        "tiers": [
            {"tier": 0, "lists": 0, "threshold": None, "phrases": []},
            {"tier": 1, "lists": 1, "threshold": 0.7453559925, "phrases": italian},
            {"tier": 2, "lists": 2, "threshold": 0.124034734589, "phrases": [*italian, "Bern", "Oslo", "Paris"]},
        ],
    }


def test_a_reported_threshold_selects_its_own_tier(index):
    [tier] = tiers(index.snapshot(), ["Rome", "Oslo"], count=1).tiers
    assert tiers(index.snapshot(), ["Rome", "Oslo"], thresholds=[tier.threshold]).tiers == [tier]


@pytest.mark.parametrize("seeds", [[], ["Atlantis"], ["", "?", "\ud800"]])
def test_with_no_similar_list_every_tier_is_empty(index, seeds):
    found = tiers(index.snapshot(), seeds)
    assert (found.similar_lists, found.unknown) == (0, seeds)
    assert found.tiers == [Tier(tier, 0, None, []) for tier in range(4)]


@pytest.mark.parametrize(
    ("lists", "count", "sizes"),
    [
        (8, 3, [1, 2, 4]),
        (1000, 3, [1, 10, 100]),
        (999, 3, [1, 9, 99]),
        (1, 4, [1, 1, 1, 1]),
        (10**8 - 1, 4, [1, 99, 9999, 999_999]),
    ],
)
def test_tier_sizes_are_exact_floors(lists, count, sizes):
    assert tier_sizes(lists, count) == sizes


@pytest.mark.parametrize(
    "options",
    [{"count": 0}, {"count": 101}, {"thresholds": []}, {"thresholds": [1.5]}, {"thresholds": [float("nan")]}],
)
def test_impossible_tiers_are_refused(index, options):
    with pytest.raises(SettingError):
        tiers(index.snapshot(), ["Rome"], **options)
