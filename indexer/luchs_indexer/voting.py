"""The default ranking. Lists that hold the seeds vote for their phrases; the winners join the seeds for a second vote.

The constants were chosen on the queries that docs/benchmarks.md describes.
"""

import numpy as np

from luchs_corpus.arrays import Floats, Ints
from luchs_indexer.ballot import Ballot, best_first, places_in
from luchs_indexer.ragged import Ragged
from luchs_indexer.similarity import rounded
from luchs_indexer.store import Store

# A list's say grows with this power of its share of the seeds, so that one with all of them outvotes many with one.
SHARPNESS = 5.0
FIRST_VOTERS, SECOND_VOTERS = 40, 80
# So many winners of the first vote count as seeds in the second, the best of them as this much of one.
FEEDBACK, FEEDBACK_WEIGHT = 8, 0.4
# Long lists would win the second vote by holding everything.
LENGTH_PENALTY = 0.6
NEGATIVE_WEIGHT = -0.7
# A seed that a list lacks counts against it less, the more it overlaps lists that have that seed.
LEAST_REACH, FULL_REACH, REACH_POWER = 0.1, 0.2, 0.6
JUDGED, LEAST_SUPPORT = 10, 0.05
# A seed brings only so many lists into a vote, so that the work does not grow with the index.
DEPTH = 10_000
# These two only save time.
DENSE, ROUNDING_MARGIN = 8, 1 - 1e-9


def vote(store: Store, seeds: Ints, negatives: Ints) -> tuple[Ballot, Floats]:
    """The lists of the second vote, each with its weight."""
    given = np.concatenate([seeds, negatives])
    signs = np.repeat([1, NEGATIVE_WEIGHT], [len(seeds), len(negatives)])
    ballot, weights = _weigh(store, seeds, given, signs, FIRST_VOTERS, 0)
    votes = ballot.votes(weights) * ~ballot.among(given)
    winners = best_first(votes)[:FEEDBACK]
    feedback = FEEDBACK_WEIGHT * votes[winners] / votes[winners[:1]].sum()
    clues, strengths = np.concatenate([given, ballot.phrases[winners]]), np.concatenate([signs, feedback])
    return _weigh(store, seeds, clues, strengths, SECOND_VOTERS, LENGTH_PENALTY)


def support(ballot: Ballot, seeds: Ints, asked: int, ranked: Ints, votes: Floats) -> float:
    """From 0 to 1: how far the best phrases stand beside several of the seeds, not just one."""
    if not len(ranked):
        return 0.0
    best = places_in(ranked[:JUDGED], ballot.columns)
    listed = np.zeros((len(ranked[:JUDGED]), len(ballot.lists)))
    listed[best[best >= 0], ballot.rows[best >= 0]] = 1
    meetings = listed @ ballot.holds(seeds)
    # A single seed has no other to agree with, so there its lists must agree with each other.
    agreeing = np.count_nonzero(meetings, axis=1) if asked > 1 else meetings[:, 0]
    enough = 3 if asked == 1 else min(asked, max(3, asked / 4))
    supports = np.clip((agreeing - 1) / (enough - 1), 0, 1)
    return max(round(float(np.average(supports, weights=votes[ranked[:JUDGED]])), 6), LEAST_SUPPORT)


def _weigh(
    store: Store, seeds: Ints, clues: Ints, strengths: Floats, voters: int, length_penalty: float
) -> tuple[Ballot, Floats]:
    """The lists that hold most of the clues, which begin with the seeds."""
    counts = store.counts(clues)
    holders = store.holders(clues) if counts.max() <= DEPTH else _closest_holders(store, clues, strengths)
    # However small the index, a phrase that all its lists hold still says something.
    rarities = np.log(1 + max(store.stats().lists, 100) / counts)
    lists, shares = _summed(holders.values, (strengths * rarities).repeat(holders.lengths()))
    shares = np.maximum(shares / rarities[: len(seeds)].sum(), 0.01)

    def scores_at(places: Ints) -> Floats:
        return rounded(shares[places] ** SHARPNESS / store.lengths(lists[places]) ** length_penalty)

    # A common clue brings in much of the index. But length only lowers a score, so a small share cannot win.
    least = scores_at((-shares).argpartition(voters)[:voters]).min() if len(lists) > voters else 0
    hopeful = np.flatnonzero(shares >= least ** (1 / SHARPNESS) * ROUNDING_MARGIN)
    lists, scores = lists[hopeful], scores_at(hopeful)
    if len(lists) > voters:
        contenders = scores >= np.partition(scores, -voters)[-voters]
        lists, scores = lists[contenders], scores[contenders]
    best = np.lexsort((store.hashes(lists), -scores))[:voters]
    ballot = Ballot.of(store, lists[best])
    return ballot, scores[best] * _trust(ballot, store.hosts(ballot.lists), seeds, counts[: len(seeds)])


def _closest_holders(store: Store, clues: Ints, strengths: Floats) -> Ragged:
    """Each clue brings in the lists most like it, in proportion to its strength, and counts in all that come in."""
    depths = (DEPTH * strengths).astype(np.int64)
    return store.holders_among(clues, store.closest(clues[depths > 0], depths[depths > 0]))


def _summed(lists: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """The distinct lists that have some positive weight, each with the sum of all its weights."""
    # Where most numbers occur anyway, a place for each is cheaper than sorting.
    known, places = (None, lists) if lists.max() < DENSE * len(lists) else np.unique(lists, return_inverse=True)
    sums = np.bincount(places, weights).astype(np.float64, copy=False)
    kept = np.flatnonzero((sums if weights.min() > 0 else np.bincount(places, weights > 0)) > 0)
    return kept if known is None else known[kept], sums[kept]


def _trust(ballot: Ballot, hosts: Ints, seeds: Ints, seed_counts: Ints) -> Floats:
    """Near copies share one vote, and a list loses by each seed that neither it nor its neighbours hold."""
    lengths, holds = np.bincount(ballot.rows), ballot.holds(seeds)
    is_shared = np.bincount(ballot.columns) > 1
    entries = is_shared[ballot.columns].nonzero()[0]
    matrix = np.zeros((len(lengths), np.count_nonzero(is_shared)), np.float32)
    matrix[ballot.rows[entries], (is_shared.cumsum() - 1)[ballot.columns[entries]]] = 1
    overlaps = (matrix @ matrix.T).astype(np.float64)
    np.fill_diagonal(overlaps, lengths)
    # Two hosts that agree in part are two witnesses; one host's variants of a list are less than that.
    jaccards = overlaps / (lengths[:, None] + lengths - overlaps)
    copies = (jaccards**2 * np.where(hosts[:, None] == hosts, 1, jaccards)).sum(axis=1)

    likeness = (overlaps - holds @ holds.T) / np.sqrt(lengths[:, None] * lengths) / copies
    reach = np.minimum(likeness @ (holds / np.sqrt(seed_counts)) / FULL_REACH, 1) + LEAST_REACH
    trust: Floats = np.exp(REACH_POWER * (np.log(reach) * (1 - holds)).mean(axis=1)) / copies
    return trust
