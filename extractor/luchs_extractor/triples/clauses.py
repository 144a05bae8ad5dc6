"""What a parse says of a verb: whether it heads a clause, and with which auxiliaries and negations."""

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples.cues import denies
from luchs_extractor.triples.patterns import CLASSES, VERB
from luchs_extractor.triples.triple import Words

SUBJECTS = ("nsubj", "nsubjpass")
_HELPERS = ("aux", "auxpass", "neg")
_CLAUSES = {"root", "ccomp", "parataxis", "relcl", "acl", "advcl"}


def is_verb(parse: Parse, word: int) -> bool:
    return CLASSES.get(parse.tags[word]) == VERB


def first_conjunct(parse: Parse, verb: int) -> int:
    """The verb whose subject this one shares, which may be itself."""
    while parse.labels[verb] == "conj" and not parse.dependents(verb, *SUBJECTS) and is_verb(parse, parse.heads[verb]):
        verb = parse.heads[verb]
    return verb


def heads_a_clause(parse: Parse, word: int) -> bool:
    """Not so the verbs of "to win" and "without paying", which nobody is said to do."""
    if parse.labels[word] in _HELPERS or not is_verb(parse, word):
        return False
    if parse.words[word] == "-" or parse.text.startswith("-", parse.ends[word]):
        return False
    first = first_conjunct(parse, word)
    for child in parse.children[first]:
        if parse.tags[child] == "TO" and child < first:
            return False
    return parse.labels[first] in _CLAUSES or bool(parse.dependents(first, *SUBJECTS))


def verb_group(parse: Parse, verb: int) -> Words:
    """With its auxiliaries, particle, negation and the adverbs among them."""
    labels, words = parse.labels, parse.words
    group = [verb, *parse.dependents(verb, *_HELPERS)]
    start = min(group)
    for child in reversed(parse.children[verb]):
        label = labels[child]
        if label == "advmod" and start - 1 <= child < verb and words[child] not in grammar.RELATIVES:
            group += parse.subtree(child)
            start = min(group)
        elif label == "advmod":  # "is no longer", "has yet to"
            is_yet = child == verb + 1 and words[child] in grammar.CONTRASTING
            group += parse.subtree(child) if is_yet or denies(parse, child) or denials_of(parse, child) else []
        elif label == "prt":
            group += [] if words[child - 1] == grammar.INSTEAD else [child]
        elif words[child] in grammar.NEGATIONS:
            group += [child] if denies(parse, child) or child + 1 == len(words) else [child, child + 1]
        elif label == "mark" and parse.tags[child] == "TO":
            group.append(child)
    if (first := first_conjunct(parse, verb)) != verb:
        group += _shared(parse, first, verb)
    return sorted(set(group))


def _shared(parse: Parse, first: int, verb: int) -> Words:
    """What a later verb takes from the first, as in "did not eat or drink" and "never ate or drank"."""
    if parse.dependents(verb, "aux", "auxpass"):
        return []
    helpers = parse.dependents(first, "aux", "auxpass")
    is_alike = parse.tags[verb] == parse.tags[first] and parse.tags[verb] not in ("VBZ", "VBP")
    takes_an_object = parse.dependents(verb, "dobj", "attr") and parse.dependents(first, "auxpass")
    if helpers and is_alike and not takes_an_object:
        is_contrast = any(parse.words[each] in grammar.CONTRASTING for each in parse.dependents(verb, "cc"))
        return helpers if is_contrast else helpers + denials_of(parse, first)
    is_alternative = any(is_joined_by_or(parse, each) for each in parse.dependents(first, "conj") if each >= verb)
    return denials_of(parse, first) if is_alternative else []


def denials_of(parse: Parse, word: int) -> Words:
    """Its "not", "rarely" or "no"."""
    return [child for child in parse.dependents(word, "neg", "advmod", "det") if denies(parse, child)]


def has_a_modal(parse: Parse, verb: int) -> bool:
    return any(parse.tags[child] == "MD" for child in parse.dependents(verb, "aux"))


def is_joined_by_or(parse: Parse, word: int) -> bool:
    return any(parse.words[each] == grammar.ALTERNATIVE for each in parse.dependents(word, "cc"))
