"""What the judge sees of a span: clues, which are keys, and measures, which are numbers."""

import numpy as np
from numpy.typing import NDArray

from luchs_corpus import english
from luchs_corpus.arrays import Flags, Floats, Ints, Keys
from luchs_corpus.characters import DIGIT, LOWER, PUNCTUATION, UPPER
from luchs_corpus.kernels import kernel
from luchs_corpus.tokens import mix
from luchs_extractor.documents import MONTH, Documents, among
from luchs_extractor.grouping import Groups, combined
from luchs_extractor.phrases import keys_of_spans


class SpanView:
    """Some spans in their sentences."""

    def __init__(self, documents: Documents, starts: Ints, ends: Ints) -> None:
        self.documents, self.tokens, self.starts, self.ends = documents, documents.tokens, starts, ends
        sentences = documents.sentence_of_token[starts]
        self.sentence_starts, self.sentence_ends = self.tokens.bounds[sentences], self.tokens.bounds[sentences + 1]
        self.sentence_ranks = documents.sentence_rank_of_token[starts]
        self.share_in_title = self._count(documents.in_title) / (ends - starts)

    def clues(self, values: Keys) -> NDArray[np.uint32]:
        """A row for each span."""
        tokens, starts, ends, shapes = self.tokens, self.starts, self.ends, self.documents.shapes
        pattern = np.where((tokens.kinds == UPPER) | (tokens.kinds == DIGIT), shapes, tokens.words)
        shape = keys_of_spans(tokens, shapes, starts, np.minimum(ends, starts + 6))
        before = [self._at(pattern, starts - distance) for distance in (1, 2, 3)]
        after = [self._at(pattern, ends + distance) for distance in (0, 1)]
        cues = self.documents.last_cues[starts]
        cue = self.documents.words_at(cues)
        earlier_cue = self.documents.words_at(np.where(cues < 0, -1, self.documents.last_cues[cues]))
        later_cues = np.append(np.flatnonzero(self.documents.is_cue), len(pattern))
        words_before = [self._at(tokens.words, starts - distance) for distance in (1, 2)]
        clues: list[Keys | Ints] = [
            values,
            np.zeros(len(starts), np.int64),
            np.minimum(ends - starts, 8),
            tokens.words[starts],
            tokens.words[np.maximum(ends - 2, starts)],
            tokens.words[ends - 1],
            tokens.suffixes[ends - 1],
            shape,
            *words_before,
            combined(*words_before),
            self._at(tokens.words, ends),
            self._at(tokens.words, ends + 1),
            tokens.words[self.sentence_starts],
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
        return _signed(np.array(clues, np.uint64))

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
