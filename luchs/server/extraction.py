"""The route that gives the facts in documents."""

from pathlib import Path

import msgspec
from msgspec import Struct
from starlette.requests import Request

from luchs.models import Model, load
from luchs_corpus.tally import Tally
from luchs_extractor.facts import Fact
from luchs_lexicon_api.errors import Code, Refusal, require_at_most
from luchs_lexicon_api.lanes import Lanes
from luchs_lexicon_api.limits import Limits
from luchs_lexicon_api.operations import Operation

SHORT_CHARACTERS = 20_000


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


class ExtractionQuery(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Either one text, or documents."""

    text: str | None = None
    documents: list[Document] | None = None
    assume_class: str | None = None
    min_confidence: float | None = None


class Skipped(Struct):
    """How many documents were left out for one reason, and the first few of them."""

    reason: str
    documents: int
    first: list[str]


class Extraction(Struct):
    facts: list[Fact]
    skipped: list[Skipped]


_TEXT = "Ben Nevis rises to 1,345 m in Scotland."
_FACT = Fact(
    id="text",
    title="",
    class_="mountain",
    attribute="elevation",
    text="1,345 m",
    value=1345,
    unit="m",
    start=19,
    end=26,
    sentence=_TEXT,
    confidence=0.97,
)


class ExtractionRoute:
    def __init__(self, limits: Limits, lanes: Lanes) -> None:
        self.model: Model | None = None
        self._limits, self._lanes = limits, lanes

    def load(self, folder: Path) -> None:
        model = load(folder)
        list(model.extract(text=_TEXT))  # No caller should pay for a first use.
        self.model = model

    def operation(self) -> Operation:
        return Operation(
            path="/v1/extract",
            summary="Extract the facts in a text, or in documents",
            handler=self._extract,
            takes=ExtractionQuery,
            gives=Extraction,
            request_example=ExtractionQuery(_TEXT, min_confidence=0.5),
            answer_example=Extraction([_FACT], []),
        )

    async def _extract(self, request: Request, query: ExtractionQuery) -> bytes:
        if (query.text is None) == (query.documents is None):
            raise Refusal(Code.invalid, "Give either `text` or `documents`.")
        documents = [Document(query.text, id="text")] if query.documents is None else query.documents
        require_at_most(self._limits.documents, len(documents), "documents in a request")
        characters = sum(map(_characters, documents))
        require_at_most(self._limits.characters, characters, "characters in a request's documents")
        if (model := self.model) is None:
            raise Refusal(Code.unavailable, "The server has no model. It needs --model, and a model in that folder.")

        def work() -> bytes:
            tally, given = Tally(), msgspec.to_builtins(documents)
            facts = list(
                model.extract(given, assume_class=query.assume_class, min_confidence=query.min_confidence, tally=tally)
            )
            skipped = [Skipped(why, number, tally.places.get(why, [])) for why, number in tally.skipped.items()]
            return msgspec.json.encode(Extraction(facts, skipped))

        return await (self._lanes.short if characters <= SHORT_CHARACTERS else self._lanes.long).run(work)


def _characters(document: Document) -> int:
    return len(document.text or "") + len(document.title or "")
