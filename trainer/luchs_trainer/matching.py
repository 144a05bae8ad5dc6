"""Finding records' values in their own text, which is all the labelling that Luchs needs."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from luchs_corpus import english
from luchs_corpus.arrays import distinct
from luchs_corpus.records import Record
from luchs_extractor.decoding import LONGEST_SPAN
from luchs_extractor.documents import Documents
from luchs_extractor.phrases import find_mentions, key_phrases
from luchs_extractor.stored_values import as_per_cent, other_amounts, other_days
from luchs_extractor.tables import KeyTable
from luchs_extractor.values import DATE, QUANTITY, amount, is_code, iso_dates

Span = tuple[int, int]
"""Tokens, by position in a batch of documents."""

ASIDE = re.compile(r"\s?\([^()]*\)")
SEPARATOR = re.compile(r", |[;|]| / ")
ARTICLE = re.compile(rf"\A(?:{'|'.join(sorted(english.ARTICLES))}) (?=\w)", re.IGNORECASE)
# As in "~52 episodes" or "1993–".
AFTER_NUMBER = re.compile(r"(?: [a-z]\S*){0,2}[–—-]?")
DIGIT = re.compile(r"\d")
PER_CENT = re.compile(r"\s?(?:%|per ?cent)")
LONGEST_VALUE = 500
LONGEST_RUN = 6
# "IN" and "It" are not "in" and "it".
LONGEST_CASED = 3


class Match(NamedTuple):
    mentions: list[Span]
    numeric: bool = False


class Run(NamedTuple):
    """Adjoining parts of a value, such as "New York" in "Brooklyn, New York", and the names that they go by."""

    parts: range
    names: list[str]


def match_values(documents: Documents) -> list[dict[str, list[Match]]]:
    """For each record and attribute, a match for each value, which has no mentions if the text does not state it."""
    runs = [{value: runs_of(value, record) for value in _values(record)} for record in documents.records]
    names = list({name: None for of_record in runs for of in of_record.values() for run in of for name in run.names})
    keyed = key_phrases(names)
    table = KeyTable(distinct(keyed.beginnings))
    numbers = dict(zip(names, table.find(keyed.keys).tolist(), strict=True))
    found = find_mentions(documents.tokens, table)
    edges = np.searchsorted(documents.document_of_token[found.starts], np.arange(len(runs) + 1))

    matches = []
    for number, record in enumerate(documents.records):
        mentions = defaultdict(list)
        for start, end, phrase in np.column_stack([each[edges[number] : edges[number + 1]] for each in found]).tolist():
            if end - start <= LONGEST_SPAN:
                mentions[phrase].append((start, end))
        phrases = {name: mentions[numbers[name]] for of in runs[number].values() for run in of for name in run.names}
        text = _Text(documents, number, phrases)
        matches.append(
            {
                attribute: [text.match(value, runs[number][value]) for value in values]
                for attribute, values in record.attributes.items()
            }
        )
    return matches


def _values(record: Record) -> Iterator[str]:
    for values in record.attributes.values():
        yield from values


def plain(value: str) -> str:
    value = " ".join(value.split())
    if len(value) > LONGEST_VALUE or value.casefold() in english.NON_VALUES:
        return ""
    return ASIDE.sub("", value).strip(" ,;:") or value


def as_quantity(value: str, in_words: bool = False) -> re.Match[str] | None:
    found = QUANTITY.match(value.lstrip("~≈ "))
    if (
        found
        and (found["digits"] or in_words)
        and not is_code(found)
        and AFTER_NUMBER.fullmatch(found.string, found.end())
    ):
        return found
    return None


def runs_of(value: str, record: Record) -> list[Run]:
    """What to look for, best first: the longest runs of parts, then the labels of links within a part."""
    value = plain(value)
    parts = [part for part in map(str.strip, SEPARATOR.split(value)) if part]
    runs = [
        Run(range(start, start + length), _names(", ".join(parts[start : start + length]), record, not start))
        for length in sorted({len(parts), *range(1, min(len(parts), LONGEST_RUN))} - {0}, reverse=True)
        for start in range(len(parts) - length + 1)
    ]
    return runs + [
        Run(range(number, number + 1), _names(label, record, not number))
        for number, part in enumerate(parts)
        for label in record.synonyms
        if label != part and len(label) * 2 > len(part) and label in part
    ]


def _names(phrase: str, record: Record, leading: bool) -> list[str]:
    """The phrase, then what else it is called: without "the", as a link's target, as a link's label in the text.

    Labels name only a value's leading parts, and not as adjectives: "a French poet" was not born in "French".
    """
    targets = [phrase, *record.synonyms.get(phrase, ())]
    labels = [label for label, target in record.links.items() if leading and target in targets]
    nouns = [label for label in labels if not _qualifies_a_noun(label, record.text)]
    return list(dict.fromkeys([phrase, ARTICLE.sub("", phrase), *targets, *nouns]))


def _qualifies_a_noun(label: str, text: str) -> bool:
    following = re.search(rf"\b{re.escape(label)} (\w+)", text)
    return following is not None and following[1] not in english.PHRASE_ENDERS | english.CONJUNCTIONS | english.COPULAS


class _Text:
    """One document, ready to be asked where it mentions a value."""

    def __init__(self, documents: Documents, number: int, phrases: dict[str, list[Span]]) -> None:
        self.documents, self.text, self.phrases = documents, documents.records[number].text, phrases
        self.first, last = np.searchsorted(documents.document_of_token, [number, number + 1]).tolist()
        self.starts = documents.tokens.starts[self.first : last].tolist()
        self.ends = documents.tokens.ends[self.first : last].tolist()

    def match(self, value: str, runs: list[Run]) -> Match:
        value = plain(value)
        match = self._as_spelt(value, runs)
        return match if match.mentions or not DIGIT.search(value) else self._as_stored(value) or match

    def _as_stored(self, value: str) -> Match | None:
        """A value that the text does not state as it is spelt may be a spreadsheet's way to write one that it does."""
        if (days := other_days(value)) and (mentions := self._dated(days)):
            return Match(mentions)
        mentions = [span for number in other_amounts(value) for span in self.numbers.get(number, [])]
        if not mentions and (per_cent := as_per_cent(value)):
            mentions = [span for span in self.numbers.get(per_cent, []) if self._is_per_cent(span)]
        return Match(mentions, numeric=True) if mentions else None

    def _is_per_cent(self, span: Span) -> bool:
        return bool(PER_CENT.match(self.text, self.ends[span[1] - 1 - self.first]))

    def _as_spelt(self, value: str, runs: list[Run]) -> Match:
        date = DATE.search(value)
        if date and date[0] == value and (days := iso_dates(date)):
            return Match(self._dated(days))
        if quantity := as_quantity(value):
            return Match(self.numbers.get(amount(quantity), []), numeric=True)
        if date and (days := iso_dates(date)):
            return Match(self._named(runs[:1]) or self._dated(days))
        return Match(self._named(runs))

    def _dated(self, days: list[str]) -> list[Span]:
        return [span for span, meanings in self.dates if set(meanings) & set(days)]

    def _named(self, runs: list[Run]) -> list[Span]:
        spans: list[Span] = []
        found: set[int] = set()
        for run in runs:
            if found.isdisjoint(run.parts) and (mentions := next(filter(None, map(self._mentions, run.names)), [])):
                spans += mentions
                found.update(run.parts)
        return spans

    def _mentions(self, name: str) -> list[Span]:
        if len(name) > LONGEST_CASED or name.islower():
            return self.phrases[name]
        return [span for span in self.phrases[name] if not self.documents.spelling(*span).islower()]

    @cached_property
    def dates(self) -> list[tuple[Span, list[str]]]:
        return [(self._span(*found.span()), iso_dates(found)) for found in DATE.finditer(self.text)]

    @cached_property
    def numbers(self) -> dict[float, list[Span]]:
        """Each number's mentions in digits, or else in words. The day of a date is no number; its year is."""
        in_dates = {token for (start, end), _ in self.dates for token in range(start, end)}
        in_digits: dict[float, list[Span]] = defaultdict(list)
        in_words: dict[float, list[Span]] = defaultdict(list)
        for found in QUANTITY.finditer(self.text):
            span, number = self._span(*found.span("amount")), amount(found)
            if self.text[found.end() : self.ends[span[1] - 1 - self.first]] not in ("", *english.ORDINAL_SUFFIXES):
                continue  # "2A" is not 2
            if found["digits"] and (span[0] not in in_dates or len(found["digits"]) > 2):
                in_digits[number].append(span)
            elif found["word"] and number != 1:  # "one" is mostly a pronoun
                in_words[number].append(span)
        return in_words | in_digits

    def _span(self, start: int, end: int) -> Span:
        return self.first + bisect_right(self.ends, start), self.first + bisect_left(self.starts, end)
