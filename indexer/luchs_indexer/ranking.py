"""Ranked expansion: from the votes of lists to the phrases that a caller sees."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import compress, islice

import numpy as np

from luchs_corpus import english
from luchs_corpus.arrays import Floats, Ints
from luchs_corpus.errors import SettingError
from luchs_corpus.phrases import phrase_key
from luchs_corpus.records import PhraseList
from luchs_indexer.ballot import Ballot, best_first, places_in
from luchs_indexer.queries import DEFAULT_TIERS, Expansion, Query, RankedPhrase
from luchs_indexer.similarity import Similar, contenders, most_similar, most_similar_unordered, rounded, similar_lists
from luchs_indexer.store import Store
from luchs_indexer.tiers import tier_sizes
from luchs_indexer.voting import support, vote

Spelt = Iterator[tuple[int, str]]
"""Places in a ballot, with their phrases."""

ENOUGH_SUPPORT = 0.5
LISTS_SHOWN = 3
MOST_LISTS_READ = 1000
_ACCENTS = re.compile("[\u0300-\u036f]")


def expand(store: Store, query: Query) -> Expansion:
    wanted, unwanted = (sorted(set(map(phrase_key, phrases))) for phrases in (query.seeds, query.not_))
    _check(query, set(wanted) & set(unwanted))
    # Under the paper's ranking every similar list votes. Ours needs only those of the tiers, to label its phrases.
    if query.ranking == "paper":
        similar = similar_lists(store, query.seeds)
        total = len(similar.lists)
    else:
        total, similar = contenders(store, query.seeds, lambda lists: tier_sizes(lists, DEFAULT_TIERS)[-1])
    if not total:
        return Expansion(query.seeds, store.generation, similar.unknown, True, [])

    seeds, negatives = store.find(wanted), store.find(unwanted)
    if query.ranking == "paper":
        lists, weights, _ = most_similar(store, similar, total)
        ballot = Ballot.of(store, lists)
    else:
        ballot, weights = vote(store, seeds, negatives)
    given = ballot.among(np.concatenate([seeds, negatives]))
    votes = ballot.votes(weights) * ~given
    ranked = best_first(votes)
    backing = support(ballot, seeds, len(wanted), ranked, votes)

    spelt = _spelt(store, ballot, ranked, query.top)
    if query.ranking == "default":
        spelt = _without_variants(spelt, ballot, _spelt(store, ballot, given.nonzero()[0], len(given)))
        votes = votes * backing / (votes.max() or 1)
    chosen = dict(islice(spelt, min(query.top, len(ranked))))
    places = np.fromiter(chosen, np.int64, len(chosen))
    phrases = list(
        map(
            RankedPhrase,
            chosen.values(),
            rounded(votes[places]).tolist(),
            _tiers(store, similar, total, ballot.phrases[places]),
        )
    )
    if query.evidence:
        for phrase, lists_shown in zip(phrases, _evidence(store, ballot, weights, places), strict=True):
            phrase.lists = lists_shown
    return Expansion(query.seeds, store.generation, similar.unknown, backing < ENOUGH_SUPPORT, phrases)


def _check(query: Query, contradictory: set[str]) -> None:
    if query.ranking not in ("default", "paper"):
        raise SettingError(f"There is no ranking '{query.ranking}'. Choose from: default, paper.")
    if query.top < 1:
        raise SettingError(f"Cannot give the top {query.top} phrases. Ask for 1 or more.")
    if contradictory - {""}:
        raise SettingError(f"'{max(contradictory)}' is both a seed and unwanted. Leave it out of one.")


def _spelt(store: Store, ballot: Ballot, places: Ints, top: int) -> Spelt:
    block = top + 10
    for start in range(0, len(places), block):
        some = places[start : start + block]
        yield from zip(some.tolist(), store.spellings(ballot.phrases[some]), strict=True)


def _without_variants(spelt: Spelt, ballot: Ballot, given: Spelt) -> Spelt:
    """Of "Malmö" and "Malmo", only the better. But if a list holds both "Adam" and "Adams", they are two things."""
    firsts = {variant_key(spelling): place for place, spelling in given}
    for place, spelling in spelt:
        first = firsts.setdefault(variant_key(spelling), place)
        if first == place or ballot.share_a_list(first, place):
            yield place, spelling


def variant_key(spelling: str) -> str:
    """The same for phrases that differ only in accents, spacing, a leading "the" or a plural."""
    key = phrase_key(spelling)
    if not key.isascii():
        key = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return english.singular(key.removeprefix(english.DEFINITE_ARTICLE + " ")).replace(" ", "")


def _tiers(store: Store, similar: Similar, total: int, phrases: Ints) -> list[int | None]:
    sizes = tier_sizes(total, DEFAULT_TIERS)
    if sizes[-1] <= MOST_LISTS_READ:
        return _first_tiers(store, similar, sizes, phrases)
    # The phrases that the other tiers lack are the rarer ones, whose postings are shorter than the last tier's lists.
    tiers = _first_tiers(store, similar, sizes[:-1], phrases)
    lists = most_similar_unordered(store, similar, sizes[-1])
    lacking = [place for place, tier in enumerate(tiers) if tier is None]
    for place in compress(lacking, store.holders_among(phrases[lacking], lists).lengths()):
        tiers[place] = len(sizes) - 1
    return tiers


def _first_tiers(store: Store, similar: Similar, sizes: list[int], phrases: Ints) -> list[int | None]:
    held = store.phrases(most_similar(store, similar, sizes[-1]).lists)
    places = places_in(phrases, held.values)
    found = (places >= 0).nonzero()[0]
    firsts = np.full(len(phrases), len(held.values))
    np.minimum.at(firsts, places[found], found)
    return [tier if tier < len(sizes) else None for tier in held.offsets[sizes].searchsorted(firsts, "right").tolist()]


def _evidence(store: Store, ballot: Ballot, weights: Floats, places: Ints) -> list[list[PhraseList]]:
    """For each phrase, the weightiest lists that hold it."""
    voters = [ballot.rows[ballot.columns == place] for place in places]
    best = [rows[best_first(weights[rows])[:LISTS_SHOWN]].tolist() for rows in voters]
    needed = sorted({row for rows in best for row in rows})
    shown = dict(zip(needed, store.shown(ballot.lists[needed]), strict=True))
    return [[shown[row] for row in rows] for rows in best]
