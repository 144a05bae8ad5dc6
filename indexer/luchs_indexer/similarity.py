"""The paper's vector space (section 4.2.2): phrase weights, and the cosine between seeds and lists."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Floats, Ints, owners
from luchs_corpus.phrases import phrase_key
from luchs_indexer.ragged import Ragged, run_starts, sorted_pairs
from luchs_indexer.store import Store

SIGNIFICANT_DIGITS = 12
_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(64)])


class Similar(NamedTuple):
    """The lists that share a phrase with the seeds, in no particular order."""

    lists: Ints
    cosines: Floats
    unknown: list[str]
    """The seeds that no list holds. They have no weight, and so no part in a cosine."""


def squared_weights(counts: Ints) -> Floats:
    """A phrase weighs 1 / (lists that hold it), and nothing if none does."""
    weights = np.zeros(len(counts))
    np.divide(1.0, counts, out=weights, where=counts > 0)
    return weights * weights


def norms(lists: Ragged, squares: Floats) -> Floats:
    """The length of each list's vector, given every phrase's squared weight."""
    return np.sqrt(np.add.reduceat(squares.take(lists.values), lists.offsets[:-1]))


def rounded(scores: Floats) -> Floats:
    """Positive scores without their last digits, which depend on the order of summing and would decide ties."""
    scale: Floats = _POWERS_OF_TEN[SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(scores)).astype(np.intp)]
    return (scores * scale).round() / scale


def similar_lists(store: Store, seeds: Sequence[str]) -> Similar:
    key_of = {seed: phrase_key(seed) for seed in seeds}
    postings = store.postings(_distinct_keys(key_of))
    return _scored(store, key_of, postings, postings.lengths())


def contenders(
    store: Store, seeds: Sequence[str], wanted: Callable[[int], int], threshold: float | None = None
) -> tuple[int, Similar]:
    """The number n of similar lists, and some that include the best `wanted(n)` and all that reach `threshold`.

    Much quicker than `similar_lists` when a seed is common.
    """
    key_of = {seed: phrase_key(seed) for seed in seeds}
    postings, counts, total = store.preselect(_distinct_keys(key_of), wanted, threshold)
    return total, _scored(store, key_of, postings, counts)


def most_similar(store: Store, similar: Similar, number: int) -> Similar:
    """The best `number` lists, best first. Of lists that tie, the lower content hash comes first."""
    lists, cosines, unknown = similar
    if 0 < number < len(lists):
        is_high = cosines >= np.partition(cosines, -number)[-number]
        lists, cosines = lists[is_high], cosines[is_high]
    # Lists that come in a few ordered runs, as the embedded index's do, are only merged by a stable sort.
    order = (-cosines).argsort(kind="stable")
    lists, cosines = lists[order], cosines[order]
    is_tied = np.zeros(len(lists), np.bool_)
    is_tied[1:] = cosines[1:] == cosines[:-1]
    is_tied[:-1] |= is_tied[1:]
    tied = lists[is_tied]
    lists[is_tied] = tied[np.lexsort((store.hashes(tied), -cosines[is_tied]))]
    return Similar(lists[:number], cosines[:number], unknown)


def most_similar_unordered(store: Store, similar: Similar, number: int) -> Ints:
    """The lists of `most_similar`, for which only the ties at the edge need breaking."""
    edge = np.partition(similar.cosines, -number)[-number]
    above, tied = similar.lists[similar.cosines > edge], similar.lists[similar.cosines == edge]
    return np.concatenate([above, tied[store.hashes(tied).argsort()[: number - len(above)]]])


def _distinct_keys(key_of: dict[str, str]) -> list[str]:
    return sorted(set(key_of.values()))


def _scored(store: Store, key_of: dict[str, str], postings: Ragged, counts: Ints) -> Similar:
    count_of = dict(zip(_distinct_keys(key_of), counts.tolist(), strict=True))
    squares = squared_weights(counts)

    hits, seeds = sorted_pairs(postings.values, owners(postings.offsets))
    starts = run_starts(hits)
    lists = hits[starts]
    products = np.add.reduceat(squares.take(seeds), starts)
    cosines = products / (store.norms(lists) * np.sqrt(squares[counts > 0].sum()))
    return Similar(lists, rounded(cosines), [seed for seed, key in key_of.items() if not count_of[key]])
