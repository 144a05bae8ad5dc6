"""The featuriser that training and extraction share.

A *trait* is something that a token has, such as its word or its shape, as a key. A *template* looks at one trait of
the tokens at some offsets. A feature is a template with the key that it saw, and is numbered by both.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from luchs_corpus import english
from luchs_corpus.arrays import Flags, Ints, Keys, owners
from luchs_corpus.characters import DIGIT, UPPER
from luchs_corpus.records import Record
from luchs_corpus.tokens import SUFFIX_LENGTH, Tokens, mix, tokenise, tokenise_phrases, word_keys
from luchs_extractor.grouping import combined
from luchs_extractor.tables import ABSENT, KeyTable

MONTH = np.uint64(int.from_bytes(b"month"))


class Documents:
    """A batch of documents, tokenised once for the classifier and all extractors."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        self.tokens = tokenise([record.text for record in records])

    @cached_property
    def titles(self) -> Tokens:
        return tokenise_phrases([record.title for record in self.records])

    @cached_property
    def document_of_token(self) -> Ints:
        return self.tokens.text_of_each()

    @cached_property
    def sentence_of_token(self) -> Ints:
        return owners(self.tokens.bounds)

    @cached_property
    def sentence_rank_of_token(self) -> Ints:
        return self.tokens.sentence_ranks()[self.sentence_of_token]

    @cached_property
    def rank_of_token(self) -> Ints:
        """Each token's number within its document."""
        firsts = self.tokens.bounds[np.searchsorted(self.tokens.texts, self.tokens.texts)]
        return np.arange(len(self.tokens.words)) - firsts[self.sentence_of_token]

    @cached_property
    def place_in_sentence(self) -> Ints:
        return np.arange(len(self.tokens.words)) - self.tokens.bounds[self.sentence_of_token]

    @cached_property
    def shapes(self) -> Keys:
        """The tokens' shapes, with one of its own for the names of months."""
        return np.where(among(self.tokens.words, english.MONTHS), MONTH, self.tokens.shapes)

    @cached_property
    def in_title(self) -> Flags:
        in_titles = KeyTable(combined(self.titles.words, self.titles.text_of_each()))
        return in_titles.holds(combined(self.tokens.words, self.document_of_token))

    def spelling(self, start: int, end: int) -> str:
        """The text from one token up to another."""
        return self.records[int(self.document_of_token[start])].text[
            self.tokens.starts[start] : self.tokens.ends[end - 1]
        ]


class Trait(NamedTuple):
    of: Callable[[Documents], NDArray[Any]]
    """A whole number for each token; zero where it lacks the trait."""
    spell: Callable[[Documents, int], str] = lambda documents, token: ""


class Template(NamedTuple):
    name: str
    trait: Trait
    offsets: Sequence[int] = (0,)


def _word_pairs(documents: Documents) -> Keys:
    """Each word with the one before it."""
    words = documents.tokens.words
    pairs: Keys = np.roll(words, 1) * np.uint64(31) + words
    pairs[documents.tokens.bounds[:-1]] = 0
    return pairs


def among(words: Keys, listed: frozenset[str] | tuple[str, ...]) -> Flags:
    return _table(listed).holds(words)


@cache
def _table(words: frozenset[str] | tuple[str, ...]) -> KeyTable:
    return KeyTable(word_keys(sorted(words)))


def _in_brackets(documents: Documents) -> Flags:
    tokens = documents.tokens
    steps = (tokens.shapes == ord("(")).astype(np.int32) - (tokens.shapes == ord(")"))
    depths = np.cumsum(steps) - steps
    inside: Flags = depths > depths[tokens.bounds[:-1]][documents.sentence_of_token]
    return inside


_STEPS = np.array([1, 2, 3, 4, 4, 6, 6, 6, 9, 9, 9, 9, 13, 13, 13, 13, 13, 13, *[19] * 12, 31], np.uint8)


def _coarsely(count: Callable[[Documents], Ints]) -> Trait:
    """A count from zero as an ordinal, in ever wider steps."""
    return Trait(
        lambda d: _STEPS.take(count(d), mode="clip"), lambda d, token: str(_STEPS.take(count(d)[token], mode="clip"))
    )


