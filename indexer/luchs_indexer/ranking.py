"""Ranked expansion."""

import numpy as np

from luchs_indexer.queries import Expansion, Query, RankedPhrase
from luchs_indexer.similarity import most_similar, similar_lists
from luchs_indexer.store import Store


def expand(store: Store, query: Query) -> Expansion:
    similar = similar_lists(store, query.seeds)
    best = most_similar(store, similar, 100)
    phrases = store.phrases(best.lists)
    numbers, first, which = np.unique(phrases.values, return_index=True, return_inverse=True)
    scores = np.bincount(which, best.cosines.repeat(phrases.lengths()))
    top = np.lexsort((first, -scores))[: query.top]
    ranked = [
        RankedPhrase(*each, None) for each in zip(store.spellings(numbers[top]), scores[top].tolist(), strict=True)
    ]
    return Expansion(query.seeds, store.generation, similar.unknown, not ranked, ranked)
