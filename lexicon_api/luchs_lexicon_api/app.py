"""Operations behind the gate, as a FastAPI application."""

from collections.abc import Sequence

import msgspec
from fastapi import FastAPI
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from luchs_lexicon_api import openapi
from luchs_lexicon_api.errors import response_to
from luchs_lexicon_api.gate import Gate, Policy
from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.metrics import MEDIA_TYPE, Metrics
from luchs_lexicon_api.operations import Operation

OPENAPI = "/openapi.json"


class Health(Struct):
    alive: bool


def application(operations: Sequence[Operation], policy: Policy, metrics: Metrics) -> FastAPI:
    """Serves the operations, its own health and metrics, and the description of them all."""
    operations = [*operations, *_about_itself(metrics)]
    description = msgspec.json.encode(openapi.document(operations, policy))

    async def describe(request: Request) -> Response:
        return Response(description, media_type="application/json")

    async def refuse(request: Request, error: Exception) -> Response:
        return response_to(error)

    app = FastAPI(openapi_url=None, redirect_slashes=False, exception_handlers={HTTPException: refuse})
    for operation in operations:
        app.add_route(operation.path, operation.endpoint(policy.limits), [operation.method])
    app.add_route(OPENAPI, describe)
    roles = {operation.path: operation.role for operation in operations} | {OPENAPI: Role.ANYONE}
    app.add_middleware(Gate, policy, roles, metrics)
    return app


def _about_itself(metrics: Metrics) -> list[Operation]:
    async def health(request: Request, body: None) -> Health:
        return Health(alive=True)

    async def exposition(request: Request, body: None) -> bytes:
        return metrics.exposition()

    return [
        Operation(
            path="/healthz",
            summary="Whether the process answers",
            handler=health,
            gives=Health,
            answer_example=Health(alive=True),
            role=Role.ANYONE,
        ),
        Operation(
            path="/metrics",
            summary="Metrics for Prometheus",
            handler=exposition,
            gives=str,
            answer_example='luchs_http_requests_total{route="/v1/expand",status="200"} 12.0\n',
            media_type=MEDIA_TYPE,
        ),
    ]
