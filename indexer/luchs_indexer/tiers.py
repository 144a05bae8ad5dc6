"""The paper's lexicons: unions of ever more of the lists that are most like the seeds."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from luchs_corpus.errors import SettingError
from luchs_indexer.ragged import first_places
from luchs_indexer.similarity import contenders, most_similar
from luchs_indexer.store import Store

MAX_TIERS = 100


class Tier(Struct):
    tier: int
    lists: int
    threshold: float | None
    """The cosine of the tier's last list, if it has any."""
    phrases: list[str]
    """By best list, then by phrase key, so that they begin with the phrases of the tier before."""


class Tiers(Struct):
    seeds: list[str]
    generation: int
    unknown: list[str]
    similar_lists: int
    tiers: list[Tier]


def tiers(store: Store, seeds: Sequence[str], count: int = 4, thresholds: Sequence[float] | None = None) -> Tiers:
    """`count` tiers by the paper's rank rule, or else one for each of `thresholds`, from the highest cosine down."""
    _check(count, thresholds)
    if thresholds is None:
        total, similar = contenders(store, seeds, lambda lists: tier_sizes(lists, count)[-1])
        sizes = tier_sizes(total, count)
    else:
        total, similar = contenders(store, seeds, lambda lists: 0, min(thresholds))
        sizes = sorted(int(np.count_nonzero(similar.cosines >= threshold)) for threshold in thresholds)

    best = most_similar(store, similar, sizes[-1])
    phrases = store.phrases(best.lists)
    firsts = first_places(phrases.values)
    spellings = store.spellings(phrases.values[firsts])
    ends = firsts.searchsorted(phrases.offsets[sizes]).tolist()
    return Tiers(
        seeds=list(seeds),
        generation=store.generation,
        unknown=similar.unknown,
        similar_lists=total,
        tiers=[
            Tier(tier, size, float(best.cosines[size - 1]) if size else None, spellings[: ends[tier]])
            for tier, size in enumerate(sizes)
        ],
    )


def tier_sizes(lists: int, count: int) -> list[int]:
    """⌊lists^(i/count)⌋ for each tier i."""
    return [_floor_of_power(lists, tier, count) if lists else 0 for tier in range(count)]


def _floor_of_power(base: int, numerator: int, denominator: int) -> int:
    # Floats alone make 8^(2/3) less than 4, so whole numbers choose between the two candidates.
    nearest: int = round(base ** (numerator / denominator))
    return nearest if nearest**denominator <= base**numerator else nearest - 1


def _check(count: int, thresholds: Sequence[float] | None) -> None:
    wanted = count if thresholds is None else len(thresholds)
    if not 1 <= wanted <= MAX_TIERS:
        raise SettingError(f"Cannot make {wanted} tiers. Ask for 1 to {MAX_TIERS}.")
    for threshold in () if thresholds is None else thresholds:
        if not 0 <= threshold <= 1:
            raise SettingError(f"The threshold {threshold} is not a cosine. Give a number from 0 to 1.")
