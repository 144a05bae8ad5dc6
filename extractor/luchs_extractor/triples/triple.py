"""A triple as users get it, and the draft from which it is spelt out."""

import re

from msgspec import Struct

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import Parse

Words = list[int]
"""By their place in a sentence, in reading order."""
Spans = list[tuple[int, int]]
"""A part is `text[start:end]` of each of these, with a space between them."""

_PAIRED = {"``", "''", "-LRB-", "-RRB-"}
_HYPHENATED = re.compile(r"(?:-[^\W\d]+)*")
_QUOTATION = re.compile(r'(?:“|(?<![^\s(])"(?=\S))[^"”]*(["”]?)')
PUNCTUATION = {",", ":", ".", "HYPH", "NFP", *_PAIRED}


class Offsets(Struct, gc=False):
    """Into the document's text, in code points. The implied "is" of an appositive has none."""

    sentence: tuple[int, int]
    subject: Spans
    relation: Spans
    object: Spans
    arguments: list[Spans]
    context: Spans


class Triple(Struct, gc=False):
    id: str
    sentence: str
    subject: str
    relation: str
    object: str
    arguments: list[str]
    """Further ones, such as time and place."""
    context: str | None
    """Who says so, or on what condition. A triple that has one is not asserted without it."""
    confidence: float
    offsets: Offsets


class Draft(Struct, gc=False):
    subject: Words
    relation: Words
    object: Words
    score: float
    """What the learnt patterns, or the CRF, make of it: from 0 to 1."""
    arguments: list[Words] = []
    context: Words = []


def spell(draft: Draft, parse: Parse, id: str, origin: int, confidence: float) -> Triple | None:
    """`origin` is where the sentence is in its document. None if an argument is only punctuation."""
    subject, subject_spans = _part(draft.subject, parse, origin)
    relation, relation_spans = _part(draft.relation, parse, origin)
    object, object_spans = _part(draft.object, parse, origin)
    if not (subject and object):
        return None
    context, context_spans = _part(draft.context, parse, origin) if draft.context else (None, [])
    offsets = Offsets(
        (origin, origin + len(parse.text)), subject_spans, relation_spans, object_spans, [], context_spans
    )
    triple = Triple(
        id, parse.text, subject, relation or grammar.IMPLIED_RELATION, object, [], context, confidence, offsets
    )
    for words in draft.arguments:
        argument, spans = _part(words, parse, origin)
        if argument.strip("-") and spans != object_spans:
            triple.arguments.append(argument)
            offsets.arguments.append(spans)
    return triple


def mark_quotation(triple: Triple) -> None:
    """A quotation's speaker may be in another sentence. Its marks then stand as the context."""
    if triple.context or not ('"' in triple.sentence or "“" in triple.sentence):
        return
    offsets = triple.offsets
    origin, said = offsets.sentence[0], offsets.relation or offsets.object
    for quotation in _QUOTATION.finditer(triple.sentence):
        start, end = origin + quotation.start(), origin + quotation.end()
        if start < offsets.subject[0][0] < end and start < said[0][0] < end:
            marks = [(start, start + 1), (end - 1, end)] if quotation[1] else [(start, start + 1)]
            triple.context, offsets.context = f"{quotation[0][0]} {quotation[1]}".rstrip(), marks


def _part(words: Words, parse: Parse, origin: int) -> tuple[str, Spans]:
    if not words:
        return "", []
    first, last, tags = words[0], words[-1], parse.tags
    if last - first == len(words) - 1 and PUNCTUATION.isdisjoint(tags[first : last + 1]):  # most are so
        start, end = parse.starts[first], parse.ends[last]
        if "-" not in parse.text[max(start - 1, 0) : end + 1]:
            return parse.text[start:end], [(origin + start, origin + end)]
    texts, spans = [], []
    for start, end in spans_of(words, parse):
        texts.append(parse.text[start:end])
        spans.append((origin + start, origin + end))
    return " ".join(texts), spans


def spans_of(words: Words, parse: Parse) -> Spans:
    """Each run of adjoining words, without the punctuation at its ends."""
    spans, tags, text = [], parse.tags, parse.text
    for first, last in _runs(words):
        while first <= last and tags[first] in PUNCTUATION:
            first += 1
        while first <= last and tags[last] in PUNCTUATION:
            last -= 1
        if first <= last:
            if last - first > 1 and not _PAIRED.isdisjoint(tags[first:last]):
                first, last = _balanced(tags, first, last)
            start, end = parse.starts[first], parse.ends[last]
            spans.append(_unbroken(text, start, end) if "-" in text else (start, end))
    return spans


def _runs(words: Words) -> list[tuple[int, int]]:
    runs, first, last = [], -2, -2
    for word in words:
        if word != last + 1:
            runs.append((first, last))
            first = word
        last = word
    runs.append((first, last))
    return runs[1:]


def _unbroken(text: str, start: int, end: int) -> tuple[int, int]:
    """Parsers cut "non-toxic" and "co-wrote" in three, and half of such a word says something else."""
    if text[start - 1 : start] == "-":
        start -= len(_HYPHENATED.match(text[start - 1 :: -1])[0])  # type: ignore[index]
    return start, _HYPHENATED.match(text, end).end()  # type: ignore[union-attr]


def _balanced(tags: list[str], first: int, last: int) -> tuple[int, int]:
    """With the other half of a pair of brackets or quotes that begins or ends inside."""
    inside = tags[first:last]
    for opener, closer in (("``", "''"), ("-LRB-", "-RRB-")):
        if excess := inside.count(opener) - inside.count(closer):
            after = last + 1 + (tags[last + 1 : last + 2] in ([","], ["."]))  # as in “so,”
            last = after if excess > 0 and tags[after : after + 1] == [closer] else last
            first -= excess < 0 and first > 0 and tags[first - 1] == opener
    return first, last
