"""The values that the CRFs propose, described as wholes for the judge."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from luchs_corpus.arrays import Flags, Floats, Ints, Keys
from luchs_corpus.characters import PUNCTUATION
from luchs_extractor.clues import SpanView
from luchs_extractor.decoding import Spans
from luchs_extractor.documents import Documents
from luchs_extractor.grouping import Groups
from luchs_extractor.phrases import keys_of_spans

MOST_PER_ATTRIBUTE = 16
MOST_IN_A_LIST = 100
"""Likely values are kept past those, up to this many."""
LIKELY = 0.2
# A span with this little of its best rival's probability teaches the judge something, but hardly ever is a fact.
HOPELESS = 0.01
UNLIKELY = 0.004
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

    view = SpanView(documents, spans.starts[rows], spans.ends[rows])
    measures = np.array([np.log(totals[rows]), np.log(counts[rows]), *view.measures()], np.float32).T
    return Candidates(
        owners[rows],
        spans.attributes[rows],
        view.starts,
        view.ends,
        values[rows],
        spans.probabilities[rows],
        fading[rows],
        view.clues(values[rows]),
        measures,
    )
