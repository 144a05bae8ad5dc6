"""The lists that vote, and the phrases that they can vote for."""

from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Flags, Floats, Ints, owners
from luchs_indexer.ragged import run_starts, sorted_pairs
from luchs_indexer.similarity import rounded
from luchs_indexer.store import Store


class Ballot(NamedTuple):
    """Which lists hold which phrases. Both are in an order that does not depend on the store."""

    lists: Ints
    phrases: Ints
    """By first list, then by key."""
    rows: Ints
    columns: Ints
    """For each phrase of each list, its place in `lists` and in `phrases`."""

    @classmethod
    def of(cls, store: Store, lists: Ints) -> "Ballot":
        held = store.phrases(lists)
        ordered, order = sorted_pairs(held.values, np.arange(len(held.values)))
        starts = run_starts(ordered)
        firsts = order[starts]
        places = np.zeros(len(order), np.int64)
        places[firsts] = 1
        is_first = places > 0
        places[order] = (places.cumsum() - 1)[firsts].repeat(np.diff(starts, append=len(order)))
        return cls(lists, held.values[is_first], owners(held.offsets), places)

    def among(self, phrases: Ints) -> Flags:
        """Which of the ballot's phrases are these."""
        return places_in(phrases, self.phrases) >= 0

    def share_a_list(self, place: int, other: int) -> bool:
        return not set(self.rows[self.columns == place]).isdisjoint(self.rows[self.columns == other])

    def holds(self, seeds: Ints) -> Floats:
        """One where a list holds a seed."""
        seed = places_in(seeds, self.phrases)[self.columns]
        holds = np.zeros((len(self.lists), len(seeds)))
        holds[self.rows[seed >= 0], seed[seed >= 0]] = 1
        return holds

    def votes(self, weights: Floats) -> Floats:
        """Each phrase's votes, given each list's."""
        return np.bincount(self.columns, weights[self.rows]).astype(np.float64, copy=False)


def places_in(known: Ints, values: Ints) -> Ints:
    """Where each value is among the distinct `known` ones, or -1."""
    if not len(known):
        return np.full(len(values), -1)
    order = known.argsort()
    places = order.take(known[order].searchsorted(values), mode="clip")
    return np.where(known[places] == values, places, -1)


def best_first(votes: Floats) -> Ints:
    """The places that have votes. Ties stay in the ballot's order."""
    places = votes.nonzero()[0]
    return places[(-rounded(votes[places])).argsort(kind="stable")]
