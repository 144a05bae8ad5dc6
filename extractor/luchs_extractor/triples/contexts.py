"""What a parse says of a clause: whether it is asserted, by whom, and on what condition."""

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_extractor.triples.clauses import (
    SUBJECTS,
    denials_of,
    first_conjunct,
    has_a_modal,
    is_joined_by_or,
    is_verb,
    verb_group,
)
from luchs_extractor.triples.cues import MAY_OPEN_A_CONDITION, opens_a_condition
from luchs_extractor.triples.phrases import is_aside, phrase
from luchs_extractor.triples.triple import Words

_DESCRIPTIONS = ("relcl", "acl")
_OPENERS = ("mark", "case", "advmod", "prep")
_CUES = MAY_OPEN_A_CONDITION | grammar.SOURCES | grammar.HEDGES | grammar.DENIALS | grammar.REPORTING


def context_of(parse: Parse, verb: int) -> Words | None:
    """Who says so, and on what condition. None if the clause is itself only supposed."""
    if _is_in_question(parse, verb) or _is_an_alternative(parse, verb):
        return None
    may_be_qualified = not _CUES.isdisjoint(parse.words) or "advcl" in parse.labels  # Most need no search.
    context: Words = []
    labels, below, is_reported = parse.labels, ROOT, False
    for word in parse.ancestry(verb):
        if may_be_qualified and is_verb(parse, word):
            if _is_condition(parse, word):
                return None
            for child in parse.dependents(word, "prep", "parataxis", "advcl", "advmod"):
                if child != below and _qualifies(parse, child):
                    context += parse.subtree(child)
        if below != ROOT:
            if _reports(parse, word, below) or (is_reported and labels[below] in ("xcomp", "attr")):
                context += _reporter(parse, word, below)
                is_reported = True
            elif labels[below] in _DESCRIPTIONS and _need_not_exist(parse, word) and not is_aside(parse, below):
                return None
        below = word
    return sorted(set(context))


def is_run_on(parse: Parse, clause: int) -> bool:
    """spaCy calls one half of "A; B" a complement of the other. In "A, he lied" it is one."""
    head = parse.heads[clause]
    if parse.labels[clause] != "ccomp" or parse.words[head] in grammar.REPORTING:
        return False
    if clause > head:
        return "." in parse.tags[head:clause]
    is_parted = not {":", "."}.isdisjoint(parse.tags[clause:head])
    return is_parted or bool(parse.dependents(head, "dobj", "attr", "auxpass", "xcomp", "prep", "cc"))


def _is_condition(parse: Parse, verb: int) -> bool:
    """ "If she wins", "in case she wins", or "had she won"."""
    words, labels = parse.words, parse.labels
    for child in parse.children[verb]:
        may_open = words[child] in MAY_OPEN_A_CONDITION and child < verb and labels[child] in _OPENERS
        if may_open and opens_a_condition(parse, child):
            return words[child] not in grammar.TIMES or bool(parse.dependents(verb, *SUBJECTS))
    if labels[verb] != "advcl" or not (subjects := parse.dependents(verb, *SUBJECTS)):
        return False
    first = min([verb, *parse.dependents(verb, "aux", "auxpass")])
    return first < subjects[0] and (first != verb or words[verb] in grammar.AUXILIARIES)


def _qualifies(parse: Parse, word: int) -> bool:
    """Whether it gives a condition, a source or a doubt for the clause that it hangs from."""
    label = parse.labels[word]
    if label == "prep":
        if word < parse.heads[word] and denials_of(parse, word):  # "At no time"
            return True
        return not grammar.SOURCES.isdisjoint(map(parse.words.__getitem__, parse.dependents(word, "case")))
    if label == "advmod":
        return parse.words[word] in grammar.HEDGES or any(
            _is_condition(parse, each) for each in parse.dependents(word, "advcl")
        )
    return parse.words[word] in grammar.REPORTING if label == "parataxis" else _is_condition(parse, word)


def _is_in_question(parse: Parse, verb: int) -> bool:
    """As in "that she won is doubtful", "he asked how she won" and "rather than sell it"."""
    label = parse.labels[first := first_conjunct(parse, verb)]
    return (
        label in SUBJECTS
        or parse.words[verb - 1] == grammar.COMPARING
        or (label in ("ccomp", "prep") and any(parse.tags[each][0] == "W" for each in parse.children[first]))
    )


def _is_an_alternative(parse: Parse, verb: int) -> bool:
    """ "He took it or lost it" asserts neither. After "never" or "may", each holds."""
    if grammar.ALTERNATIVE not in parse.words:
        return False
    first = parse.heads[verb] if parse.labels[verb] == "conj" else verb
    is_joined = any(is_joined_by_or(parse, each) and each >= verb for each in parse.dependents(first, "conj"))
    return is_joined and not (denials_of(parse, first) or has_a_modal(parse, first))


def _need_not_exist(parse: Parse, noun: int) -> bool:
    """As the book does not in "he wants a book that explains it", or "he never found one"."""
    determiners = {parse.words[each] for each in parse.dependents(noun, "det", "poss")}
    if parse.tags[noun].startswith("NNP") or not determiners <= grammar.INDEFINITE:
        return False
    verb = next((word for word in parse.ancestry(noun)[1:] if is_verb(parse, word)), None)
    if verb is None or noun < verb:
        return False
    verbs = {verb, first_conjunct(parse, verb), parse.heads[verb] if parse.labels[verb] == "xcomp" else verb}
    return any(
        parse.words[each] in grammar.WANTING
        or denials_of(parse, each)
        or any(
            parse.words[one] in grammar.DENIALS or denials_of(parse, one) for one in parse.dependents(each, *SUBJECTS)
        )
        for each in verbs
    )


def _reports(parse: Parse, word: int, clause: int) -> bool:
    label = parse.labels[clause]
    if label == "ccomp":
        return not is_run_on(parse, clause)
    if label in _DESCRIPTIONS and parse.words[word] in grammar.CLAIMS:
        return bool(parse.dependents(clause, *SUBJECTS) and parse.dependents(clause, "dobj", "attr", "mark"))
    if label not in ("acl", "advcl", "dep"):
        return False
    marks = [parse.words[each] for each in parse.dependents(clause, "mark")]
    return bool(marks) if label == "acl" else grammar.COMPLEMENTISER in marks  # "the news that", "so that"


def _reporter(parse: Parse, word: int, clause: int) -> Words:
    if not is_verb(parse, word):
        return phrase(parse, word, (clause, *parse.dependents(word, "case")))
    subjects = parse.dependents(first_conjunct(parse, word), *SUBJECTS, "expl")
    named = [*subjects, *parse.dependents(word, "dobj", "attr")]
    return verb_group(parse, word) + [
        each for head in named if head != clause for each in phrase(parse, head, (clause,))
    ]
