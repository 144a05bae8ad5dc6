"""Requests to an engine: retried while it is busy or away, and explained when they fail."""

import os
import time
from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from luchs_corpus.errors import StoreError, UnavailableError
from luchs_indexer.engine.clients import NO_ANSWER, Reply, client_for
from luchs_indexer.engine.settings import API_KEY, CA_CERTS, Address

PASSING_FAILURES = {NO_ANSWER, 429, 502, 503, 504}
PAUSES = (0.1, 0.4)
"""Seconds between attempts. Someone is waiting for the answer."""
BULK_PAUSES = (0.1, 0.5, 2.0, 4.0, 8.0, 16.0)
"""Longer, because giving up wastes the load so far."""

_REASON_CHARACTERS = 300


class Connection:
    """Safe to share between threads, and to inherit by forking."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._send, self._process = client_for(address), os.getpid()

    def request(
        self, method: str, path: str, body: object = None, *, tolerated: Collection[int] = (), **params: str
    ) -> Any:
        """The answer's JSON, or None if its status is one of `tolerated`."""
        encoded = None if body is None else msgspec.json.encode(body)
        for pause in (0, *PAUSES):
            time.sleep(pause)
            reply = self._attempt(method, path, params, encoded, "application/json")
            if reply.status not in PASSING_FAILURES:
                break
        return None if reply.status in tolerated else self._checked(reply)

    def write(self, index: str, actions: Sequence[bytes]) -> None:
        """Send bulk actions, each with an id of its own so that it may be repeated, until all have succeeded."""
        params = {"filter_path": "items.*.status,items.*.error"}
        for pause in (0, *BULK_PAUSES):
            time.sleep(pause)
            reply = self._attempt("POST", f"/{index}/_bulk", params, b"".join(actions), "application/x-ndjson")
            if reply.status in PASSING_FAILURES:
                continue
            results = zip(actions, (item["index"] for item in self._checked(reply)["items"]), strict=True)
            failures = [(action, Reply(item["status"], item)) for action, item in results if item["status"] >= 300]
            if not failures:
                return
            actions = [action for action, _ in failures]
            for _, reply in failures:
                if reply.status not in PASSING_FAILURES:
                    raise self._explained(reply)
        raise self._explained(reply)

    def _attempt(self, method: str, path: str, params: dict[str, str], body: bytes | None, media_type: str) -> Reply:
        if self._process != os.getpid():  # A child must not talk on its parent's sockets.
            self._send, self._process = client_for(self.address), os.getpid()
        return self._send(method, path, dict(params), body, media_type)

    def _checked(self, reply: Reply) -> Any:
        if not 200 <= reply.status < 300:
            raise self._explained(reply)
        if not isinstance(reply.body, dict):
            raise self._explained(Reply(NO_ANSWER, "the answer is not a search engine's"))
        return reply.body

    def _explained(self, reply: Reply) -> StoreError:
        place, reason = self.address.shown, _reason(reply.body)
        if reply.status == 401:  # Without the reason, which may quote the credentials.
            return StoreError(f"{place} refused the credentials. Set {API_KEY}, or put USER:PASSWORD@ in the URL.")
        if reply.status == NO_ANSWER and "CERTIFICATE_VERIFY_FAILED" in reason:
            return StoreError(f"Cannot trust {place}: {reason}. Set {CA_CERTS} to its authority's certificate.")
        if reply.status == NO_ANSWER:
            return UnavailableError(
                f"Cannot reach {place}: {reason}. Check the URL and that the engine runs, and try again."
            )
        if reply.status == 406 or "media_type_header_exception" in str(reply.body):
            return StoreError(f"{place} is not Elasticsearch 8 or 9. For OpenSearch, begin the URL with opensearch+.")
        advice = "Check the key's privileges and the engine's disk" if reply.status == 403 else "See the engine's log"
        kind = UnavailableError if reply.status in PASSING_FAILURES else StoreError
        return kind(f"{place} answered {reply.status}: {reason}. {advice}, and try again.")


def _reason(body: Any) -> str:
    error = body.get("error", body) if isinstance(body, dict) else body
    if isinstance(error, dict):
        cause = (error.get("root_cause") or [error])[0]
        error = f"{cause.get('type')}: {cause.get('reason')}"
    return " ".join(str(error).split())[:_REASON_CHARACTERS].rstrip(".")
