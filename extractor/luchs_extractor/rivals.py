"""How a candidate stands among the others of its document and attribute, by their places in the text."""

from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Flags, Floats, Ints
from luchs_corpus.kernels import kernel
from luchs_extractor.candidates import Candidates

# The items of a list have this many tokens between them at most, as in ", and".
LIST_GAP = 2


class Rivalry(NamedTuple):
    around: Floats
    within: Floats
    across: Floats
    """The summed chances of the spans that overlap it in each way."""
    beaten_by: Floats
    """How many of those have a better chance."""
    just_before: Floats
    just_after: Floats
    """The best chance of a neighbour in a list."""
    earlier: Floats
    """The summed chances of all that start before it."""


def rivalry(candidates: Candidates, chances: Floats) -> Rivalry:
    order = np.argsort(candidates.attributes << 40 | candidates.starts, kind="stable")
    groups = candidates.attributes << 32 | candidates.documents
    return Rivalry._make(_rivalry(order, groups, candidates.starts, candidates.ends, chances))


def unbeaten(candidates: Candidates, confidences: Floats) -> Flags:
    return rivalry(candidates, confidences).beaten_by < 1


@kernel()
def _rivalry(order: Ints, groups: Ints, starts: Ints, ends: Ints, chances: Floats) -> Floats:
    columns = np.zeros((7, len(order)))
    around, within, across, beaten_by, just_before, just_after, earlier = columns
    for at, left in enumerate(order):
        previous = order[at - 1]
        if at and groups[previous] == groups[left]:
            earlier[left] = earlier[previous] + chances[previous]
        for later in range(at + 1, len(order)):
            right = order[later]
            if groups[right] != groups[left] or starts[right] > ends[left] + LIST_GAP:
                break
            if starts[right] >= ends[left]:
                just_before[right] = max(just_before[right], chances[left])
                just_after[left] = max(just_after[left], chances[right])
                continue
            beaten_by[right if chances[left] >= chances[right] else left] += 1
            if ends[right] <= ends[left] or starts[right] == starts[left]:
                outer, inner = (left, right) if ends[right] <= ends[left] else (right, left)
                within[outer] += chances[inner]
                around[inner] += chances[outer]
            else:
                across[left] += chances[right]
                across[right] += chances[left]
    return columns
