"""One description of a route, from which both its endpoint and its entry in the OpenAPI document are made."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from luchs_lexicon_api.errors import Code, Refusal, require_at_most
from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.limits import Limits

SECONDS_TO_SEND_A_BODY = 60
SECONDS_OF_SILENCE = 60
"""A file may take any time, as long as it keeps coming."""

Handler = Callable[[Request, Any], Awaitable[Struct | bytes | Response | None]]
Endpoint = Callable[[Request], Awaitable[Response]]


class File:
    """As `takes`, a body that the handler gets in chunks. As `gives`, one that the handler makes a response of."""


class Operation(Struct, kw_only=True):
    path: str
    """With its parameters as Starlette writes them: `/v1/jobs/{id}`, `/static/{file:path}`."""
    method: str = ""
    """By default POST if it takes a body, and GET if not."""
    summary: str
    handler: Handler
    """Takes the decoded body, and gives the answer, which it may have encoded already."""
    takes: Any = None
    """The type of the body."""
    gives: Any = None
    status: int = 200
    request_example: Struct | None = None
    answer_example: object = None
    parameters: Mapping[str, Mapping[str, Any]] = {}
    """The JSON Schema of each parameter in the URL. Those that the path does not name are optional."""
    headers: Mapping[str, Mapping[str, Any]] = {}
    """That of each optional header."""
    role: Role = Role.READ
    media_type: str = "application/json"
    text_types: Sequence[str] = ()
    """Other media types, in which the handler gives the answer if a parameter asks for it."""
    in_openapi: bool = True

    def __post_init__(self) -> None:
        self.method = self.method or ("POST" if self.takes else "GET")

    @property
    def methods(self) -> list[str]:
        return ["GET", "HEAD"] if self.method == "GET" else [self.method]

    def endpoint(self, limits: Limits) -> Endpoint:
        """FastAPI's own would pass each answer through pydantic, which takes longer than finding it."""
        decoder = msgspec.json.Decoder(self.takes)

        async def endpoint(request: Request) -> Response:
            request.user.require(self.role)
            body: object = None
            if self.takes is File:
                require_at_most(limits.upload_bytes, stated_length(request), "bytes in a file")
                body = _chunks(request, limits.upload_bytes)
            elif self.takes:
                body = _decoded(decoder, await _body(request, limits.body_bytes))
            match await self.handler(request, body):
                case bytes() as encoded:
                    return Response(encoded, self.status, media_type=self.media_type)
                case Response() as response:
                    return response
                case None:
                    return Response(status_code=self.status)
                case answer:
                    return Response(msgspec.json.encode(answer), self.status, media_type=self.media_type)

        return endpoint


def stated_length(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


async def _body(request: Request, limit: int) -> bytearray:
    require_at_most(limit, stated_length(request), "bytes in a body")
    body = bytearray()
    try:
        async with asyncio.timeout(SECONDS_TO_SEND_A_BODY):
            async for chunk in request.stream():
                body += chunk
                require_at_most(limit, len(body), "bytes in a body")
    except (TimeoutError, ClientDisconnect):
        raise Refusal(Code.timeout, f"The whole body did not arrive within {SECONDS_TO_SEND_A_BODY} s.") from None
    return body


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    stream, size = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(SECONDS_OF_SILENCE):
                chunk = await anext(stream)
        except StopAsyncIteration:
            return
        except (TimeoutError, ClientDisconnect):
            raise Refusal(Code.timeout, f"The file stopped coming for {SECONDS_OF_SILENCE} s. Send it again.") from None
        size += len(chunk)
        require_at_most(limit, size, "bytes in a file")
        yield chunk


def _decoded(decoder: msgspec.json.Decoder[Any], body: bytearray) -> Any:
    try:
        return decoder.decode(body)
    except (msgspec.ValidationError, OverflowError) as error:
        raise Refusal(Code.invalid, f"{error}. /openapi.json describes the body.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(Code.bad_request, f"The body is not JSON in UTF-8: {error}.") from None
