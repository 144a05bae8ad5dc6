"""Finding many phrases in many sentences at once, whatever their case, accents and punctuation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Bytes, Ints, Keys
from luchs_corpus.characters import PUNCTUATION
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import Tokens, mix, tokenise_phrases
from luchs_extractor.tables import ABSENT, KeyTable, slot_of

# Punctuation inside a phrase is passed over, but not a whole row of it.
LONGEST_GAP = 3


class KeyedPhrases(NamedTuple):
    keys: Keys
    """One for each phrase; zero for a phrase with no word."""
    beginnings: Keys
    """The keys of each phrase's first word, first two words and so on, which tell a search to go on."""


class Mentions(NamedTuple):
    starts: Ints
    ends: Ints
    phrases: Ints
    """Numbers in the table that was searched for."""


def key_phrases(phrases: Sequence[str]) -> KeyedPhrases:
    tokens = tokenise_phrases(phrases)
    running = _running_keys(tokens.bounds, tokens.words, tokens.kinds)
    keys = np.zeros(len(phrases), np.uint64)
    keys[tokens.texts] = running[tokens.bounds[1:] - 1]
    return KeyedPhrases(keys, running)


def keys_of_spans(tokens: Tokens, of_tokens: Keys, starts: Ints, ends: Ints) -> Keys:
    """With `tokens.words`, the key that each span has as a phrase."""
    return _span_keys(starts, ends, of_tokens, tokens.kinds)


def find_mentions(tokens: Tokens, beginnings: KeyTable) -> Mentions:
    """Every run of tokens, within a sentence, whose key is in the table."""
    found = _find(tokens.bounds, tokens.words, tokens.kinds, beginnings.keys, beginnings.slots)
    return Mentions(*found.reshape(-1, 3).T.copy())


@kernel(inline="always")
def _with_token(key: np.uint64, word: np.uint64, kind: int) -> np.uint64:
    return key if kind == PUNCTUATION else mix(key, word)


@kernel()
def _running_keys(bounds: Ints, words: Keys, kinds: Bytes) -> Keys:
    keys = np.empty_like(words)
    for phrase in range(len(bounds) - 1):
        key = np.uint64(0)
        for token in range(bounds[phrase], bounds[phrase + 1]):
            keys[token] = key = _with_token(key, words[token], kinds[token])
    return keys


@kernel()
def _span_keys(starts: Ints, ends: Ints, words: Keys, kinds: Bytes) -> Keys:
    keys = np.zeros(len(starts), np.uint64)
    for span in range(len(starts)):
        for token in range(starts[span], ends[span]):
            keys[span] = _with_token(keys[span], words[token], kinds[token])
    return keys


@kernel()
def _find(bounds: Ints, words: Keys, kinds: Bytes, keys: Keys, slots: Ints) -> Ints:
    found = []
    for sentence in range(len(bounds) - 1):
        for start in range(bounds[sentence], bounds[sentence + 1]):
            key, gap = np.uint64(0), LONGEST_GAP
            for token in range(start, bounds[sentence + 1]):
                if kinds[token] == PUNCTUATION:
                    gap += 1
                    if gap > LONGEST_GAP:
                        break
                    continue
                key, gap = mix(key, words[token]), 0
                phrase = slots[slot_of(keys, slots, key)]
                if phrase == ABSENT:
                    break
                found.append(start)
                found.append(token + 1)
                found.append(phrase)
    return np.array(found, np.int64)
