"""Pairs of noun phrases, and the CRF that finds a relation among the chunks between them. It sees no content word."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from luchs_corpus import grammar
from luchs_corpus.arrays import Floats, Ints, Keys, bounds_of, owners, ranges
from luchs_extractor.decoding import Lattice
from luchs_extractor.labels import LABELS
from luchs_extractor.tables import KeyTable
from luchs_extractor.triples.chunks import NOUN_PHRASE, Chunks

LONGEST_GAP = 20
_TAGS = """
    CC CD DT EX HYPH IN JJ JJR JJS MD NN NNP NNPS NNS POS PRP PRP$ RB RBR RBS RP TO VB VBD VBG VBN VBP VBZ WDT WP WP$
    WRB , . : `` '' -LRB- -RRB-
"""
_SYMBOLS = {name: number for number, name in enumerate([*_TAGS.split(), *sorted(grammar.FUNCTION_WORDS)], 2)}
_OTHER, _BITS, _MARGIN = 1, 7, 2
_AFTER_A_VERB = re.compile(r"[Vbgn][RtI]*[Tq]*[NJ]")
_LATER_THAN_A_VERB = re.compile(r"[Vbgn][^Vbgn]*")


class Pairs(Struct):
    """Of a batch of sentences. Chunks are numbered within their sentence."""

    sentences: Ints
    subjects: Ints
    objects: Ints

    @property
    def bounds(self) -> Ints:
        """Of the gaps, laid end to end."""
        return bounds_of(self.objects - self.subjects - 1)


def pairs_of(sentences: Sequence[Chunks], next_to_a_verb: bool) -> Pairs:
    """Those with a verb between them; or only those whose object is the first phrase after it."""
    found: list[int] = []
    for number, chunks in enumerate(sentences):
        letters = chunks.letters
        nouns = [at for at, letter in enumerate(letters) if letter == NOUN_PHRASE]
        for match in (_AFTER_A_VERB if next_to_a_verb else _LATER_THAN_A_VERB).finditer(letters):
            verb, end = match.span()
            for object in [end - 1] if next_to_a_verb else [at for at in nouns if verb < at < end]:
                for at in nouns:
                    if object - LONGEST_GAP <= at < verb:
                        found += number, at, object
    return Pairs(*np.array(found, np.int64).reshape(-1, 3).T)


def features_of(sentences: Sequence[Chunks], pairs: Pairs) -> Ints:
    """A row of feature numbers for each chunk of each gap."""
    margin = " " * _MARGIN
    numbers = [0] * _MARGIN
    for chunks in sentences:
        numbers += _symbols(chunks) + [0] * _MARGIN
    symbols = np.frombuffer(bytes(numbers), np.uint8)
    letters = np.frombuffer((margin + "".join(chunks.letters + margin for chunks in sentences)).encode(), np.uint8)
    firsts = (bounds_of([len(chunks.letters) + _MARGIN for chunks in sentences]) + _MARGIN)[pairs.sentences]
    pair = owners(pairs.bounds)
    first, subject, object = firsts[pair], (firsts + pairs.subjects)[pair], (firsts + pairs.objects)[pair]
    here = ranges(firsts + pairs.subjects + 1, firsts + pairs.objects)

    def counter(wanted: bytes) -> Callable[[Ints, Ints], Ints]:
        totals = bounds_of(np.isin(np.arange(128), list(wanted)).take(letters))
        return lambda start, end: np.minimum(totals.take(end) - totals.take(start), 3)

    finite, nouns = counter(b"VM"), counter(b"N")
    verbs, commas, relatives = (count(subject, here) for count in (finite, counter(b",:"), counter(b"W")))
    earlier_verbs, earlier_nouns = finite(first, subject), nouns(first, subject)
    is_last, to_go = object == here + 1, np.minimum(object - here, 6)
    templates = [
        [symbols[here], to_go],
        [symbols[here - 1], symbols[here]],
        [symbols[here], symbols[here + 1]],
        [letters[here - 2], letters[here - 1], letters[here]],
        [letters[here], letters[here + 1], letters[here + 2]],
        [np.minimum(here - subject, 12), letters[here]],
        [symbols[subject - 1], letters[here], is_last],
        [letters[subject - 2], letters[subject - 1], letters[subject + 1]],
        [symbols[subject], symbols[subject + 1], is_last],
        [symbols[subject], symbols[here]],
        [letters[object], symbols[object + 1], is_last],
        [letters[here], letters[object + 1], letters[object + 2]],
        [verbs * 4 + relatives, letters[here - 1], letters[here]],
        [commas, letters[here - 1], letters[here]],
        [earlier_verbs * 4 + earlier_nouns, letters[subject - 1], letters[here]],
        [nouns(subject + 1, here), letters[subject + 1], letters[here - 1]],
        [counter(b"Vbgn")(here + 1, object), letters[here], is_last],
    ]
    features = np.empty((len(templates), len(here)), np.int32)
    for number, parts in enumerate(templates):
        features[number] = number << 3 * _BITS
        for place, part in enumerate(parts):
            features[number] += part.astype(np.int32) << place * _BITS
    return features.T


def _symbols(chunks: Chunks) -> list[int]:
    """That of each chunk's last word, or else of its tag."""
    words, tags, symbol = chunks.parse.words, chunks.parse.tags, _SYMBOLS.get
    return [symbol(words[end - 1]) or symbol(tags[end - 1], _OTHER) for end in chunks.bounds[1:]]


class RelationCrf(Struct, dict=True):
    features: list[int]
    states: list[list[float]]
    """By feature and label."""
    transitions: list[list[float]]

    @cached_property
    def _arrays(self) -> tuple[KeyTable, Floats, Floats]:
        states = np.array([*self.states, [0] * len(LABELS)], np.float32)  # The last row is that of ABSENT.
        return KeyTable(_keys(np.array(self.features))), states, np.array(self.transitions)[..., None]

    def lattice(self, sentences: Sequence[Chunks], pairs: Pairs) -> Lattice:
        known, states, transitions = self._arrays
        scores = states.take(known.find(_keys(features_of(sentences, pairs).T)), axis=0).sum(axis=0)
        return Lattice(pairs.bounds, scores[..., None], transitions)


def _keys(features: Ints) -> Keys:
    return features.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
