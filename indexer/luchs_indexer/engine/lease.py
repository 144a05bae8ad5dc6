"""Publishers take turns by holding a document, which they touch every few seconds to show that they are alive."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from luchs_corpus.errors import StoreError
from luchs_indexer.engine.connection import Connection
from luchs_indexer.engine.documents import SETTINGS

EXPIRY_SECONDS = 30.0
RENEWAL_SECONDS = 3.0
POLL_SECONDS = 0.2


@contextmanager
def turn_to_publish(connection: Connection) -> Iterator[None]:
    """A stalled publisher can lose its turn unawares. The alias swap then refuses it, so nothing rests on clocks."""
    lease = _Lease(connection)
    lease.acquire()
    finished = threading.Event()
    renewer = threading.Thread(target=lease.renew_until, args=(finished,), daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()
        with suppress(StoreError):  # It expires by itself.
            lease.release()


class _Lease:
    def __init__(self, connection: Connection) -> None:
        self._request = connection.request
        self._index = f"/{connection.address.name}.lock"
        self._document = f"{self._index}/_doc/publisher"
        self._held: dict[str, Any] = {}

    def acquire(self) -> None:
        self._request("PUT", self._index, {"settings": SETTINGS}, tolerated={400})  # 400: it exists.
        seen, since = None, time.monotonic()
        while not (created := self._request("PUT", self._document, {}, tolerated={409}, op_type="create")):
            holder = _version(self._request("GET", self._document, tolerated={404}))
            if holder != seen:
                seen, since = holder, time.monotonic()
            elif holder and time.monotonic() - since > EXPIRY_SECONDS:
                self._request("DELETE", self._document, tolerated={404, 409}, **holder)
            time.sleep(POLL_SECONDS)
        self._held = _version(created)

    def renew_until(self, finished: threading.Event) -> None:
        while not finished.wait(RENEWAL_SECONDS):
            with suppress(StoreError):
                self._held = _version(self._request("PUT", self._document, {}, **self._held))

    def release(self) -> None:
        self._request("DELETE", self._document, **self._held)


def _version(document: dict[str, Any] | None) -> dict[str, Any]:
    """The parameters that make a write fail if anyone has written since."""
    if document is None:
        return {}
    return {"if_seq_no": str(document["_seq_no"]), "if_primary_term": str(document["_primary_term"])}
