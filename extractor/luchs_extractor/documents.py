"""A batch of documents as arrays, with what several stages want to know about each token."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise

import numpy as np

from luchs_corpus import english
from luchs_corpus.arrays import Flags, Ints, Keys, blocks, bounds_of, owners, ranges
from luchs_corpus.characters import LOWER, UPPER
from luchs_corpus.kernels import kernel
from luchs_corpus.records import Record
from luchs_corpus.tokens import Tokens, tokenise, tokenise_phrases, word_keys
from luchs_extractor.grouping import Groups, combined
from luchs_extractor.roles import Role, roles_of
from luchs_extractor.tables import KeyTable

MONTH = np.uint64(int.from_bytes(b"month"))


class Documents:
    """A batch of documents, tokenised once for the classifier and all extractors."""

    def __init__(
        self, records: Sequence[Record], roles: Sequence[list[Role]] | None = None, tokens: Tokens | None = None
    ) -> None:
        self.records = records
        self.tokens = tokens or tokenise([record.text for record in records])
        self.roles = list(chain.from_iterable(roles or ()))
        """One for each token, if the documents are parsed."""

    def parse(self, parser: str | None, openings_only: bool = False) -> "Documents":
        if parser:
            self.roles = roles_of([record.text for record in self.records], self.tokens, parser, openings_only)
        return self

    @cached_property
    def first_sentences(self) -> Ints:
        """Of each document, and then the number of all."""
        return np.searchsorted(self.tokens.texts, np.arange(len(self.records) + 1))

    def select(self, numbers: Ints) -> "Documents":
        if np.array_equal(numbers, np.arange(len(self.records))):
            return self
        firsts, ends = self.first_sentences[numbers], self.first_sentences[numbers + 1]
        tokens = self.tokens.select(ranges(firsts, ends))._replace(texts=owners(bounds_of(ends - firsts)))
        edges = zip(self.tokens.bounds[firsts], self.tokens.bounds[ends], strict=True)
        roles = [self.roles[start:end] for start, end in edges] if self.roles else None
        return Documents([self.records[number] for number in numbers.tolist()], roles, tokens)

    def sections(self, size: int) -> Iterator[tuple[int, "Documents"]]:
        """Runs of sentences with about so many tokens, each after its first token's position.

        They keep what depends on the text before them, so their features are those of the whole.
        """
        if len(self.tokens.words) <= size:
            yield 0, self
            return
        for block in blocks(np.diff(self.tokens.bounds), size):
            run = slice(self.tokens.bounds[block.start], self.tokens.bounds[block.stop])
            section = Documents(self.records, [self.roles[run]], self.tokens.part(block.start, block.stop))
            section.sentence_rank_of_token = self.sentence_rank_of_token[run]
            section.shape_ordinals, section.in_title = self.shape_ordinals[run], self.in_title[run]
            yield run.start, section

    def roles_by_record(self) -> list[list[Role]]:
        bounds = self.tokens.bounds[self.first_sentences]
        return [self.roles[start:end] for start, end in pairwise(bounds)]

    @cached_property
    def titles(self) -> Tokens:
        return tokenise_phrases([record.title for record in self.records])

    @cached_property
    def document_of_token(self) -> Ints:
        return self.tokens.text_of_each()

    @cached_property
    def sentence_of_token(self) -> Ints:
        return owners(self.tokens.bounds)

    @cached_property
    def sentence_rank_of_token(self) -> Ints:
        return self.tokens.sentence_ranks()[self.sentence_of_token]

    @cached_property
    def rank_of_token(self) -> Ints:
        """Each token's number within its document."""
        firsts = self.tokens.bounds[np.searchsorted(self.tokens.texts, self.tokens.texts)]
        return np.arange(len(self.tokens.words)) - firsts[self.sentence_of_token]

    @cached_property
    def place_in_sentence(self) -> Ints:
        return np.arange(len(self.tokens.words)) - self.tokens.bounds[self.sentence_of_token]

    @cached_property
    def shapes(self) -> Keys:
        """The tokens' shapes, with one of its own for the names of months."""
        return np.where(among(self.tokens.words, english.MONTHS), MONTH, self.tokens.shapes)

    @cached_property
    def in_title(self) -> Flags:
        in_titles = KeyTable(combined(self.titles.words, self.titles.text_of_each()))
        return in_titles.holds(combined(self.tokens.words, self.document_of_token))

    @cached_property
    def shape_ordinals(self) -> Ints:
        """Whether a token is its document's first, second, third or a later one of that shape."""
        return np.minimum(Groups(self.document_of_token, self.shapes).ordinals, 3)

    @cached_property
    def is_cue(self) -> Flags:
        """Longer words in lower case are mostly the verbs and nouns that say what a value is."""
        is_lower: Flags = self.tokens.kinds == LOWER
        return (self.tokens.ends - self.tokens.starts > 3) & is_lower

    @cached_property
    def last_cues(self) -> Ints:
        return _last_before(self.tokens.bounds, self.is_cue)

    @cached_property
    def name_openers(self) -> Ints:
        """For a capitalised token, the one before its run of them; -1 for others."""
        capitalised = self.tokens.kinds == UPPER
        return np.where(capitalised, _last_before(self.tokens.bounds, ~capitalised), -1)

    def words_at(self, positions: Ints) -> Keys:
        """Zero at -1."""
        return self.tokens.words.take(positions) * (positions >= 0)

    def spelling(self, start: int, end: int) -> str:
        """The text from one token up to another."""
        return self.records[int(self.document_of_token[start])].text[
            self.tokens.starts[start] : self.tokens.ends[end - 1]
        ]


def among(words: Keys, listed: frozenset[str] | tuple[str, ...]) -> Flags:
    return _table(listed).holds(words)


@cache
def _table(words: frozenset[str] | tuple[str, ...]) -> KeyTable:
    return KeyTable(word_keys(sorted(words)))


@kernel()
def _last_before(bounds: Ints, chosen: Flags) -> Ints:
    """For each token, the nearest chosen one before it in its sentence, or -1."""
    lasts = np.empty(len(chosen), np.int64)
    for sentence in range(len(bounds) - 1):
        last = -1
        for token in range(bounds[sentence], bounds[sentence + 1]):
            lasts[token], last = last, token if chosen[token] else last
    return lasts
