"""Working out a generation's postings, norms and usual spellings from its live sightings, with no text read."""

from collections.abc import Iterator

import numpy as np

from luchs_corpus.arrays import Flags, Floats, Ints, ranges
from luchs_indexer.embedded.schema import Arrays
from luchs_indexer.ragged import PADDING, Ragged, present, run_starts, sorted_pairs
from luchs_indexer.similarity import norms, squared_weights
from luchs_indexer.store import Stats

VALUES_PER_BLOCK = 1 << 20


def derive(tables: Arrays, alive: Flags) -> Arrays:
    derived = Arrays({"sighting.alive": alive})
    list_of_sighting = Ragged(tables["sighting.list"], np.arange(len(alive) + 1))
    sightings = _transposed(list_of_sighting, alive, len(tables["list.hash"]))
    derived.set_ragged("list.sightings", sightings)
    derived.set_ragged("phrase.text", _padded(tables.ragged("spelling.text"), _usual_spellings(tables, alive)))

    derived.update(_ranked(tables, sightings.lengths() > 0))
    everything = np.ones(len(derived["ranked.list"]), np.bool_)
    postings = _transposed(derived.ragged("ranked.phrases"), everything, len(tables["phrase.hash"]))
    derived.set_ragged("phrase.lists", postings)

    order = tables["phrase.hash"].argsort()
    derived["lookup.hash"] = tables["phrase.hash"][order]
    derived["lookup.phrase"] = order.astype(np.uint32)
    return derived


def live_lists(tables: Arrays, alive: Flags) -> int:
    return int(np.count_nonzero(present([tables["sighting.list"][alive]], len(tables["list.hash"]))))


def statistics(generation: int, tables: Arrays, derived: Arrays) -> Stats:
    is_live_list = derived.ragged("list.sightings").lengths() > 0
    is_named = tables.ragged("label.text").lengths() > len("\n")

    def distinct_names(labels: Ints) -> int:
        return int(np.count_nonzero(present([labels], len(is_named)) & is_named))

    return Stats(
        generation=generation,
        lists=int(np.count_nonzero(is_live_list)),
        phrases=int(np.count_nonzero(derived.ragged("phrase.lists").lengths())),
        postings=len(derived["phrase.lists"]),
        hosts=distinct_names(tables["list.host"][is_live_list]),
        pages=distinct_names(tables["sighting.url"][derived["sighting.alive"]]),
    )


def fingerprint(tables: Arrays, alive: Flags) -> str:
    """A sum of hashes, so that it depends on the content and not on the order in which that came."""
    return f"{int(tables['sighting.hash'].sum(where=alive)):016x}"


def _live_blocks(rows: Ragged, alive: Flags) -> Iterator[tuple[Ints, Ragged]]:
    """The live rows, a block at a time: their numbers and their values."""
    for span, block in rows.blocks(VALUES_PER_BLOCK):
        live = np.flatnonzero(alive[span])
        yield live + span.start, block if alive[span].all() else block.take(live)


def _counts(rows: Ragged, alive: Flags, size: int) -> Ints:
    """How many live rows hold each of `size` values."""
    counts = np.zeros(size, np.int64)
    for _, block in _live_blocks(rows, alive):
        np.add.at(counts, block.values, 1)
    return counts


def _transposed(rows: Ragged, alive: Flags, size: int) -> Ragged:
    """For each of `size` values, the live rows that hold it, ascending."""
    counts = _counts(rows, alive, size)
    transposed = Ragged.of_lengths(np.empty(counts.sum(), np.uint32), counts)
    next_free = transposed.offsets[:-1].copy()
    for numbers, block in _live_blocks(rows, alive):
        values, holders = sorted_pairs(block.values, numbers.repeat(block.lengths()))
        starts = run_starts(values)
        distinct, lengths = values[starts], np.diff(starts, append=len(values))
        places = (next_free[distinct] - starts).repeat(lengths) + np.arange(len(values))
        transposed.values[places] = holders
        next_free[distinct] += lengths
    return transposed


def _ranked(tables: Arrays, is_live: Flags) -> Arrays:
    """The live lists by rising norm."""
    lists, live = tables.ragged("list.phrases"), np.flatnonzero(is_live)
    list_norms = _norms(lists, squared_weights(_counts(lists, is_live, len(tables["phrase.hash"]))))
    rows = live[list_norms[live].argsort()]
    ranked = Arrays({"ranked.list": rows, "ranked.norm": list_norms[rows]})
    lengths = lists.lengths_of(rows)
    phrases = Ragged.of_lengths(np.empty(lengths.sum(), np.uint32), lengths)
    for span, block in phrases.blocks(VALUES_PER_BLOCK):
        block.values[:] = lists.take(rows[span]).values
    ranked.set_ragged("ranked.phrases", phrases)
    return ranked


def _norms(lists: Ragged, squares: Floats) -> Floats:
    return np.concatenate([np.empty(0), *(norms(block, squares) for _, block in lists.blocks(VALUES_PER_BLOCK))])


def _padded(texts: Ragged, rows: Ints) -> Ragged:
    """Some rows of text, each filled up to a whole number of eight-byte words."""
    words = (texts.lengths_of(rows) + 7) // 8
    padded = Ragged.of_lengths(np.full(8 * words.sum(), ord(PADDING), np.uint8), 8 * words)
    for span, block in padded.blocks(VALUES_PER_BLOCK):
        some, starts = texts.take(rows[span]), block.offsets[:-1]
        block.values[ranges(starts, starts + some.lengths())] = some.values
    return Ragged.of_lengths(padded.values.view(np.uint64), words)


def _usual_spellings(tables: Arrays, alive: Flags) -> Ints:
    """Each phrase's most often sighted spelling. The lower penalty settles a tie, and then the lower hash."""
    phrase_of = tables["spelling.phrase"]
    votes = _counts(tables.ragged("sighting.spellings"), alive, len(phrase_of))
    usual = np.zeros(len(tables["phrase.hash"]), np.uint32)
    leaders = np.flatnonzero(votes)
    for cost in (-votes, tables["spelling.penalty"], tables["spelling.hash"]):
        phrases, costs = phrase_of[leaders], cost[leaders]
        lowest = np.full(len(usual), np.iinfo(cost.dtype).max, cost.dtype)
        np.minimum.at(lowest, phrases, costs)
        leaders = leaders[costs == lowest[phrases]]
    usual[phrase_of[leaders]] = leaders
    return usual
