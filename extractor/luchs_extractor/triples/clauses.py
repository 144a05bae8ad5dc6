"""What a parse says of a verb: whether it is asserted, by whom, and with which auxiliaries and negations."""

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_extractor.triples.patterns import CLASSES, VERB
from luchs_extractor.triples.phrases import phrase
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
    if not is_verb(parse, word) or parse.words[word] == "-" or parse.text.startswith("-", parse.ends[word]):
        return False
    first = first_conjunct(parse, word)
    if any(parse.tags[child] == "TO" and child < first for child in parse.children[first]):
        return False
    return parse.labels[first] in _CLAUSES or bool(parse.dependents(first, *SUBJECTS))


def verb_group(parse: Parse, verb: int) -> Words:
    """With its auxiliaries, particle, negation and the adverbs among them; "did not eat or drink" shares those."""
    labels, words = parse.labels, parse.words
    group = [verb, *parse.dependents(verb, *_HELPERS, "prt")]
    start = min(group)
    for child in reversed(parse.children[verb]):
        if labels[child] == "advmod" and start - 1 <= child < verb and words[child] not in grammar.RELATIVES:
            group += parse.subtree(child)
            start = min(group)
        elif parse.tags[child] == "TO" if labels[child] == "mark" else words[child] in grammar.NEGATIONS:
            group.append(child)
    first = first_conjunct(parse, verb)
    if first != verb and parse.tags[verb] not in ("VBZ", "VBP") and not parse.dependents(verb, "aux", "auxpass"):
        helpers = parse.dependents(first, *_HELPERS)
        is_contrast = any(words[each] in grammar.CONTRASTING for each in parse.dependents(verb, "cc"))
        takes_an_object = parse.dependents(verb, "dobj", "attr") and parse.dependents(first, "auxpass")
        if parse.tags[verb] == parse.tags[first] and not takes_an_object and parse.dependents(first, "aux", "auxpass"):
            group += [each for each in helpers if not (is_contrast and labels[each] == "neg")]
    return sorted(set(group))


def is_condition(parse: Parse, word: int) -> bool:
    """ "If she wins", or "had she won"."""
    if any(parse.words[mark] in grammar.CONDITIONS for mark in parse.dependents(word, "mark", "case")):
        return True
    if parse.labels[word] != "advcl":
        return False
    subjects, helpers = parse.dependents(word, *SUBJECTS), parse.dependents(word, "aux", "auxpass")
    return bool(subjects and helpers) and helpers[0] < subjects[0]


def qualifies(parse: Parse, word: int) -> bool:
    """Whether it gives a condition or a source for the clause that it hangs from."""
    label = parse.labels[word]
    if label == "prep":
        return any(parse.words[case] in grammar.SOURCES for case in parse.dependents(word, "case"))
    if label == "parataxis":
        return parse.words[word] in grammar.REPORTING
    return label == "advcl" and is_condition(parse, word)


def context_of(parse: Parse, verb: int) -> Words | None:
    """Who says so, and on what condition. None if the clause is itself only supposed."""
    context: Words = []
    labels, below, is_reported = parse.labels, ROOT, False
    for word in parse.ancestry(verb):
        if is_verb(parse, word):
            if is_condition(parse, word) or (word == verb and _is_in_question(parse, word)):
                return None
            for child in parse.dependents(word, "prep", "parataxis", "advcl"):
                if child != below and qualifies(parse, child):
                    context += parse.subtree(child)
        if below != ROOT and (_reports(parse, word, below) or (is_reported and labels[below] in ("xcomp", "attr"))):
            context += _reporter(parse, word, below)
            is_reported = True
        below = word
    return sorted(set(context))


def _is_in_question(parse: Parse, verb: int) -> bool:
    """As in "that she won is doubtful" and "he asked how she won"."""
    label = parse.labels[first := first_conjunct(parse, verb)]
    return label in SUBJECTS or (
        label in ("ccomp", "prep") and any(parse.tags[each][0] == "W" for each in parse.children[first])
    )


def is_run_on(parse: Parse, clause: int) -> bool:
    """spaCy calls the first half of "A; B" a complement of the second."""
    head = parse.heads[clause]
    return parse.labels[clause] == "ccomp" and clause < head and parse.words[head] not in grammar.REPORTING


def _reports(parse: Parse, word: int, clause: int) -> bool:
    if parse.labels[clause] == "ccomp":
        return not is_run_on(parse, clause)
    return parse.labels[clause] == "acl" and bool(parse.dependents(clause, "mark"))  # "the claim that"


def _reporter(parse: Parse, word: int, clause: int) -> Words:
    if not is_verb(parse, word):
        return phrase(parse, word, (clause, *parse.dependents(word, "case")))
    named = [*parse.dependents(first_conjunct(parse, word), *SUBJECTS), *parse.dependents(word, "dobj", "attr")]
    return verb_group(parse, word) + [each for head in named if head != clause for each in phrase(parse, head)]
