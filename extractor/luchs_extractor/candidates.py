"""The values that the CRFs propose, described as wholes for the judge."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from luchs_corpus import english
from luchs_corpus.arrays import Flags, Floats, Ints, Keys
from luchs_corpus.characters import DIGIT, LOWER, PUNCTUATION, UPPER
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import mix
from luchs_extractor.decoding import Spans
from luchs_extractor.documents import MONTH, Documents, among
from luchs_extractor.grouping import Groups, combined
from luchs_extractor.phrases import keys_of_spans

MOST_PER_ATTRIBUTE = 16
MOST_IN_A_LIST = 100
"""Likely values are kept past those, up to this many."""
LIKELY = 0.2
# A span with this little of its best rival's probability teaches the judge something, but hardly ever is a fact.
HOPELESS = 0.01
UNLIKELY = 0.003
"""So does one with this little probability at all."""


class Candidates(Struct):
    """One row for each distinct value of a document and attribute, at its most probable mention."""

    documents: Ints
    attributes: Ints
    starts: Ints
    ends: Ints
    values: Keys
    probabilities: Floats
    fading: Floats
    """One, or less for a mention that is further into its text than training ever went."""
    clues: NDArray[np.uint32]
    """Keys for the value's words, its shape and its surroundings."""
    measures: Floats

    def take(self, rows: Ints | Flags) -> "Candidates":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Candidates(*(column.take(rows, axis=0) for column in structs.astuple(self)))

    @classmethod
    def joined(cls, parts: Sequence["Candidates"]) -> "Candidates":
        return cls(*map(np.concatenate, zip(*map(structs.astuple, parts), strict=True)))


def candidates_of(documents: Documents, spans: Spans, usual_length: int, hopeless: float = HOPELESS) -> Candidates:
    """`usual_length` is how many sentences the training documents had, at most."""
    tokens = documents.tokens
    owners = documents.document_of_token[spans.starts]
    # Further into a text than the CRFs have ever been, its subject is ever less likely to be the same.
    fading = np.minimum(usual_length / (documents.sentence_rank_of_token[spans.starts] + 1), 1)
    whole = (tokens.kinds[spans.starts] != PUNCTUATION) & (tokens.kinds[spans.ends - 1] != PUNCTUATION)
    probabilities = spans.probabilities * fading**2 * whole
    best = Groups(owners, spans.attributes).max(probabilities)
    rows = np.flatnonzero(probabilities > hopeless * best)
    spans, owners, fading, probabilities = spans.take(rows), owners[rows], fading[rows], probabilities[rows]
    values = keys_of_spans(tokens, tokens.words, spans.starts, spans.ends)

    mentions = Groups(owners, spans.attributes, values)
    totals, counts = mentions.sum(probabilities), mentions.sum(fading**2)
    rows = np.flatnonzero(probabilities >= mentions.max(probabilities))
    rows = rows[Groups(mentions.numbers[rows]).ordinals == 0]
    ranks = Groups(owners[rows], spans.attributes[rows]).ranks(totals[rows])
    rows = rows[ranks < np.where(probabilities[rows] >= LIKELY, MOST_IN_A_LIST, MOST_PER_ATTRIBUTE)]

    view = _View(documents, spans.starts[rows], spans.ends[rows])
    measures = np.array([np.log(totals[rows]), np.log(counts[rows]), *view.measures()], np.float32).T
    clues = _signed(np.array([values[rows], *view.clues()], np.uint64))
    return Candidates(
        owners[rows],
        spans.attributes[rows],
        view.starts,
        view.ends,
        values[rows],
        spans.probabilities[rows],
        fading[rows],
        clues,
        measures,
    )


