"""Whole argument phrases from a parse, and their coordination split."""

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples.cues import BINDING
from luchs_extractor.triples.triple import Words

_ASIDES = {"appos", "relcl", "acl", "parataxis"}
_NAMES = {"NNP", "NNPS", "CD"}


def phrase(parse: Parse, head: int, without: tuple[int, ...] = ()) -> Words:
    """A word and all below it, less asides, and less the branches that start at `without`."""
    words, children, labels = [head], parse.children, parse.labels
    for word in words:
        for child in children[word]:
            if child not in without and not (labels[child] in _ASIDES and is_aside(parse, child)):
                words.append(child)
    words.sort()
    return words


def named(parse: Parse, noun: int, description: int) -> Words:
    """A noun's phrase as it stands by itself, without one of its descriptions."""
    return phrase(parse, noun, (description, *parse.dependents(noun, "case", "cc", "conj")))


def is_aside(parse: Parse, word: int) -> bool:
    """Whether it is set off by punctuation, and is more than the rest of a name, as in "Paris, Texas"."""
    if parse.labels[word] == "appos" and goes_on_a_name(parse, word):
        return False
    first = min(parse.subtree(word))
    return word < parse.heads[word] or not {",", ":", "-LRB-"}.isdisjoint(parse.tags[first - 1 : first + 1])


def goes_on_a_name(parse: Parse, word: int) -> bool:
    is_bare = not parse.dependents(word, "det", "poss", "prep")
    return is_bare and parse.tags[word] in _NAMES and parse.tags[parse.heads[word]] in _NAMES


def coordinated(parse: Parse, head: int, without: tuple[int, ...] = ()) -> list[Words]:
    """A phrase for each of "A, B and C". "A or B", "no A and B" and "between A and B" stay whole."""
    conjuncts = parse.dependents(head, "conj")
    if not conjuncts or not _distributes(parse, head, conjuncts):
        return [phrase(parse, head, without)]
    preposition = [word for word in parse.dependents(head, "case") if word not in without]
    phrases = [phrase(parse, head, (*without, *conjuncts, *parse.dependents(head, "cc")))]
    for conjunct in conjuncts:
        own = phrase(parse, conjunct, (*without, *parse.dependents(conjunct, "cc")))
        phrases.append(own if parse.dependents(conjunct, "case") else preposition + own)
    return phrases


def _distributes(parse: Parse, head: int, conjuncts: Words) -> bool:
    words = parse.words
    joiners = {words[word] for each in (head, *conjuncts) for word in parse.dependents(each, "cc")}
    is_collective = any(words[word] in BINDING for word in parse.dependents(head, "case", "det", "amod", "neg"))
    return joiners == grammar.DISTRIBUTING and not is_collective and not parse.tags[head].startswith("V")
