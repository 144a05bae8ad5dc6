"""The paper's vector space (section 4.2.2): phrase weights, and the cosine between seeds and lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Floats, Ints
from luchs_corpus.phrases import phrase_key
from luchs_indexer.ragged import Ragged, run_starts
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
    keys = sorted(set(key_of.values()))
    postings = store.postings(keys)
    counts = postings.lengths()
    count_of = dict(zip(keys, counts.tolist(), strict=True))
    squares = squared_weights(counts)

    order = postings.values.argsort(kind="stable")
    hits = postings.values[order]
    starts = run_starts(hits)
    lists = hits[starts]
    products = np.add.reduceat(squares.repeat(counts)[order], starts)
    cosines = products / (store.norms(lists) * np.sqrt(squares[counts > 0].sum()))
    return Similar(lists, rounded(cosines), [seed for seed, key in key_of.items() if not count_of[key]])


def most_similar(store: Store, similar: Similar, number: int) -> Similar:
    """The best `number` lists, best first. Of lists that tie, the lower content hash comes first."""
    lists, cosines, unknown = similar
    if 0 < number < len(lists):
        contenders = cosines >= np.partition(cosines, -number)[-number]
        lists, cosines = lists[contenders], cosines[contenders]
    best = np.lexsort((store.hashes(lists), -cosines))[:number]
    return Similar(lists[best], cosines[best], unknown)
