"""The featuriser that training and extraction share.

A *trait* is something that a token has, such as its word or its shape, as a key. A *template* looks at one trait of
the tokens at some offsets. A feature is a template with the key that it saw, and is numbered by both.
"""

from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from luchs_corpus.arrays import Flags, Ints, Keys
from luchs_corpus.characters import DIGIT, UPPER
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import SUFFIX_LENGTH, mix
from luchs_extractor.documents import Documents
from luchs_extractor.grouping import combined
from luchs_extractor.tables import ABSENT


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


def _spell_word(documents: Documents, token: int) -> str:
    return documents.spelling(token, token + 1).lower() if token >= 0 else ""


def _spell_shape(documents: Documents, token: int) -> str:
    return int(documents.shapes[token % len(documents.shapes)]).to_bytes(8).lstrip(b"\0").decode()


def _word_at(find: Callable[[Documents], Ints]) -> Trait:
    return Trait(lambda d: d.words_at(find(d)), lambda d, token: _spell_word(d, find(d)[token]))


def _shapes_around(documents: Documents) -> Keys:
    """A sentence's ends have no neighbours."""
    before, after = np.roll(documents.shapes, 1), np.roll(documents.shapes, -1)
    before[documents.tokens.bounds[:-1]] = after[documents.tokens.bounds[1:] - 1] = 0
    return combined(before, documents.shapes, after)


def _of_role(field: str) -> Trait:
    spell = attrgetter(field)
    return Trait(
        lambda d: np.array([xxh3_64_intdigest(s.encode()) if s else 0 for s in map(spell, d.roles)], np.uint64),
        lambda d, token: spell(d.roles[token]),
    )


WORD = Trait(lambda d: d.tokens.words, _spell_word)
PAIR = Trait(_word_pairs, lambda d, token: d.spelling(token - 1, token + 1).lower())
SHAPE = Trait(lambda d: d.shapes, _spell_shape)
SHAPES = Trait(_shapes_around, lambda d, token: " ".join(_spell_shape(d, token + offset) for offset in (-1, 0, 1)))
SUFFIX = Trait(lambda d: d.tokens.suffixes, lambda d, token: _spell_word(d, token)[-SUFFIX_LENGTH:])
CUED_SHAPE = Trait(
    lambda d: combined(d.words_at(d.last_cues), d.shapes),
    lambda d, token: f"{_spell_word(d, d.last_cues[token])} … {_spell_shape(d, token)}",
)
NTH_SHAPE = Trait(
    lambda d: combined(d.shape_ordinals, d.shapes),
    lambda d, token: f"{_spell_shape(d, token)} no. {d.shape_ordinals[token] + 1}",
)

TEMPLATES = {
    "paper": (
        Template("word", WORD),
        Template("within 5 words after", WORD, range(-5, 0)),
        Template("within 5 words before", WORD, range(1, 6)),
        Template("capitalised", Trait(lambda d: d.tokens.kinds == UPPER)),
        Template("digits", Trait(lambda d: d.tokens.kinds == DIGIT)),
        Template("in the first sentence", Trait(lambda d: d.sentence_rank_of_token == 0)),
    ),
    "default": (
        Template("word", WORD),
        Template("just after", WORD, [-1]),
        Template("just before", WORD, [1]),
        Template("2 words after", WORD, [-2]),
        Template("just after the pair", PAIR, [-1]),
        Template("just before the pair", PAIR, [2]),
        Template("after the cue", _word_at(lambda d: d.last_cues)),
        Template("in a name after", _word_at(lambda d: d.name_openers)),
        Template("shape", SHAPE),
        Template("just after shape", SHAPE, [-1]),
        Template("just before shape", SHAPE, [1]),
        Template("2 words after shape", SHAPE, [-2]),
        Template("2 words before shape", SHAPE, [2]),
        Template("amid shapes", SHAPES),
        Template("cue and shape", CUED_SHAPE),
        Template("shape", NTH_SHAPE),
        Template("ends in", SUFFIX),
        Template("in the title", Trait(lambda d: d.in_title)),
        Template("in brackets", Trait(_in_brackets)),
        Template("in about sentence", _coarsely(lambda d: d.sentence_rank_of_token)),
        Template("at about word", _coarsely(lambda d: d.place_in_sentence)),
    ),
}
_PATH = Template("below", _of_role("path"))
PARSER_TEMPLATES = {
    "paper": (_PATH,),
    "default": (_PATH, Template("is", _of_role("link")), Template("in a phrase that is", _of_role("phrase_link"))),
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
        """A column of distinct feature numbers for each token, with ABSENT in the gaps."""
        return _features(bounds, key_numbers, self.slots, self.stride)

    def name(self, documents: Documents, trait: int, place: int, token: int) -> str:
        """A feature in words, given a token that has its key."""
        spelling = self.traits[trait].spell(documents, token)
        return self.templates[trait][place].name + (f" '{spelling}'" if spelling else "")


@cache
def featuriser(recipe: str, parser: str | None = None) -> Featuriser:
    return Featuriser(TEMPLATES[recipe] + (PARSER_TEMPLATES[recipe] if parser else ()))


@kernel()
def _salt(keys: Keys) -> None:
    """Keep different traits' keys apart, so that one table can number them all."""
    for trait in range(len(keys)):
        salt = mix(np.uint64(trait), np.uint64(0x5A17))
        for token in range(keys.shape[1]):
            keys[trait, token] = mix(salt, keys[trait, token]) if keys[trait, token] else np.uint64(0)


@kernel()
def _features(bounds: Ints, key_numbers: Ints, slots: Ints, stride: int) -> Ints:
    features = np.empty((len(slots), key_numbers.shape[1]), np.int32)
    for slot in range(len(slots)):
        trait, place, offset, earlier = slots[slot, 0], slots[slot, 1], slots[slot, 2], slots[slot, 3]
        row = features[slot]
        seeing, seen = row[max(-offset, 0) :], key_numbers[trait, max(offset, 0) :]
        for at in range(min(len(seeing), len(seen))):
            seeing[at] = ABSENT if seen[at] == ABSENT else seen[at] * stride + place
        for sentence in range(len(bounds) - 1 if offset else 0):
            start, end = bounds[sentence], bounds[sentence + 1]
            for outside in range(min(abs(offset), end - start)):
                row[start + outside if offset < 0 else end - 1 - outside] = ABSENT
        # Features are Boolean: a word that a window holds twice counts once.
        for other in features[slot - earlier : slot]:
            for token in range(len(row)):
                row[token] = ABSENT if row[token] == other[token] else row[token]
    return features
