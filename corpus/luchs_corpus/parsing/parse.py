"""A parsed sentence."""

from functools import cached_property

from msgspec import Struct

ROOT = -1


class Parse(Struct, dict=True):
    """Each list has an element for each word."""

    text: str
    starts: list[int] = []
    ends: list[int] = []
    tags: list[str] = []
    """The Penn Treebank's."""
    heads: list[int] = []
    labels: list[str] = []
    """Those of `scheme.py`."""

    @cached_property
    def words(self) -> list[str]:
        """In lower case."""
        text = self.text.replace("İ", "i").lower()  # That letter alone would become two.
        return [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head != ROOT:
                children[head].append(word)
        return children

    def dependents(self, word: int, *labels: str) -> list[int]:
        found = []
        for child in self.children[word]:  # For so few, a comprehension takes twice as long.
            if self.labels[child] in labels:
                found.append(child)
        return found

    def subtree(self, word: int) -> list[int]:
        """In no particular order."""
        words, children = [word], self.children
        for each in words:
            words += children[each]
        return words

    def ancestry(self, word: int) -> list[int]:
        """The word, its head, and so on up to the root."""
        words = []
        while word != ROOT:
            words.append(word)
            word = self.heads[word]
        return words

    def path(self, start: int, end: int) -> list[int]:
        """The words on the way from one to the other, both included; none if they are in different trees."""
        up, down = self.ancestry(start), self.ancestry(end)
        top = next((word for word in up if word in down), None)
        return [] if top is None else up[: up.index(top)] + down[down.index(top) :: -1]

    def edge(self, word: int) -> str:
        """The label with its preposition or conjunction folded in, as in "prep_in" and "conj_and"."""
        label = self.labels[word]
        folded = self.dependents(word, _FOLDED[label]) if label in _FOLDED else []
        return "_".join([label, *(self.words[each] for each in folded)])


_FOLDED = {"prep": "case", "conj": "cc"}
