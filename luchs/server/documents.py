"""What the routes that read documents share."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec import Struct

from luchs_corpus.tally import Tally
from luchs_lexicon_api.errors import Code, Refusal, require_at_most
from luchs_lexicon_api.lanes import Lanes
from luchs_lexicon_api.limits import Limits


class Document(Struct, omit_defaults=True, rename={"class_": "class"}):
    """A record as `luchs read` prints it. Only its text is needed, and other keys are ignored."""

    text: str | None = None
    id: str | int | None = None
    title: str | None = None
    class_: str | None = None
    headings: list[str] | None = None
    categories: list[str] | None = None
    ancestors: list[str] | None = None
    links: dict[str, str] | None = None


class DocumentsQuery(Struct, omit_defaults=True, forbid_unknown_fields=True):
    text: str | None = None
    documents: list[Document] | None = None
    min_confidence: float | None = None


class Skipped(Struct):
    """How many documents, or sentences, were left out for one reason, and the first few of them."""

    reason: str
    documents: int
    first: list[str]


class DocumentWork:
    """Answers queries within the limits. One of up to `short` characters never waits for a longer one's lane."""

    def __init__(self, limits: Limits, lanes: Lanes, short: int) -> None:
        self._limits, self._lanes, self._short = limits, lanes, short

    async def answer(
        self, query: DocumentsQuery, find: Callable[..., Iterable[Any]], kind: Callable[[Any, list[Skipped]], Struct]
    ) -> bytes:
        if (query.text is None) == (query.documents is None):
            raise Refusal(Code.invalid, "Give either `text` or `documents`.")
        documents = [Document(query.text, id="text")] if query.documents is None else query.documents
        require_at_most(self._limits.documents, len(documents), "documents in a request")
        characters = sum(len(document.text or "") + len(document.title or "") for document in documents)
        require_at_most(self._limits.characters, characters, "characters in a request's documents")

        def work() -> bytes:
            tally = Tally()
            found = list(find(msgspec.to_builtins(documents), min_confidence=query.min_confidence, tally=tally))
            skipped = [Skipped(why, number, tally.places.get(why, [])) for why, number in tally.skipped.items()]
            return msgspec.json.encode(kind(found, skipped))

        return await (self._lanes.short if characters <= self._short else self._lanes.long).run(work)