WORD = Trait(lambda d: d.tokens.words, lambda d, token: d.spelling(token, token + 1).lower())
PAIR = Trait(_word_pairs, lambda d, token: d.spelling(token - 1, token + 1).lower())
SHAPE = Trait(lambda d: d.shapes, lambda d, token: int(d.shapes[token]).to_bytes(8).lstrip(b"\0").decode())
SUFFIX = Trait(lambda d: d.tokens.suffixes, lambda d, token: d.spelling(token, token + 1).lower()[-SUFFIX_LENGTH:])

_WORD_AND_CONTEXT = (
    Template("word", WORD),
    Template("within 5 words after", WORD, range(-5, 0)),
    Template("within 5 words before", WORD, range(1, 6)),
)
TEMPLATES = {
    "paper": (
        *_WORD_AND_CONTEXT,
        Template("capitalised", Trait(lambda d: d.tokens.kinds == UPPER)),
        Template("digits", Trait(lambda d: d.tokens.kinds == DIGIT)),
        Template("in the first sentence", Trait(lambda d: d.sentence_rank_of_token == 0)),
    ),
    "default": (
        *_WORD_AND_CONTEXT,
        Template("just after", WORD, [-1]),
        Template("just before", WORD, [1]),
        Template("2 words after", WORD, [-2]),
        Template("just after the pair", PAIR, [-1]),
        Template("just before the pair", PAIR, [2]),
        Template("shape", SHAPE),
        Template("just after shape", SHAPE, [-1]),
        Template("just before shape", SHAPE, [1]),
        Template("2 words after shape", SHAPE, [-2]),
        Template("2 words before shape", SHAPE, [2]),
        Template("ends in", SUFFIX),
        Template("in the title", Trait(lambda d: d.in_title)),
        Template("in brackets", Trait(_in_brackets)),
        Template("in about sentence", _coarsely(lambda d: d.sentence_rank_of_token)),
        Template("at about word", _coarsely(lambda d: d.place_in_sentence)),
    ),
}


class Featuriser:
    def __init__(self, templates: Sequence[Template]) -> None:
        self.traits = list(dict.fromkeys(template.trait for template in templates))
        self.templates = [[each for each in templates if each.trait is trait] for trait in self.traits]
        self.stride = max(map(len, self.templates))
        """A feature's number is `stride` times its key's number, plus its template's place among the trait's."""
        self.slots = np.array(
            [
                (trait, place, offset, earlier)
                for trait, of_trait in enumerate(self.templates)
                for place, template in enumerate(of_trait)
                for earlier, offset in enumerate(template.offsets)
            ]
        )

    def keys(self, documents: Documents) -> Keys:
        """A row for each trait, with a key for each token; zero where it lacks the trait."""
        keys = np.empty((len(self.traits), len(documents.tokens.words)), np.uint64)
        for number, trait in enumerate(self.traits):
            keys[number] = trait.of(documents)
        _salt(keys)
        return keys

    def features(self, bounds: Ints, key_numbers: Ints) -> Ints:
        """A row of distinct feature numbers for each token, with ABSENT in the gaps."""
        return _features(bounds, key_numbers, self.slots, self.stride)

    def name(self, documents: Documents, trait: int, place: int, token: int) -> str:
        """A feature in words, given a token that has its key."""
        spelling = self.traits[trait].spell(documents, token)
        return self.templates[trait][place].name + (f" '{spelling}'" if spelling else "")


@cache
def featuriser(recipe: str) -> Featuriser:
    return Featuriser(TEMPLATES[recipe])


@njit(cache=True)
def _salt(keys: Keys) -> None:
    """Keep different traits' keys apart, so that one table can number them all."""
    for trait in range(len(keys)):
        salt = mix(np.uint64(trait), np.uint64(0x5A17))
        for token in range(keys.shape[1]):
            keys[trait, token] = mix(salt, keys[trait, token]) if keys[trait, token] else np.uint64(0)


@njit(cache=True)
def _features(bounds: Ints, key_numbers: Ints, slots: Ints, stride: int) -> Ints:
    features = np.full((key_numbers.shape[1], len(slots)), ABSENT, np.int32)
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        for slot in range(len(slots)):
            trait, place, offset, earlier = slots[slot, 0], slots[slot, 1], slots[slot, 2], slots[slot, 3]
            for token in range(max(start, start - offset), min(end, end - offset)):
                number = key_numbers[trait, token + offset]
                feature = ABSENT if number == ABSENT else number * stride + place
                # Features are Boolean: a word that a window holds twice counts once.
                for back in range(1, earlier + 1):
                    if features[token, slot - back] == feature:
                        feature = ABSENT
                features[token, slot] = feature
    return features
