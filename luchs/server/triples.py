"""The route that gives the open triples in documents."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from starlette.requests import Request

from luchs.open_triples import triples
from luchs.server.documents import DocumentsQuery, DocumentWork, Skipped
from luchs_corpus.errors import SettingError, require_known
from luchs_corpus.parsing import PARSERS, load_parser
from luchs_extractor.triples.model import load_triple_model
from luchs_extractor.triples.triple import Offsets, Triple
from luchs_lexicon_api.errors import Code, Refusal
from luchs_lexicon_api.lanes import Lanes
from luchs_lexicon_api.limits import Limits
from luchs_lexicon_api.operations import Operation

SHORT_CHARACTERS = 2000


class TripleSettings(Struct, frozen=True):
    parser: str = "spacy"
    model: Path | None = None

    def __post_init__(self) -> None:
        require_known("parser", [self.parser], PARSERS, "Luchs")
        if self.model:
            load_triple_model(self.model)


DEFAULT_TRIPLES = TripleSettings()


class TriplesQuery(DocumentsQuery):
    """Either one text, or documents."""

    engine: Literal["parse", "pos"] = "parse"
    recipe: Literal["default", "paper"] = "default"
    lines: bool = False


class Triples(Struct):
    triples: list[Triple]
    skipped: list[Skipped]


_TEXT = "Curie was born in Warsaw in 1867."
_OFFSETS = Offsets((0, 33), [(0, 5)], [(6, 17)], [(18, 24)], [[(25, 32)]], [])
_TRIPLE = Triple("text", _TEXT, "Curie", "was born in", "Warsaw", ["in 1867"], None, 0.95, _OFFSETS)


class TriplesRoute:
    """The parser is loaded by the first request, so a server that is never asked pays nothing for it."""

    def __init__(self, settings: TripleSettings, limits: Limits, lanes: Lanes) -> None:
        self._settings, self._work = settings, DocumentWork(limits, lanes, SHORT_CHARACTERS)

    def operation(self) -> Operation:
        return Operation(
            path="/v1/triples",
            summary="Find the open triples in a text, or in documents",
            handler=self._answer,
            takes=TriplesQuery,
            gives=Triples,
            request_example=TriplesQuery(_TEXT),
            answer_example=Triples([_TRIPLE], []),
        )

    async def _answer(self, request: Request, query: TriplesQuery) -> bytes:
        return await self._work.answer(query, partial(self._find, query), Triples)

    def _find(self, query: TriplesQuery, documents: Any, **options: Any) -> Iterator[Triple]:
        parser, model = self._settings.parser, self._settings.model
        try:
            load_parser(parser, query.engine == "pos")
        except SettingError as error:
            raise Refusal(Code.unavailable, f"The server cannot parse. {error}") from None
        method: dict[str, Any] = {"engine": query.engine, "recipe": query.recipe, "lines": query.lines}
        return triples(documents, parser=parser, model=model, **method, **options)
