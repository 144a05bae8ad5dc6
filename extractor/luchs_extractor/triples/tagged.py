"""The tagging engine: from the CRF's relations to drafts, with no parse."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import Parse
from luchs_extractor.labels import BEGIN, INSIDE, OUTSIDE
from luchs_extractor.triples.chunks import Chunks, chunks_of
from luchs_extractor.triples.cues import BINDING
from luchs_extractor.triples.pairs import RelationCrf, pairs_of
from luchs_extractor.triples.stretches import context_of, is_asserted, is_denied
from luchs_extractor.triples.triple import Draft

LEAST_PROBABILITY = 0.2
_VERB_GROUP = re.compile(r"(?:[RMVbgnT]|(?<=[bn])&(?=[bn]))*$")
_MODIFIERS = re.compile(r"(?:IN)*(?:(?:,N)*,?&N(?=R*[VM]))?")
_COORDINATION = re.compile(r"(?:,N)*,?&N(?![RMVN])")
_FURTHER = re.compile(r"R?I+q?N(?:&N)?(?![VM])|N(?![VM])|[IT][bg]t?N?|[gn]I+N|R(?=[,:I])")
_OPENING = re.compile(r"(?:I+N)+(?=,?N)")


def drafts_by_labels(parses: Sequence[Parse], crf: RelationCrf) -> Iterator[tuple[int, Draft]]:
    """As published: any pair of base phrases with a relation in its best labelling."""
    sentences = [chunks_of(parse, whole=False) for parse in parses]
    pairs = pairs_of(sentences, next_to_a_verb=False)
    spans, bounds = crf.lattice(sentences, pairs).best_spans(), pairs.bounds
    for start, end, score in zip(spans.starts, spans.ends, spans.probabilities.tolist(), strict=True):
        pair = int(np.searchsorted(bounds, start, "right")) - 1
        number, subject, object = (int(each[pair]) for each in (pairs.sentences, pairs.subjects, pairs.objects))
        if end == bounds[pair + 1]:
            words = sentences[number].words
            relation = words(object - (end - start), object)
            yield number, Draft(words(subject, subject + 1), relation, words(object, object + 1), score)


def drafts_by_best_subjects(parses: Sequence[Parse], crf: RelationCrf) -> Iterator[tuple[int, Draft]]:
    """Each object takes its likeliest subject, and both grow into whole phrases."""
    sentences = [chunks_of(parse, whole=True) for parse in parses]
    pairs = pairs_of(sentences, next_to_a_verb=True)
    marginals, bounds = crf.lattice(sentences, pairs).marginals()[..., 0], pairs.bounds
    probabilities = 1 - marginals[bounds[1:] - 1, OUTSIDE]
    likely = np.flatnonzero(probabilities >= LEAST_PROBABILITY)
    likely = likely[np.lexsort((probabilities[likely], pairs.objects[likely], pairs.sentences[likely]))]
    columns = pairs.sentences, pairs.objects, pairs.subjects, bounds[:-1], bounds[1:], probabilities
    rows = zip(*(column[likely].tolist() for column in columns), strict=True)
    goes_on = (marginals[:, INSIDE] > marginals[:, BEGIN]).tolist()
    for number, object, subject, start, end, score in {row[:2]: row for row in rows}.values():
        first = end - 1
        while first > start and goes_on[first]:
            first -= 1
        for draft in _whole(sentences[number], subject, object - (end - first), object, score):
            yield number, draft


def _whole(chunks: Chunks, subject: int, relation: int, object: int, score: float) -> Iterator[Draft]:
    letters, words = chunks.letters, chunks.words
    relation = _VERB_GROUP.search(letters, subject + 1, relation).start()  # type: ignore[union-attr]
    modifiers = _MODIFIERS.match(letters, subject + 1).end()  # type: ignore[union-attr]
    if modifiers > relation or ("&" in letters[subject:modifiers] and letters[subject - 1 : subject] == "V"):
        modifiers = subject + 1  # "He met A and B left"
    context = context_of(chunks, subject, relation, object)
    if context is None or not is_asserted(chunks, subject, relation, object):
        return
    if is_denied(chunks, subject, relation, [*context, *words(subject, modifiers)]):
        return
    objects, end = [object], object + 1
    if (listed := _COORDINATION.match(letters, end)) and _distributes(chunks, relation, object, listed.end() - 2):
        objects += [at for at in range(end, listed.end()) if letters[at] == "N"]
        end = listed.end()
    elif listed:
        end = listed.end()
    phrases = [words(each, each + 1) for each in objects] if len(objects) > 1 else [words(object, end)]
    further = []
    while (found := _FURTHER.match(letters, end)) and not (context and set(context) & set(words(*found.span()))):
        further.append(words(end, end := found.end()))
    if (opening := _OPENING.match(letters)) and opening.end() >= subject - 1 >= opening.end() - 1 and 0 not in context:
        further.append(words(*opening.span()))
    for phrase in phrases:
        yield Draft(words(subject, modifiers), words(relation, object), phrase, score, further, context)


def _distributes(chunks: Chunks, relation: int, object: int, conjunction: int) -> bool:
    words = chunks.parse.words
    said = {words[word] for word in chunks.words(relation, object + 1)}
    is_and = words[chunks.bounds[conjunction]] in grammar.DISTRIBUTING
    return is_and and said.isdisjoint(BINDING) and grammar.PARTITIVE not in said
