"""The default parse engine. Learnt patterns lead from each verb to its subject, and choose its arguments."""

from collections.abc import Iterator
from itertools import product

from msgspec import Struct

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples import clauses
from luchs_extractor.triples.clauses import SUBJECTS, first_conjunct, verb_group
from luchs_extractor.triples.contexts import context_of, is_run_on
from luchs_extractor.triples.patterns import Patterns, step
from luchs_extractor.triples.phrases import coordinated, goes_on_a_name, is_aside, named, phrase
from luchs_extractor.triples.triple import Draft, Words

COST_OF_A_STEP = 0.15
MOST_SPLITS = 12
OBJECTS = ("dobj", "attr")
ARGUMENTS = (*OBJECTS, "iobj", "prep", "xcomp", "ccomp", "advcl", "tmod", "advmod")


class ClausePatterns(Struct):
    """Core paths cut in two at their verb, so that each half is learnt from all the paths that have it."""

    subjects: Patterns
    """From the verb to the subject."""
    arguments: Patterns
    """From the verb to the phrase that holds the object; or from a noun to its appositive."""


def drafts_by_clauses(parse: Parse, patterns: ClausePatterns) -> Iterator[Draft]:
    verbs = [word for word, tag in enumerate(parse.tags) if tag[0] == "V" and clauses.heads_a_clause(parse, word)]
    if not any(parse.dependents(verb, *SUBJECTS) for verb in verbs):
        return
    for verb in verbs:
        context = context_of(parse, verb)
        if context is not None and (found := _path_to_subject(parse, verb, patterns.subjects)):
            yield from _Clause(parse, verb, found[0]).drafts(patterns.arguments, found[1], context)
    for word, label in enumerate(parse.labels if "appos" in parse.labels else ()):
        if label == "appos" and (score := patterns.arguments.scores.get(step(parse, parse.heads[word], word))):
            yield from _of_appositive(parse, word, score)


def verb_chain(parse: Parse, verb: int) -> Words:
    """The verbs of one relation, as in "began to write"."""
    chain = [verb]
    while (further := parse.dependents(chain[-1], "xcomp")) and not parse.dependents(chain[-1], *OBJECTS):
        if parse.dependents(further[0], "conj", *SUBJECTS) or not parse.dependents(further[0], *ARGUMENTS):
            break
        chain.append(further[0])
    return chain


class _Clause:
    def __init__(self, parse: Parse, verb: int, to_subject: Words) -> None:
        self.parse, self.chain, self.to_subject = parse, verb_chain(parse, verb), to_subject
        self.relation = verb_group(parse, verb)
        for each in self.chain[1:]:
            self.relation = sorted(self.relation + verb_group(parse, each))
        first = to_subject[0]
        has_own_subject = parse.heads[to_subject[1]] == first
        # The noun that a relative clause describes, if that is not the clause's subject.
        self.antecedent = parse.heads[first] if has_own_subject and parse.labels[first] == "relcl" else None

    def drafts(self, patterns: Patterns, score: float, context: Words) -> Iterator[Draft]:
        parse = self.parse
        if not (arguments := self._arguments(patterns, context)):
            return
        if context:
            context = [word for word in context if word not in self.relation]
        object, further = arguments[0], [self._phrase(each) for each in arguments[1:]]
        is_named_here = object != self.antecedent and not _is_relative(parse, object)
        if is_named_here:
            score *= patterns.scores[step(parse, parse.heads[object], object)]
        splits = "conj" in parse.labels and grammar.DENIALS.isdisjoint(map(parse.words.__getitem__, self.relation))
        subjects = self._subjects(splits and not self._is_said_of_all(object))
        if self.relation[0] + 1 == subjects[0][0] and parse.labels[self.relation[0]] == "neg":  # "Not all birds"
            subjects[0].insert(0, self.relation.pop(0))
        objects = coordinated(parse, object) if splits and is_named_here else [self._phrase(object)]
        if len(subjects) * len(objects) > MOST_SPLITS:
            subjects, objects = self._subjects(splits=False), [self._phrase(object)]
        for subject, words in product(subjects, objects):
            lead = 0
            while lead < len(words) - 1 and parse.labels[words[lead]] == "case":
                lead += 1
            yield Draft(subject, self.relation + words[:lead], words[lead:], score, further, context)

    def _arguments(self, patterns: Patterns, context: Words) -> Words:
        """Their heads, the object's first."""
        parse, labels, last = self.parse, self.parse.labels, self.chain[-1]
        taken = self.relation + context
        found = [
            child
            for verb in self.chain
            for child in parse.dependents(verb, *ARGUMENTS)
            if child not in taken and step(parse, verb, child) in patterns.scores and _is_argument(parse, child)
        ]
        if len(found) > 1:
            found.sort(key=lambda word: (labels[word] not in OBJECTS, word < last, labels[word] == "advmod", word))
        if self.antecedent is None:
            return found
        if self.antecedent in context:  # "the rumour that"
            return [word for word in found if not _is_relative(parse, word)]
        if not self._is_possessed() and not any(_is_relative(parse, word) for word in found):
            found.insert(len(found) if parse.dependents(last, *OBJECTS) else 0, self.antecedent)
        return found

    def _subjects(self, splits: bool) -> list[Words]:
        parse, (*before, head) = self.parse, self.to_subject
        without = (before[-1], *parse.dependents(head, "case", "cc"))
        subjects = coordinated(parse, head, without) if splits else [phrase(parse, head, without)]
        if self.antecedent is not None and self._is_possessed():
            return [self._phrase(self.antecedent) + each for each in subjects]
        return subjects

    def _is_said_of_all(self, object: int) -> bool:
        """As in "A and B are twins" and "A and B own 50%"."""
        parse = self.parse
        is_amount = parse.labels[object] == "dobj" and bool(parse.dependents(object, "num"))
        return is_amount or parse.words[self.chain[0]] in grammar.BE

    def _is_possessed(self) -> bool:
        """As in "a poet whose books sell"."""
        return any(self.parse.tags[word] == "WP$" for word in self.parse.children[self.to_subject[-1]])

    def _phrase(self, word: int) -> Words:
        if self.antecedent is None or not (word == self.antecedent or _is_relative(self.parse, word)):
            return phrase(self.parse, word)
        preposition = [] if word == self.antecedent else self.parse.dependents(word, "case")
        return preposition + named(self.parse, self.antecedent, self.to_subject[0])


