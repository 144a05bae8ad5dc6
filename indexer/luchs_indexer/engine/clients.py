"""The two official clients, brought to one shape. Each is imported only when it is used."""

import logging
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from luchs_indexer.engine.settings import Address, tls_context

TIMEOUT_SECONDS = 120
CONNECTIONS = 32
NO_ANSWER = 0


class Reply(NamedTuple):
    status: int
    body: Any


Send = Callable[[str, str, dict[str, str], bytes | None, str], Reply]
"""Takes a method, a path, query parameters, a body and the body's media type. A failure is a reply too."""


def client_for(address: Address) -> Send:
    options: dict[str, Any] = {"max_retries": 0}
    if address.authorization:
        options["headers"] = {"authorization": address.authorization}
    if address.url.startswith("https:"):
        options["ssl_context"] = tls_context()
    # The clients log every refusal, even an expected one. Without a handler, Python would print those.
    for name in ("opensearch", "elastic_transport"):
        if not logging.getLogger(name).handlers:
            logging.getLogger(name).addHandler(logging.NullHandler())
    return (_elasticsearch if address.product == "elasticsearch" else _opensearch)(address.url, options)


def _elasticsearch(url: str, options: dict[str, Any]) -> Send:
    from elasticsearch import ApiError, Elasticsearch, JsonSerializer, TransportError

    class Serializer(JsonSerializer):
        def json_loads(self, data: bytes) -> Any:
            return msgspec.json.decode(data)

    client = Elasticsearch(
        url, serializer=Serializer(), request_timeout=TIMEOUT_SECONDS, connections_per_node=CONNECTIONS, **options
    )

    def send(method: str, path: str, params: dict[str, str], body: bytes | None, media_type: str) -> Reply:
        headers = {"accept": "application/json", "content-type": media_type}
        try:
            response = client.perform_request(method, path, params=params, headers=headers, body=body)
        except ApiError as error:
            # The client refuses a success that another product sent.
            return Reply(error.status_code, error.body) if error.status_code >= 300 else Reply(406, error.message)
        except TransportError as error:
            return Reply(NO_ANSWER, error.message)
        return Reply(response.meta.status, response.body)

    return send


def _opensearch(url: str, options: dict[str, Any]) -> Send:
    from opensearchpy import JSONSerializer, OpenSearch, SerializationError, TransportError

    class Serializer(JSONSerializer):
        def loads(self, s: str) -> Any:
            return msgspec.json.decode(s)

        def dumps(self, data: Any) -> Any:
            return data

    client = OpenSearch(url, serializer=Serializer(), timeout=TIMEOUT_SECONDS, pool_maxsize=CONNECTIONS, **options)

    def send(method: str, path: str, params: dict[str, str], body: bytes | None, media_type: str) -> Reply:
        try:
            answer = client.transport.perform_request(method, path, params, body, headers={"content-type": media_type})
        except TransportError as error:
            if isinstance(error.status_code, int):
                return Reply(error.status_code, error.info or error.error)
            return Reply(NO_ANSWER, error.error)
        except (SerializationError, msgspec.DecodeError):
            return Reply(NO_ANSWER, "the answer is not JSON")
        return Reply(200, answer)

    return send
