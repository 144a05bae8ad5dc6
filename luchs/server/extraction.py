"""The route that gives the facts in documents."""

from functools import partial
from pathlib import Path

from msgspec import Struct
from starlette.requests import Request

from luchs.models import Model, load
from luchs.server.documents import DocumentsQuery, DocumentWork, Skipped
from luchs_extractor.facts import Fact
from luchs_lexicon_api.errors import Code, Refusal
from luchs_lexicon_api.lanes import Lanes
from luchs_lexicon_api.limits import Limits
from luchs_lexicon_api.operations import Operation

SHORT_CHARACTERS = 20_000


class ExtractionQuery(DocumentsQuery):
    """Either one text, or documents."""

    assume_class: str | None = None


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
        self._work = DocumentWork(limits, lanes, SHORT_CHARACTERS)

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

    def served(self) -> Model:
        if self.model is None:
            raise Refusal(Code.unavailable, "The server has no model. It needs --model, and a model in that folder.")
        return self.model

    async def _extract(self, request: Request, query: ExtractionQuery) -> bytes:
        extract = partial(self.served().extract, assume_class=query.assume_class)
        return await self._work.answer(query, extract, Extraction)
