"""Operations behind the gate, as a FastAPI application."""

import asyncio
from collections.abc import Mapping, Sequence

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
from luchs_lexicon_api.operations import Endpoint, Operation

OPENAPI = "/openapi.json"


class Health(Struct):
    alive: bool


def application(operations: Sequence[Operation], policy: Policy, metrics: Metrics) -> FastAPI:
    """Serves the operations, its own health and metrics, and the description of them all."""
    operations = [*operations, *_about_itself(metrics)]
    description = msgspec.json.encode(openapi.document([each for each in operations if each.in_openapi], policy))

    async def describe(request: Request, body: None) -> bytes:
        return description

    async def refuse(request: Request, error: Exception) -> Response:
        return response_to(error)

    app = FastAPI(openapi_url=None, redirect_slashes=False, exception_handlers={HTTPException: refuse})
    endpoints: dict[str, dict[str, Endpoint]] = {}
    roles: dict[str, dict[str, Role]] = {}
    described = Operation(path=OPENAPI, summary="This description", handler=describe, role=Role.ANYONE)
    # Plain paths first, so that the router finds the route that the gate does.
    for operation in sorted([*operations, described], key=lambda each: "{" in each.path):
        for method in operation.methods:
            endpoints.setdefault(operation.path, {})[method] = operation.endpoint(policy.limits)
            roles.setdefault(operation.path, {})[method] = operation.role
    for path, by_method in endpoints.items():
        app.add_route(path, _as_one(by_method), list(by_method))
    app.add_middleware(Gate, policy, roles, metrics)
    return app


def _as_one(by_method: Mapping[str, Endpoint]) -> Endpoint:
    """With a route for each method, a 405 would allow only the first."""

    async def endpoint(request: Request) -> Response:
        return await by_method[request.method](request)

    return endpoint


def _about_itself(metrics: Metrics) -> list[Operation]:
    async def health(request: Request, body: None) -> Health:
        return Health(alive=True)

    async def exposition(request: Request, body: None) -> bytes:
        return await asyncio.to_thread(metrics.exposition)  # A gauge may read the disk.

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
