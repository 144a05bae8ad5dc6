"""Training the tagging engine's CRFs. The parses say which pairs are related, and by which words."""

import random
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
from msgspec import structs

from luchs_corpus.errors import NothingToLearnError
from luchs_extractor.labels import BEGIN, INSIDE, OUTSIDE
from luchs_extractor.tables import ABSENT
from luchs_extractor.triples.chunks import Chunks, chunks_of
from luchs_extractor.triples.core_paths import expanded
from luchs_extractor.triples.pairs import Pairs, RelationCrf, features_of, pairs_of
from luchs_extractor.triples.patterns import Patterns, pattern_of
from luchs_extractor.triples.statements import ClausePatterns, drafts_by_clauses
from luchs_trainer.crfs import CrfTrainer, weights_of
from luchs_trainer.settings import RECIPES
from luchs_trainer.triples.examples import Example

RECIPE = structs.replace(RECIPES["default"], parameters={"max_iterations": 60, "c1": 1.0, "c2": 1.0})
LEAST_OCCURRENCES = 3
NEGATIVES_PER_POSITIVE = 2
MOST_SENTENCES = 25_000

Relations = dict[tuple[int, int], int]
"""By a subject's and an object's chunks, how many chunks before the object the relation has."""


def fit_as_published(examples: Sequence[Example], patterns: Patterns) -> RelationCrf:
    """The matcher's pairs, against random ones in other sentences whose core paths have no learnt pattern."""
    sentences = [chunks_of(example.parse, whole=False) for example in examples]
    relations = list(map(_matched, sentences, examples))
    pairs = pairs_of(sentences, next_to_a_verb=False)
    positives, negatives = [], []
    for number, (sentence, subject, object) in enumerate(_rows(pairs)):
        parse, bounds = sentences[sentence].parse, sentences[sentence].bounds
        if (subject, object) in relations[sentence]:
            positives.append(number)
        elif not examples[sentence].paths:
            path = parse.path(bounds[subject + 1] - 1, bounds[object + 1] - 1)
            negatives += [number] * (pattern_of(parse, path) not in patterns.scores)
    negatives = random.Random(0).sample(negatives, min(len(negatives), NEGATIVES_PER_POSITIVE * len(positives)))
    chosen = sorted(positives + negatives)
    return _fit(sentences, Pairs(*(column[chosen] for column in structs.astuple(pairs))), relations)


def fit_on_all_pairs(examples: Sequence[Example], patterns: ClausePatterns) -> RelationCrf:
    """The matcher's pairs and all that the learnt patterns accept, against all the rest."""
    examples = random.Random(0).sample(examples, min(len(examples), MOST_SENTENCES))
    sentences = [chunks_of(example.parse, whole=True) for example in examples]
    relations = list(map(_matched, sentences, examples))
    for chunks, related in zip(sentences, relations, strict=True):
        for draft in drafts_by_clauses(chunks.parse, patterns):
            subject = next((word for word in draft.subject if chunks.letters[_chunk_of(chunks, word)] == "N"), None)
            if subject is not None:
                related |= _relation(chunks, subject, draft.relation, draft.object[0])
    return _fit(sentences, pairs_of(sentences, next_to_a_verb=True), relations)


def _matched(chunks: Chunks, example: Example) -> Relations:
    found = [_relation(chunks, path[0], expanded(example.parse, path), path[-1]) for path in example.paths]
    return {pair: length for each in found for pair, length in each.items()}


def _relation(chunks: Chunks, subject: int, relation: list[int], object: int) -> Relations:
    held = {_chunk_of(chunks, word) for word in relation}
    subject, object = _chunk_of(chunks, subject), _chunk_of(chunks, object)
    start = object
    while start - 1 in held and start - 1 > subject:
        start -= 1
    return {(subject, object): object - start} if set(chunks.letters[start:object]) & set("Vbgn") else {}


def _chunk_of(chunks: Chunks, word: int) -> int:
    return bisect_right(chunks.bounds, word) - 1


def _rows(pairs: Pairs) -> list[list[int]]:
    rows: list[list[int]] = np.column_stack(structs.astuple(pairs)).tolist()
    return rows


def _fit(sentences: list[Chunks], pairs: Pairs, relations: list[Relations]) -> RelationCrf:
    bounds = pairs.bounds
    labels = np.full(bounds[-1], OUTSIDE, np.uint8)
    for end, (sentence, subject, object) in zip(bounds[1:].tolist(), _rows(pairs), strict=True):
        if length := relations[sentence].get((subject, object)):
            labels[end - length : end] = [BEGIN] + [INSIDE] * (length - 1)
    features = features_of(sentences, pairs)
    _, which, counts = np.unique(features, return_inverse=True, return_counts=True)
    features = np.where(counts[which] >= LEAST_OCCURRENCES, features, ABSENT)
    weights = weights_of(CrfTrainer(bounds, features, labels, np.zeros(len(bounds) - 1, np.int64), RECIPE).fit())
    if np.isinf(weights.biases).any() or not len(weights.features):
        raise NothingToLearnError("Too few sentences relate a record's title to its values. Give more records.")
    return RelationCrf(
        weights.features.tolist(), weights.states.round(2).tolist(), weights.transitions.round(2).tolist()
    )
