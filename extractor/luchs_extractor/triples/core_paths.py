"""WOE's parse engine as published: any two nouns whose core path has a learnt pattern, and that path expanded."""

from collections.abc import Iterator

from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples.patterns import CLASSES, NOUN, Patterns
from luchs_extractor.triples.triple import Draft, Words

_IN_A_NOUN_PHRASE = ("det", "amod", "nn", "num", "poss")
_EXPANDING = ("neg", "aux", "auxpass", "advmod", "prt", *_IN_A_NOUN_PHRASE)


def drafts_by_core_paths(parse: Parse, patterns: Patterns) -> Iterator[Draft]:
    if not any(tag[0] == "V" for tag in parse.tags):  # a heading or a caption
        return
    for subject in range(len(parse.tags)):
        if is_noun_head(parse, subject):
            for path, score in patterns.paths(parse, subject):
                if is_noun_head(parse, path[-1]) and (relation := expanded(parse, path)):
                    yield Draft(base_phrase(parse, subject), relation, base_phrase(parse, path[-1]), score)


def is_noun_head(parse: Parse, word: int) -> bool:
    return CLASSES.get(parse.tags[word]) == NOUN and parse.labels[word] not in _IN_A_NOUN_PHRASE


def base_phrase(parse: Parse, head: int) -> Words:
    words = [head, *(word for child in parse.dependents(head, *_IN_A_NOUN_PHRASE) for word in parse.subtree(child))]
    return list(range(min(words), max(words) + 1))


def expanded(parse: Parse, path: list[int]) -> Words:
    """The words between a path's ends, with their negations, auxiliaries and modifiers, and its prepositions."""
    inner = path[1:-1]
    modifiers = [word for each in inner for word in parse.dependents(each, *_EXPANDING)]
    folded = [word for each in path[1:] for word in parse.dependents(each, "case", "cc")]
    return sorted({*inner, *modifiers, *folded} - {path[0], path[-1]})
