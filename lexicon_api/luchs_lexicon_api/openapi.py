"""The OpenAPI document, from the same Structs that decode requests and encode answers."""

import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import msgspec
from starlette.routing import compile_path

from luchs_lexicon_api import downloads
from luchs_lexicon_api.errors import Code
from luchs_lexicon_api.gate import Policy
from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.messages import Failure, Problem
from luchs_lexicon_api.operations import File, Operation

Json = dict[str, Any]

_FAILURE = Failure(Problem(Code.invalid.name, "Object missing required field `seeds`."))


def document(operations: Sequence[Operation], policy: Policy) -> Json:
    kinds = [Failure, *(kind for each in operations for kind in (each.takes, each.gives) if kind not in (None, File))]
    references, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(kinds, references, strict=True))
    paths: dict[str, Json] = {}
    for operation in operations:
        _, path, _ = compile_path(operation.path)
        paths.setdefault(path, {})[operation.method.lower()] = _described(operation, schemas, policy)
    limits = ", ".join(f"`{name}` {value:,}" for name, value in msgspec.structs.asdict(policy.limits).items())
    codes = ", ".join(f"{code.value} `{code.name}`" for code in Code)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Luchs",
            "version": version("luchs"),
            "description": f"Lexicons from seed phrases, and facts from text.\n\nLimits: {limits}.\n\nErrors: {codes}.",
        },
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _described(operation: Operation, schemas: Mapping[Any, Json], policy: Policy) -> Json:
    def content(kind: Any, example: object, media_type: str = "application/json") -> Json:
        if kind is None:
            return {}
        if kind is File:
            return {"content": {downloads.MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}
        return {"content": {media_type: {"schema": schemas[kind], "example": msgspec.to_builtins(example)}}}

    answer = content(operation.gives, operation.answer_example, operation.media_type)
    for media_type in operation.text_types:
        answer["content"][media_type] = {"schema": {"type": "string"}}
    needs_key = operation.role > (Role.ANYONE if policy.keys else Role.WRITE)
    described: Json = {
        "operationId": "_".join([operation.method.lower(), *re.findall(r"\w+", operation.path.removeprefix("/v1"))]),
        "summary": operation.summary,
        "security": [{"key": []}] if needs_key else [],
        "parameters": _parameters(operation),
        "responses": {
            str(operation.status): {"description": "The answer.", **answer},
            "default": {"description": "An error.", **content(Failure, _FAILURE)},
        },
    }
    if operation.takes:
        described["requestBody"] = {"required": True, **content(operation.takes, operation.request_example)}
    return described


def _parameters(operation: Operation) -> list[Json]:
    *_, in_path = compile_path(operation.path)
    places = {
        "path": {name: operation.parameters.get(name, {"type": "string"}) for name in in_path},
        "query": {name: schema for name, schema in operation.parameters.items() if name not in in_path},
        "header": operation.headers,
    }
    return [
        {"name": name, "in": place, "required": place == "path", "schema": schema}
        for place, named in places.items()
        for name, schema in named.items()
    ]