class _View:
    """Some spans in their sentences."""

    def __init__(self, documents: Documents, starts: Ints, ends: Ints) -> None:
        self.documents, self.tokens, self.starts, self.ends = documents, documents.tokens, starts, ends
        sentences = documents.sentence_of_token[starts]
        self.sentence_starts, self.sentence_ends = self.tokens.bounds[sentences], self.tokens.bounds[sentences + 1]
        self.sentence_ranks = documents.sentence_rank_of_token[starts]
        self.share_in_title = self._count(documents.in_title) / (ends - starts)

    def clues(self) -> list[Keys | Ints]:
        tokens, starts, ends, shapes = self.tokens, self.starts, self.ends, self.documents.shapes
        pattern = np.where((tokens.kinds == UPPER) | (tokens.kinds == DIGIT), shapes, tokens.words)
        shape = keys_of_spans(tokens, shapes, starts, np.minimum(ends, starts + 6))
        before = [self._at(pattern, starts - distance) for distance in (1, 2, 3)]
        after = [self._at(pattern, ends + distance) for distance in (0, 1)]
        cues = self.documents.last_cues[starts]
        cue = self.documents.words_at(cues)
        earlier_cue = self.documents.words_at(np.where(cues < 0, -1, self.documents.last_cues[cues]))
        later_cues = np.append(np.flatnonzero(self.documents.is_cue), len(pattern))
        return [
            np.zeros(len(starts), np.int64),
            tokens.words[starts],
            tokens.words[ends - 1],
            tokens.suffixes[ends - 1],
            shape,
            self._at(tokens.words, starts - 1),
            self._at(tokens.words, ends),
            combined(*before[:2]),
            combined(*before),
            combined(*after),
            combined(before[0], after[0]),
            combined(before[0], shape),
            combined(after[0], shape),
            combined(self._at(shapes, starts - 1), shapes[starts]),
            combined(self._at(shapes, ends), shapes[ends - 1]),
            cue,
            earlier_cue,
            self._at(tokens.words, later_cues[later_cues.searchsorted(ends)]),
            combined(cue, before[0]),
            combined(cue, shape),
            np.minimum(self.sentence_ranks, 4),
            combined(self.documents.shape_ordinals[ends - 1], shapes[ends - 1]),
            combined(np.minimum(self.sentence_ranks, 1), np.log2(starts - self.sentence_starts + 1).astype(np.int64)),
            (self.share_in_title * 2.5).astype(np.int64),
        ]

    def measures(self) -> list[Floats | Ints | Flags]:
        tokens, starts, ends, lengths = self.tokens, self.starts, self.ends, self.ends - self.starts
        before, after = self._at(tokens.kinds, starts - 1), self._at(tokens.kinds, ends)
        commas = self._count(tokens.shapes == ord(","))
        return [
            np.log(lengths),
            np.log1p(self.sentence_ranks),
            np.log1p(starts - self.sentence_starts),
            self.share_in_title,
            (tokens.kinds[starts] == UPPER) & (before == UPPER),  # a name cut short
            (tokens.kinds[ends - 1] == UPPER) & (after == UPPER),
            before == PUNCTUATION,
            after == PUNCTUATION,
            self._count(tokens.shapes == ord("(")) != self._count(tokens.shapes == ord(")")),
            commas,
            self._count(tokens.kinds == PUNCTUATION) - commas,
            self._count(tokens.kinds == LOWER) / lengths,
            self._count(tokens.kinds == DIGIT) / lengths,
            self._count(self.documents.shapes == MONTH) > 0,
            self._count(among(tokens.words, english.CONJUNCTIONS)) > 0,
            np.log1p(Groups(self.documents.document_of_token, tokens.words).ordinals[ends - 1]),
        ]

    def _at(self, column: NDArray[np.unsignedinteger], positions: Ints) -> Keys:
        """Zero outside the span's sentence."""
        return _within(column.astype(np.uint64, copy=False), positions, self.sentence_starts, self.sentence_ends)

    def _count(self, flags: Flags) -> Ints:
        return _counts(flags, self.starts, self.ends)


@kernel()
def _within(column: Keys, positions: Ints, starts: Ints, ends: Ints) -> Keys:
    values = np.empty(len(positions), np.uint64)
    for row, position in enumerate(positions):
        values[row] = column[position] if starts[row] <= position < ends[row] else np.uint64(0)
    return values


@kernel()
def _counts(flags: Flags, starts: Ints, ends: Ints) -> Ints:
    counts = np.zeros(len(starts), np.int64)
    for row in range(len(starts)):
        for token in range(starts[row], ends[row]):
            counts[row] += flags[token]
    return counts


@kernel()
def _signed(clues: Keys) -> NDArray[np.uint32]:
    """From a row for each kind of clue to a row for each span, with the kinds kept apart."""
    signed = np.empty((clues.shape[1], len(clues)), np.uint32)
    for row in range(len(signed)):
        for kind in range(len(clues)):
            signed[row, kind] = mix(mix(np.uint64(0), clues[kind, row]), np.uint64(kind))
    return signed
