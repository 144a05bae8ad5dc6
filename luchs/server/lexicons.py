"""The routes of saved lexicons."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response

from luchs.lexicon_output import as_file
from luchs.settings import saved_lexicons
from luchs_indexer.lexicons import Lexicons
from luchs_indexer.saved import Draft, Review, SavedLexicon
from luchs_indexer.shelf import FolderShelf
from luchs_lexicon_api import examples
from luchs_lexicon_api.errors import Code, Refusal
from luchs_lexicon_api.generations import Generations
from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.lanes import Lane, Lanes
from luchs_lexicon_api.messages import Summaries
from luchs_lexicon_api.operations import Operation

Result = TypeVar("Result")

_FILES = {"txt": "text/plain", "csv": "text/csv"}
_FORMATS = ["json", *_FILES]


class SavedLexiconRoutes:
    def __init__(self, generations: Generations, lanes: Lanes) -> None:
        self._generations, self._lanes = generations, lanes
        self._shelf = FolderShelf(saved_lexicons(), self._source)
        # Writers wait for each other, and must not hold up other requests as they do.
        self._writers = Lane(threads=1, room=256)

    def operations(self) -> list[Operation]:
        path, saved = "/v1/lexicons/{name}", examples.SAVED
        one = partial(Operation, path=path, gives=SavedLexicon, answer_example=saved)
        change: Callable[..., Operation] = partial(one, role=Role.WRITE)
        return [
            Operation(
                path="/v1/lexicons",
                summary="List the saved lexicons, by name",
                handler=self._list,
                gives=Summaries,
                answer_example=Summaries([saved.summary()]),
            ),
            one(
                summary="Give a saved lexicon, as JSON or as a file",
                handler=self._show,
                text_types=[*_FILES.values()],
                parameters={"format": {"enum": _FORMATS, "description": "txt and csv have one phrase a line."}},
            ),
            change(
                method="PUT",
                summary="Expand seeds, and save the lexicon",
                handler=self._save,
                takes=Draft,
                request_example=Draft(saved.seeds, saved.accepted, saved.rejected, saved.top),
            ),
            change(
                method="PATCH",
                summary="Accept or reject phrases, and leave the others as they are",
                handler=self._review,
                takes=Review,
                request_example=Review(saved.accepted, saved.rejected),
            ),
            change(
                path=f"{path}/refresh", method="POST", summary="Expand a saved lexicon again", handler=self._refresh
            ),
            change(method="DELETE", summary="Remove a saved lexicon", handler=self._remove, gives=None, status=204),
        ]

    async def _list(self, request: Request, body: None) -> Summaries:
        return Summaries(await self._lanes.long.run(self._shelf.summaries))

    async def _show(self, request: Request, body: None) -> SavedLexicon | Response:
        if (format := request.query_params.get("format", "json")) not in _FORMATS:
            raise Refusal(Code.invalid, f"There is no such format. Choose from: {', '.join(_FORMATS)}.")

        def work() -> SavedLexicon | Response:
            lexicon = self._shelf.get(request.path_params["name"])
            if format not in _FILES:
                return lexicon
            headers = {
                "content-disposition": f'attachment; filename="{lexicon.name}.{format}"',
                "x-content-type-options": "nosniff",
            }
            return Response(as_file(lexicon.phrases, format), headers=headers, media_type=_FILES[format])

        return await self._lanes.short.run(work)

    async def _save(self, request: Request, draft: Draft) -> SavedLexicon:
        return await self._change(request, self._shelf.save, draft)

    async def _review(self, request: Request, review: Review) -> SavedLexicon:
        return await self._change(request, self._shelf.review, review)

    async def _refresh(self, request: Request, body: None) -> SavedLexicon:
        return await self._change(request, self._shelf.refresh)

    async def _remove(self, request: Request, body: None) -> None:
        await self._change(request, self._shelf.remove)

    async def _change(self, request: Request, change: Callable[..., Result], *body: Any) -> Result:
        return await self._writers.run(partial(change, request.path_params["name"], *body))

    def _source(self) -> Lexicons:
        return self._generations.open(None).lexicons
