"""The match stage: which of a class's attributes can be learnt, and from which mentions."""

from collections import defaultdict

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Ints
from luchs_extractor.documents import Documents
from luchs_extractor.reports import AttributeSummary
from luchs_trainer.folds import folds_of
from luchs_trainer.matching import Match, Span, match_values
from luchs_trainer.settings import LEAST_COVERAGE, LEAST_MATCHES, RECIPES, Settings


class Examples(Struct):
    """An attribute's mentions, as tokens by position in its class's documents, in order and apart."""

    summary: AttributeSummary
    starts: Ints
    ends: Ints


def find_examples(class_: str, documents: Documents, settings: Settings) -> list[Examples]:
    """One for each attribute that a record fills, by name. Those that are not to be learnt say why."""
    by_attribute = defaultdict(list)
    for of_record in match_values(documents):
        for attribute, matches in of_record.items():
            by_attribute[attribute].append(matches)
    fold_of_token = folds_of(documents.records, settings.group_by)[documents.document_of_token]
    return [_examples(class_, name, by_attribute[name], fold_of_token, settings) for name in sorted(by_attribute)]


def _examples(
    class_: str, attribute: str, by_record: list[list[Match]], fold_of_token: Ints, settings: Settings
) -> Examples:
    matched = [match for matches in by_record for match in matches if match.mentions]
    summary = AttributeSummary(
        class_=class_,
        attribute=attribute,
        numeric=sum(match.numeric for match in matched) * 2 > len(matched),
        records=len(by_record),
        records_matched=sum(any(match.mentions for match in matches) for matches in by_record),
        values=sum(map(len, by_record)),
        matches=len(matched),
    )
    spans = _apart([span for match in matched for span in match.mentions])
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    summary.skipped = _why_not(summary, len(set(fold_of_token[starts].tolist())), settings)
    return Examples(summary, starts, ends)


def _why_not(summary: AttributeSummary, folds: int, settings: Settings) -> str | None:
    if settings.attributes and summary.attribute not in settings.attributes:
        return "not asked for"
    if summary.matches < LEAST_MATCHES:
        return f"fewer than {LEAST_MATCHES} matches"
    if summary.matches / summary.values < LEAST_COVERAGE:
        return f"under {LEAST_COVERAGE:.0%} of its values are in the text"
    if summary.records_matched / summary.records < LEAST_COVERAGE:
        return f"under {LEAST_COVERAGE:.0%} of its records state it"
    if RECIPES[settings.recipe].floor and folds < 2:
        return "matched in too few groups or texts to be cross-validated"
    return None


def _apart(spans: list[Span]) -> list[Span]:
    """Of spans that overlap, the earliest, and of those the longest."""
    kept: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
    return kept
