"""Wrong facts and missed values, in their sentences."""

from collections.abc import Iterator
from functools import partial
from heapq import nsmallest
from typing import Literal

from msgspec import Struct, msgpack
from xxhash import xxh3_64_intdigest

from luchs_corpus.records import Record
from luchs_extractor.documents import Documents
from luchs_trainer.evaluation.comparison import Comparison

KEPT = 30
"""Of each kind."""
CONTEXT = 200
"""The most characters on either side of a value."""


class Mistake(Struct, kw_only=True, rename={"class_": "class"}):
    kind: Literal["wrong", "missed"]
    id: str
    title: str
    class_: str
    attribute: str
    before: str
    text: str
    after: str
    """These three make up the sentence, or as much of it as is near."""
    values: list[str]
    """The record's."""
    extracted: list[str]
    confidence: float | None = None


def mistakes_in(documents: Documents, record: Record, attribute: str, comparison: Comparison) -> Iterator[Mistake]:
    mistake = partial(
        Mistake,
        id=record.id,
        title=record.title,
        class_=record.class_ or "",
        attribute=attribute,
        values=record.attributes[attribute],
        extracted=[fact.text for fact in comparison.facts.values()],
    )
    for form, fact in comparison.facts.items():
        if not comparison.agrees(form):
            opening = record.text.find(fact.sentence, max(fact.end - len(fact.sentence), 0))
            before, text, after = _cut(record.text, opening, fact.start, fact.end, opening + len(fact.sentence))
            yield mistake(kind="wrong", before=before, text=text, after=after, confidence=fact.confidence)
    tokens, sentences = documents.tokens, documents.sentence_of_token
    for value in comparison.missed():
        start, end = value.mentions[0]
        opening, closing = tokens.bounds[sentences[start]], tokens.bounds[sentences[end - 1] + 1]
        before, text, after = _cut(record.text, *tokens.starts[[opening, start]], *tokens.ends[[end - 1, closing - 1]])
        yield mistake(kind="missed", before=before, text=text, after=after)


def sample_of(mistakes: list[Mistake]) -> list[Mistake]:
    """Some of each kind, chosen by a hash, so that they are the same however the records were batched."""
    kinds = ([each for each in mistakes if each.kind == kind] for kind in ("wrong", "missed"))
    return [each for of_kind in kinds for each in nsmallest(KEPT, of_kind, key=_hash)]


def _hash(mistake: Mistake) -> int:
    return xxh3_64_intdigest(msgpack.encode(mistake))


def _cut(text: str, opening: int, start: int, end: int, closing: int) -> tuple[str, str, str]:
    """A sentence in three: before a value, the value, and after it."""
    before, after = text[opening:start], text[end:closing]
    if len(before) > CONTEXT:
        before = "… " + before[-CONTEXT:].split(" ", 1)[-1]
    if len(after) > CONTEXT:
        after = after[:CONTEXT].rsplit(" ", 1)[0] + " …"
    return before, text[start:end], after
