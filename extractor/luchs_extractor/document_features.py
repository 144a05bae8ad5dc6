"""What the classifier sees of a document: several kinds of features, each a bag of keys."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from luchs_corpus import english
from luchs_corpus.arrays import Flags, Ints, Keys, bounds_of, owners
from luchs_corpus.characters import DIGIT, LOWER, PUNCTUATION, UPPER
from luchs_corpus.records import Record
from luchs_corpus.tokens import tokenise_phrases
from luchs_extractor.documents import Documents, among
from luchs_extractor.phrases import key_phrases

# A document's beginning says what it is about, and the rest would drown that.
WORDS_READ = 600
OPENING = 60


class Bag(NamedTuple):
    documents: Ints
    keys: Keys


class Kind(NamedTuple):
    bag: Callable[[Documents], Bag]
    weight: float
    """The length of this kind's part of a document's vector."""


def _where(documents: Documents, keys: Keys, chosen: Flags) -> Bag:
    return Bag(documents.document_of_token[chosen], keys[chosen])


def _title(documents: Documents) -> Bag:
    return Bag(documents.titles.text_of_each(), documents.titles.words)


def _first_sentence(documents: Documents) -> Bag:
    return _where(documents, documents.tokens.words, documents.sentence_rank_of_token == 0)


def _object_of_be(documents: Documents) -> Bag:
    """In the first sentence. With no parser: the words from "is" up to a preposition or the like."""
    first = np.flatnonzero(documents.sentence_rank_of_token == 0)
    document, words = documents.document_of_token[first], documents.tokens.words[first]
    if documents.roles:
        objects = np.array([documents.roles[token].is_object_of_be for token in first])
        objects &= documents.tokens.kinds[first] != PUNCTUATION
        return Bag(document[objects], words[objects])
    is_be = among(words, english.COPULAS)
    is_break = is_be | among(words, english.PHRASE_ENDERS) | (np.diff(document, prepend=-1) != 0)
    last_break = np.maximum.accumulate(np.where(is_break, np.arange(len(first)), 0))
    chosen = is_be[last_break] & ~is_break & (documents.tokens.kinds[first] != PUNCTUATION)
    return Bag(document[chosen], words[chosen])


def _words(documents: Documents) -> Bag:
    return _where(documents, documents.tokens.words, documents.rank_of_token < WORDS_READ)


def _common_words(documents: Documents) -> Bag:
    tokens = documents.tokens
    return _where(documents, tokens.words, (tokens.kinds == LOWER) & (documents.rank_of_token < WORDS_READ))


def _pairs(bag: Bag) -> Bag:
    same = bag.documents[1:] == bag.documents[:-1]
    return Bag(bag.documents[1:][same], (bag.keys[:-1] * np.uint64(31) + bag.keys[1:])[same])


def _opening_pattern(documents: Documents) -> Bag:
    """Pairs of the first words, with names and numbers reduced to their shapes."""
    tokens = documents.tokens
    keys = np.where((tokens.kinds == UPPER) | (tokens.kinds == DIGIT), tokens.shapes, tokens.words)
    return _pairs(_where(documents, keys, documents.rank_of_token < OPENING))


def _names(documents: Documents, field: str) -> tuple[Ints, list[str]]:
    names = [getattr(record, field) for record in documents.records]
    return owners(bounds_of([len(each) for each in names])), [name for each in names for name in each]


def _whole(field: str) -> Callable[[Documents], Bag]:
    def bag(documents: Documents) -> Bag:
        document, names = _names(documents, field)
        return Bag(document, key_phrases(names).keys)

    return bag


def _words_of(field: str) -> Callable[[Documents], Bag]:
    def bag(documents: Documents) -> Bag:
        document, names = _names(documents, field)
        tokens = tokenise_phrases(names)
        return Bag(document[tokens.text_of_each()], tokens.words)

    return bag


ANCESTORS = Kind(_whole("ancestors"), 0.4)
_PAPER = (
    Kind(_title, 0.3),
    Kind(_first_sentence, 0.4),
    Kind(_object_of_be, 0.3),
    Kind(_whole("headings"), 0.4),
    Kind(_whole("categories"), 0.4),
    ANCESTORS,
)
KINDS = {
    "paper": _PAPER,
    "default": (
        *_PAPER,
        Kind(_words, 1.0),
        Kind(_common_words, 0.7),
        Kind(lambda documents: _pairs(_first_sentence(documents)), 0.4),
        Kind(_opening_pattern, 0.6),
        Kind(_words_of("categories"), 0.8),
        Kind(lambda documents: _pairs(_words_of("categories")(documents)), 0.7),
        Kind(_words_of("headings"), 0.3),
        Kind(_whole("links"), 0.5),
    ),
}
KIND_BITS = np.uint64(0xFF)
"""A feature's key ends in the number of its kind."""


def is_page(record: Record) -> bool:
    """Whether there is more to a document than its title and text."""
    return bool(record.categories or record.headings)


def document_features(documents: Documents, recipe: str, pages: bool) -> Bag:
    """With `pages`, a page's features are all apart from plain text's: words must weigh less beside categories."""
    bags = [kind.bag(documents) for kind in KINDS[recipe]]
    document = np.concatenate([bag.documents for bag in bags])
    kinds = np.repeat(np.arange(len(bags), dtype=np.uint64), [len(bag.keys) for bag in bags])
    salts = np.array([pages and is_page(record) for record in documents.records], np.uint64)[document]
    keys = (np.concatenate([bag.keys for bag in bags]) + salts) * np.uint64(0x9E3779B97F4A7C15)
    keys += kinds << np.uint64(40)
    return Bag(document, keys & ~KIND_BITS | kinds)