def _path_to_subject(parse: Parse, verb: int, patterns: Patterns) -> tuple[Words, float] | None:
    start = first_conjunct(parse, verb)
    if own := [word for word in parse.dependents(start, *SUBJECTS) if not _is_relative(parse, word)]:
        score = patterns.scores.get(step(parse, start, own[-1]))
        return ([start, own[-1]], score) if score else None
    found = [each for each in patterns.paths(parse, start, upwards=True) if _carries_over(parse, each[0])]
    return max(found, key=lambda each: each[1] - COST_OF_A_STEP * len(each[0]), default=None)


def _carries_over(parse: Parse, path: Words) -> bool:
    """Nothing is said of the noun in "no film that won", nor of X in "X is not (or may be) a film that won"."""
    words, describes = parse.words, parse.labels[path[0]] != "advcl"
    if parse.labels[last := path[-1]] == "attr" and parse.dependents(parse.heads[last], *SUBJECTS):
        return False  # "A film" only stands for X, to which a longer path leads.
    if "MD" in parse.tags and any(clauses.has_a_modal(parse, word) for word in path[1:]):
        return False
    return not _is_relative(parse, last) and not any(
        words[each] in grammar.QUANTIFIERS or (describes and words[each] in grammar.NEGATIONS)
        for word in path[1:]
        for each in (word, *parse.dependents(word, "det", "neg"))
    )


def _is_relative(parse: Parse, word: int) -> bool:
    head = parse.heads[word]
    return parse.words[word] in grammar.RELATIVES and word < head and parse.labels[head] not in ("root", "ccomp")


def _is_argument(parse: Parse, word: int) -> bool:
    label = parse.labels[word]
    if label == "advmod":
        return parse.words[word] not in grammar.CONNECTIVES and not _is_relative(parse, word)
    if label == "dobj":  # A second one is a mistake, as for the house in "bought a car instead of a house".
        objects = parse.dependents(parse.heads[word], "dobj")
        return word == objects[0] or objects[0] < parse.heads[word]
    if label == "advcl" and clauses.heads_a_clause(parse, word) and is_aside(parse, word):
        return False
    return not is_run_on(parse, word)


def _of_appositive(parse: Parse, word: int, score: float) -> Iterator[Draft]:
    noun, tags = parse.heads[word], parse.tags
    is_denied = not grammar.NEGATIONS.isdisjoint(parse.words[noun:word])  # "a car, not a house"
    if not (is_denied or goes_on_a_name(parse, word) or "CD" in (tags[word], tags[noun])):
        name, description = named(parse, noun, word), phrase(parse, word)
        if tags[word].startswith("NNP") and not tags[noun].startswith("NNP"):
            name, description = description, name
        yield Draft(name, [], description, score)
