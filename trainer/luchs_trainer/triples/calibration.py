"""Confidences from a treebank: how often a triple is also there in the parse that people gave its sentence."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from luchs_corpus.arrays import Flags, Floats
from luchs_corpus.errors import NothingToLearnError
from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples.model import TripleModel, clues_of
from luchs_extractor.triples.triple import Draft, spans_of

LEAST_OVERLAP = 0.5

_Parts = list[set[int]]


def calibrate(model: TripleModel, engine: str, true: Sequence[Parse], guessed: Sequence[Parse]) -> list[float]:
    clues, right = judged_drafts(model, engine, true, guessed)
    if len(set(right.tolist())) < 2:
        raise NothingToLearnError("The treebank gives too few triples to calibrate on. Give one of 1,000 sentences.")
    weights: list[float] = regression().fit(clues, right).coef_[0].round(3).tolist()
    return weights


def regression() -> LogisticRegression:
    return LogisticRegression(fit_intercept=False, max_iter=1000)  # The first clue is always 1.


def judged_drafts(
    model: TripleModel, engine: str, true: Sequence[Parse], guessed: Sequence[Parse]
) -> tuple[Floats, Flags]:
    """Each draft's clues, and whether the true parse gives the same subject, relation and object."""
    wanted = defaultdict(list)
    for number, draft in model.drafts(true, "parse", "default"):
        wanted[number].append(_parts(draft, true[number]))
    clues, right = [], []
    for number, draft in model.drafts(guessed, engine, "default"):
        parts = _parts(draft, guessed[number])
        clues.append(clues_of(draft, guessed[number]))
        right.append(any(all(map(_agree, parts, each)) for each in wanted[number]))
    return np.array(clues), np.array(right)


def _parts(draft: Draft, parse: Parse) -> _Parts:
    """As characters, since the two parses may cut words differently."""
    rest = sorted(word for words in (draft.object, *draft.arguments) for word in words)
    return [
        {at for start, end in spans_of(words, parse) for at in range(start, end)}
        for words in (draft.subject, draft.relation, rest)
    ]


def _agree(ours: set[int], theirs: set[int]) -> bool:
    """A phrase may be cut shorter or longer, and still name the same thing."""
    return ours == theirs or len(ours & theirs) > LEAST_OVERLAP * min(len(ours), len(theirs))
