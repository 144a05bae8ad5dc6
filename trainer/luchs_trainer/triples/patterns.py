"""Counting the patterns of the matcher's paths."""

from collections import Counter
from collections.abc import Sequence

from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples.clauses import first_conjunct, heads_a_clause
from luchs_extractor.triples.patterns import LEAST_FREQUENCY, Patterns, pattern_of
from luchs_extractor.triples.statements import ClausePatterns, verb_chain
from luchs_trainer.triples.examples import Example

# Rarer halves are the parser's mistakes.
LEAST_SHARE = 0.0002


def count_core_paths(examples: Sequence[Example]) -> Patterns:
    return _frequent(Counter(pattern_of(each.parse, path) for each in examples for path in each.paths))


def count_clauses(examples: Sequence[Example]) -> ClausePatterns:
    subjects: Counter[str] = Counter()
    arguments: Counter[str] = Counter()
    for example in examples:
        halves = {_halves(example.parse, path) for path in example.loose_paths}
        subjects.update(pattern_of(example.parse, to_subject) for to_subject, _ in halves if to_subject)
        arguments.update(pattern_of(example.parse, to_argument) for _, to_argument in halves if to_argument)
    return ClausePatterns(_frequent(subjects, LEAST_SHARE), _frequent(arguments, LEAST_SHARE))


def _halves(parse: Parse, path: list[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """From the last verb above the value to the subject, and from there to the phrase that holds the value."""
    for at in range(len(path) - 2, 0, -1):
        if parse.heads[path[at + 1]] == path[at] and heads_a_clause(parse, path[at]):
            chain = verb_chain(parse, path[at])
            last = max(place for place in range(at, len(path) - 1) if path[place] in chain)
            return tuple(parse.path(first_conjunct(parse, path[at]), path[0])), tuple(path[last : last + 2])
    return (), tuple(path[:2]) if parse.heads[path[1]] == path[0] else ()


def _frequent(counts: Counter[str], share: float = 0) -> Patterns:
    least = max(LEAST_FREQUENCY, share * counts.total())
    return Patterns({pattern: number for pattern, number in counts.items() if number > least})
