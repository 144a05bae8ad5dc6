"""Attributes' names, values and contexts as vectors, whose cosines say how alike they are."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import ndtr
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from luchs_corpus.arrays import Floats, bounds_of
from luchs_trainer.ontology.attributes import Attribute

Vectors = Any
"""A sparse matrix with a row for each attribute."""

CONTEXT_TOKENS = 2
_TOKEN = re.compile(r"\w+|\S")
_POWERS = np.logspace(-2, 12, 14 * 4 + 1)
_EDGES = np.concatenate([[-np.inf], -_POWERS[::-1], _POWERS, [np.inf]])


def of_names(attributes: Sequence[Attribute]) -> Vectors:
    """Runs of letters see through joined words, their order, other endings and slips of spelling."""
    return _weighted(
        attributes, lambda each: [*_runs(each.letters), *(run for word in each.words for run in _runs(word))]
    )


def of_values(attributes: Sequence[Attribute]) -> Vectors:
    """Half what the values look like, and half what they are: their words, or for numbers also their size."""
    shapes = _weighted(attributes, lambda each: [_shape(value) for value in each.values], rare_first=False)
    words = _weighted(attributes, lambda each: _tokens(" ".join(each.values)))
    sizes = sparse.csr_array(np.array([_sizes(each.gaussian) for each in attributes]))
    return normalize(sparse.hstack([shapes, normalize(sparse.hstack([words, sizes]))], "csr"))


def of_contexts(attributes: Sequence[Attribute]) -> Vectors:
    return _weighted(attributes, _context)


def cosines(vectors: Vectors, groups: Sequence[Sequence[int]]) -> Floats:
    """Between the centres of groups of rows."""
    members, bounds = np.concatenate(groups), bounds_of([len(group) for group in groups])
    pooling = sparse.csr_array((np.ones(len(members)), members, bounds), (len(groups), vectors.shape[0]))
    centres = normalize(pooling @ vectors).astype(np.float32)
    products: Floats = (centres @ centres.T).toarray()
    return products


def _weighted(
    attributes: Sequence[Attribute], terms: Callable[[Attribute], list[str]], rare_first: bool = True
) -> Vectors:
    counts = DictVectorizer().fit_transform(Counter(terms(each) or [""]) for each in attributes)
    return TfidfTransformer(use_idf=rare_first).fit_transform(counts.sqrt())


def _runs(word: str) -> list[str]:
    return [f"<{word}>"[at : at + 3] for at in range(len(word))]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())


def _shape(value: str) -> str:
    """`15 June 1950` is `00 X 0000`."""
    return re.sub(r"\d", "0", re.sub(r"[^\W\d]+", lambda word: "X" if word[0][0].isupper() else "x", value))


def _sizes(gaussian: dict[str, float] | None) -> Floats:
    """The roots of a Gaussian's mass in ever wider bins: two such vectors' product is their Bhattacharyya overlap."""
    if not gaussian or np.isnan(gaussian["mean"]):
        return np.zeros(len(_EDGES) - 1)
    roots: Floats = np.sqrt(np.diff(ndtr((_EDGES - gaussian["mean"]) / max(gaussian["deviation"], 1e-6))))
    return roots


def _context(attribute: Attribute) -> list[str]:
    terms = []
    for each in attribute.sentences:
        start = each.sentence.find(each.text, each.start)
        before, after = _tokens(each.sentence[:start]), _tokens(each.sentence[start + len(each.text) :])
        terms += [f"{token} _" for token in ["", *before][-CONTEXT_TOKENS:]]
        terms += [f"_ {token}" for token in after[:CONTEXT_TOKENS]]
    return terms
