"""Generalised paths through a parse, and how often the matcher found each.

"<nsubj V >prep N" goes up an `nsubj` edge to a verb, then down any preposition to a noun.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from luchs_corpus.parsing.parse import ROOT, Parse

NOUN, VERB = "N", "V"
CLASSES = {
    **dict.fromkeys(["NN", "NNS", "NNP", "NNPS", "PRP", "CD", "DT", "FW", "$", "WP", "WDT"], NOUN),
    **dict.fromkeys(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"], VERB),
    **dict.fromkeys(["JJ", "JJR", "JJS"], "J"),
    **dict.fromkeys(["RB", "RBR", "RBS"], "RB"),
}
LEAST_FREQUENCY = 1
"""The paper's f_min: a pattern counts only if it is more frequent."""


def step(parse: Parse, start: int, end: int) -> str:
    edge = f"<{parse.labels[start]}" if parse.heads[start] == end else f">{parse.labels[end]}"
    return f"{edge} {CLASSES.get(parse.tags[end], 'X')}"


def pattern_of(parse: Parse, path: Sequence[int]) -> str:
    return " ".join(step(parse, start, end) for start, end in pairwise(path))


class Patterns(Struct, dict=True):
    frequencies: dict[str, int]

    @cached_property
    def scores(self) -> dict[str, float]:
        """The normalised logarithm of the frequency, which is 1 for the most frequent."""
        least, most = math.log(LEAST_FREQUENCY), math.log(max(self.frequencies.values(), default=1))
        frequent = {pattern: number for pattern, number in self.frequencies.items() if number > LEAST_FREQUENCY}
        return {pattern: (math.log(number) - least) / (most - least) for pattern, number in frequent.items()}

    @cached_property
    def _beginnings(self) -> set[str]:
        parts = [pattern.split() for pattern in self.scores]
        return {" ".join(each[:length]) for each in parts for length in range(2, len(each), 2)}

    def paths(self, parse: Parse, start: int, upwards: bool = False) -> Iterator[tuple[list[int], float]]:
        """Every path from a word that has a learnt pattern, with its score; or those that begin `upwards`."""
        heads, children, scores, beginnings = parse.heads, parse.children, self.scores, self._beginnings
        trails = [([start], "")]
        for path, before in trails:
            last = path[-1]
            for word in [heads[last]] if upwards and not before else [heads[last], *children[last]]:
                if word != ROOT and word not in path:
                    pattern = before + step(parse, last, word)
                    if pattern in scores:
                        yield [*path, word], scores[pattern]
                    if pattern in beginnings:
                        trails.append(([*path, word], pattern + " "))
