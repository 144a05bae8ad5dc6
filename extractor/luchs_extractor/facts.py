"""From spans of tokens to facts: one for each distinct value, at its best mention."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter

import numpy as np
from msgspec import Struct, msgpack

from luchs_corpus.characters import PUNCTUATION
from luchs_extractor.decoding import Spans
from luchs_extractor.documents import Documents
from luchs_extractor.extractors import Extractors
from luchs_extractor.values import typed_value, whole_quantity


class Fact(Struct, kw_only=True, gc=False, omit_defaults=True, rename={"class_": "class"}):
    id: str
    title: str
    class_: str
    attribute: str
    text: str
    """Exactly `start` to `end` of the document's text, in code points."""
    value: str | int | float
    """An ISO date, a number, or the cleaned text."""
    unit: str | None = None
    start: int
    end: int
    sentence: str
    confidence: float


class _Facts(list[Fact]):
    """Between processes these go as MessagePack, which takes a sixth of pickle's time."""

    def __reduce__(self) -> tuple[Callable[[bytes], list[Fact]], tuple[bytes]]:
        return _decoded, (msgpack.encode(self),)


_DECODER = msgpack.Decoder(list[Fact])


def _decoded(encoded: bytes) -> list[Fact]:
    return _DECODER.decode(encoded)


def facts_of(
    documents: Documents, spans: Spans, classes: Sequence[str], extractors: Mapping[str, Extractors]
) -> list[list[Fact]]:
    """For each document, in the order of its text."""
    tokens = documents.tokens
    words_before = np.concatenate([[0], np.cumsum(tokens.kinds != PUNCTUATION)])
    owners = documents.document_of_token[spans.starts]
    order = np.lexsort((spans.starts, -spans.probabilities, owners))
    order = order[(words_before[spans.ends] > words_before[spans.starts])[order]]
    attributes, starts, ends, probabilities = spans.take(order)
    sentences = documents.sentence_of_token[starts]
    columns = (
        owners[order],
        attributes,
        tokens.starts[starts],
        tokens.ends[ends - 1],
        tokens.starts[tokens.bounds[sentences]],
        tokens.ends[tokens.bounds[sentences + 1] - 1],
        probabilities.round(4),
    )
    facts: list[list[Fact]] = [[] for _ in classes]
    for document, mentions in groupby(zip(*(column.tolist() for column in columns), strict=True), itemgetter(0)):
        record, class_ = documents.records[document], classes[document]
        names, numeric = extractors[class_].attributes, extractors[class_].numeric
        best: dict[tuple[int, str], Fact] = {}
        for _, attribute, start, end, sentence_start, sentence_end, confidence in mentions:
            if numeric[attribute]:
                start, end = whole_quantity(record.text, start, end)
            text = record.text[start:end]
            value, unit, identity = typed_value(text, numeric[attribute])
            if (attribute, identity) not in best:
                best[attribute, identity] = Fact(
                    id=record.id,
                    title=record.title,
                    class_=class_,
                    attribute=names[attribute],
                    text=text,
                    value=value,
                    unit=unit,
                    start=start,
                    end=end,
                    sentence=record.text[min(start, sentence_start) : max(end, sentence_end)],
                    confidence=confidence,
                )
        facts[document] = _Facts(sorted(best.values(), key=attrgetter("start", "attribute")))
    return facts
