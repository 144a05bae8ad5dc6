"""One description of a route, from which both its endpoint and its entry in the OpenAPI document are made."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from luchs_lexicon_api.errors import Code, Refusal, require_at_most
from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.limits import Limits

SECONDS_TO_SEND_A_BODY = 60


class Operation(Struct, kw_only=True):
    path: str
    summary: str
    handler: Callable[[Request, Any], Awaitable[Struct | bytes]]
    """Takes the decoded body, and gives the answer, which it may have encoded already."""
    takes: Any = None
    """The type of the body. An operation that has one is a POST."""
    gives: Any
    request_example: Struct | None = None
    answer_example: object
    parameters: Mapping[str, Mapping[str, Any]] = {}
    """The JSON Schema of each optional parameter in the URL."""
    role: Role = Role.READ
    media_type: str = "application/json"

    @property
    def method(self) -> str:
        return "POST" if self.takes else "GET"

    def endpoint(self, limits: Limits) -> Callable[[Request], Awaitable[Response]]:
        """FastAPI's own would pass each answer through pydantic, which takes longer than finding it."""
        decoder = msgspec.json.Decoder(self.takes)

        async def endpoint(request: Request) -> Response:
            request.user.require(self.role)
            body = _decoded(decoder, await _body(request, limits.body_bytes)) if self.takes else None
            answer = await self.handler(request, body)
            content = answer if isinstance(answer, bytes) else msgspec.json.encode(answer)
            return Response(content, media_type=self.media_type)

        return endpoint


async def _body(request: Request, limit: int) -> bytearray:
    require_at_most(limit, int(request.headers.get("content-length", 0)), "bytes in a body")
    body = bytearray()
    try:
        async with asyncio.timeout(SECONDS_TO_SEND_A_BODY):
            async for chunk in request.stream():
                body += chunk
                require_at_most(limit, len(body), "bytes in a body")
    except (TimeoutError, ClientDisconnect):
        raise Refusal(Code.timeout, f"The whole body did not arrive within {SECONDS_TO_SEND_A_BODY} s.") from None
    return body


def _decoded(decoder: msgspec.json.Decoder[Any], body: bytearray) -> Any:
    try:
        return decoder.decode(body)
    except msgspec.ValidationError as error:
        raise Refusal(Code.invalid, f"{error}. /openapi.json describes the body.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(Code.bad_request, f"The body is not JSON in UTF-8: {error}.") from None
