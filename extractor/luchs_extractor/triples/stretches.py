"""With no parse, whether a statement is asserted and by whom, from the stretches between commas around it."""

import re
from bisect import bisect_right

from luchs_corpus import grammar
from luchs_extractor.triples.chunks import Chunks
from luchs_extractor.triples.cues import MAY_OPEN_A_CONDITION, denies, opens_a_condition
from luchs_extractor.triples.triple import Words

_OPEN_CLAUSE = re.compile(r"KN[^VM]*$")
_CLAUSE = re.compile(r"N(?:IN)*R*[VM]")
_JOINED_VERB = re.compile(r"&N?R*V")
_SHARED_PERFECT = re.compile(r"[TM]R*bR*n.*&$")
_SPEAKER = re.compile(r"q?(?:[NJI]*NR*V?[Vn](?![NKTbgn])|VN)")
_OPENERS = grammar.REPORTING | grammar.SUBORDINATORS | grammar.TIMES
_REPORTS = grammar.REPORTING | {grammar.COMPLEMENTISER}
_QUALIFIERS = _REPORTS | MAY_OPEN_A_CONDITION | grammar.SOURCES | grammar.HEDGES
_FRESH_STARTS = grammar.CONTRASTING | grammar.SUBORDINATORS - {grammar.COMPLEMENTISER}


def is_asserted(chunks: Chunks, subject: int, relation: int, object: int) -> bool:
    """Not so "to win", nor a verb that may share an earlier one's modal or "to"."""
    letters, words, first = chunks.letters, chunks.parse.words, chunks.bounds[object]
    if _OPEN_CLAUSE.search(letters, subject, relation):
        return False  # The verb is that of a clause in between.
    if _SHARED_PERFECT.search(letters, subject, relation):
        return False  # "would have made A and sold B"
    is_nominative = words[first] in grammar.NOMINATIVES and chunks.bounds[object + 1] == first + 1
    if is_nominative or chunks.parse.tags[chunks.bounds[relation] - 1] == "EX":
        return False  # "He died before he", or "there was".
    if letters[object + 1 : object + 2] in ("V", "M") and words[first - 1] in _OPENERS:
        return False  # The object is the subject of a clause: "I think the team won".
    if words[chunks.bounds[relation]] in grammar.SOURCES or _is_an_alternative(chunks, subject, object):
        return False
    verb = letters[relation:object].lstrip("R")[:1]
    if verb in ("V", "M"):
        return True
    passed = {words[word] for word in chunks.words(subject, relation)}
    is_governed = letters[relation - 1] in ("I&" if verb == "g" else "I") or not {"M", "T"}.isdisjoint(
        letters[subject:relation]
    )
    return verb in ("n", "g") and not is_governed and passed.isdisjoint(grammar.NEGATIONS | grammar.QUANTIFIERS)


def is_denied(chunks: Chunks, subject: int, relation: int, kept: Words) -> bool:
    """Whether a denial that is not `kept` may reach the verb, as in "he never found a book that explains it"."""
    parse = chunks.parse
    if grammar.DENIALS.isdisjoint(parse.words):
        return False
    for word in reversed(chunks.words(_stretch(chunks, subject)[0], relation)):
        if parse.words[word] in _FRESH_STARTS:
            return False
        if word not in kept and denies(parse, word):
            return True
    return False


def context_of(chunks: Chunks, subject: int, relation: int, object: int) -> Words | None:
    """The stretches that report or qualify the statement. None if it is itself a condition."""
    letters, words, context = chunks.letters, chunks.parse.words, []
    if letters.startswith(("VN", "MN")) and words[0] in grammar.AUXILIARIES | {"should"}:  # "Had she won"
        if subject < (end := _stretch(chunks, 0)[1]):
            return None
        context += chunks.words(0, end)
    if (
        subject
        and (letters[subject - 1] in "Vb" or _is_a_claim(chunks, subject - 1))
        and _CLAUSE.match(letters, subject)
    ):
        context += chunks.words(_stretch(chunks, subject)[0], subject)  # "Tom dreamt he won"
    for place in [] if _QUALIFIERS.isdisjoint(words) else [at for at, word in enumerate(words) if word in _QUALIFIERS]:
        at = bisect_right(chunks.bounds, place) - 1
        word, letter = words[place], letters[at]
        if relation <= at <= object or place + 1 != chunks.bounds[at + 1]:
            continue
        start, end = _stretch(chunks, at)
        opens_a_clause = word in grammar.CONDITIONS or _CLAUSE.match(letters, at + 1)
        if word in grammar.SOURCES or (opens_a_clause and opens_a_condition(chunks.parse, place)):
            if at < subject < end and word not in grammar.SOURCES:
                return None
            context += chunks.words(start, min(end, subject)) if at < subject else chunks.words(at, end)
        elif word in grammar.HEDGES and (start <= relation or end - start == 1) and letter != "N":
            context.append(place)
        elif word in _REPORTS and at < subject and (letter not in "NW" or _is_a_claim(chunks, at - 1)):
            context += chunks.words(0 if start == at and letter == "V" else start, at + 1)  # "Tom, a cook, said"
        elif word in grammar.REPORTING and start > subject and (speaker := _SPEAKER.match(letters, start)):
            context += chunks.words(start, end) if letter != "N" and at < speaker.end() else []
    return sorted(set(context))


def _stretch(chunks: Chunks, at: int) -> tuple[int, int]:
    letters = chunks.letters.replace(":", ",") + ","
    return letters.rfind(",", 0, at) + 1, letters.find(",", at)


def _is_a_claim(chunks: Chunks, at: int) -> bool:
    return at >= 0 and chunks.parse.words[chunks.bounds[at + 1] - 1] in grammar.CLAIMS


def _is_an_alternative(chunks: Chunks, subject: int, object: int) -> bool:
    """ "He took it or lost it" asserts neither."""
    words = chunks.parse.words
    if grammar.ALTERNATIVE not in words:
        return False
    start, end = max(subject - 1, 0), _stretch(chunks, object)[1]
    joints = [match.start() for match in _JOINED_VERB.finditer(chunks.letters, start, end)]
    return any(words[chunks.bounds[at]] == grammar.ALTERNATIVE and at != subject + 1 for at in joints)
