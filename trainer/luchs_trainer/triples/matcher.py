"""WOE's matcher: the sentences in which an article's subject and one of its values meet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from luchs_corpus import english, grammar
from luchs_corpus.parsing.parse import Parse
from luchs_corpus.records import Record
from luchs_corpus.sentences import sentence_spans
from luchs_extractor.documents import Documents
from luchs_extractor.triples.clauses import heads_a_clause
from luchs_extractor.triples.core_paths import is_noun_head
from luchs_trainer.matching import match_values, plain

Span = tuple[int, int]
_WORD = re.compile(r"\w+")
_PUNCTUATION = re.compile(r"[,:;]")


class Mentions(NamedTuple):
    """A sentence of a record, and where in it values are stated."""

    sentence: str
    values: list[Span]


def sentences_with_values(records: Sequence[Record]) -> Iterator[list[Mentions]]:
    """For each record, all its sentences. The first rule: an attribute that several sentences state is skipped."""
    documents = Documents(records)
    starts, ends = documents.tokens.starts, documents.tokens.ends
    for record, matches in zip(records, match_values(documents), strict=True):
        sentences = list(sentence_spans(record.text))
        found: dict[Span, set[Span]] = defaultdict(set)
        for of_attribute in matches.values():
            spans = [(int(starts[a]), int(ends[b - 1])) for match in of_attribute for a, b in match.mentions]
            holders = {each for each in sentences for start, _ in spans if each[0] <= start < each[1]}
            if len(holders) == 1:
                found[holders.pop()].update(spans)
        yield [
            Mentions(record.text[start:end], sorted((a - start, b - start) for a, b in found[start, end]))
            for start, end in sentences
        ]


class Subject:
    """The ways in which an article names what it is about, the surest first."""

    def __init__(self, record: Record, synonyms: Iterable[str], first_sentence: Parse) -> None:
        title = plain(record.title)
        types = [f"{english.DEFINITE_ARTICLE} {each}" for each in _types(first_sentence)]
        self._names = [[title], list(map(plain, synonyms)), _parts(title), types, _pronoun(record.text)]

    def find(self, parse: Parse, values: list[Span]) -> list[int]:
        """The heads of its mentions of the surest kind that the sentence has."""
        text = parse.text.lower()
        for kind, names in enumerate(self._names):
            spans = [span for name in filter(None, names) for span in _occurrences(name.lower(), text)]
            # A name attribute's value is the subject itself, but part of a name within a value is not.
            spans = [span for span in spans if kind < 2 or not any(a <= span[0] < b for a, b in values)]
            if heads := [head for span in spans if (head := head_of(parse, span)) is not None]:
                return sorted(set(heads))
        return []


def head_of(parse: Parse, span: Span, must_head_a_phrase: bool = True) -> int | None:
    """The second rule: a mention must hold the head of its noun phrase."""
    words = [word for word, start in enumerate(parse.starts) if span[0] <= start < span[1]]
    head = min(reversed(words), key=lambda word: len(parse.ancestry(word)), default=None)
    return head if head is not None and (is_noun_head(parse, head) or not must_head_a_phrase) else None


def core_paths(parse: Parse, subject: Subject, values: list[Span], heads_only: bool) -> Iterator[list[int]]:
    """For each value, the shortest path to it from the subject."""
    subjects = subject.find(parse, values)
    for value in dict.fromkeys(head_of(parse, span, heads_only) for span in values):
        if value is not None and value not in subjects:
            paths = [path for each in subjects if (path := parse.path(each, value)) and _are_near(parse, each, value)]
            if paths:
                yield min(paths, key=len)


def _are_near(parse: Parse, one: int, other: int) -> bool:
    """The third rule: in one clause, or in a clause and its child."""
    ours, theirs = ([each for each in parse.ancestry(word) if heads_a_clause(parse, each)] for word in (one, other))
    return ours in (theirs, theirs[1:]) or theirs == ours[1:]


def _occurrences(name: str, text: str) -> Iterator[Span]:
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = text.find(name, end)


def _parts(title: str) -> list[str]:
    """Its beginnings and, unless it has punctuation, its endings: "Amherst, Mass" is "Amherst" and not "Mass"."""
    words = list(_WORD.finditer(title))
    beginnings = [title[: word.end()] for word in words[:-1] if word[0].lower() not in english.ARTICLES]
    return beginnings + ([] if _PUNCTUATION.search(title) else [title[word.start() :] for word in words[1:]])


def _types(parse: Parse) -> list[str]:
    """ "City", from "Seattle is a city"."""
    roots = [word for word, label in enumerate(parse.labels) if label == "root" and parse.words[word] in grammar.BE]
    return [parse.words[word] for root in roots for word in parse.dependents(root, "attr") if is_noun_head(parse, word)]


def _pronoun(text: str) -> list[str]:
    words = (grammar.POSSESSIVES.get(word, word) for word in _WORD.findall(text.lower()))
    return [word for word, _ in Counter(word for word in words if word in grammar.PRONOUNS).most_common(1)]
