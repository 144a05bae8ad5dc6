"""Asking a Luchs server: its URL, the key, retries, and what a refusal means."""

import math
import os
import random
import time
from functools import cache
from http import HTTPStatus
from typing import TypeVar

import httpx
import msgspec
from msgspec import Raw, Struct

from luchs_corpus.errors import SettingError, StoreError, UnavailableError
from luchs_lexicon_api.messages import Failure

Answer = TypeVar("Answer")

PATIENCE = 120.0
# An API that has never answered is more often mistyped than restarting.
FIRST_PATIENCE = 10.0
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0
TIMEOUT = httpx.Timeout(300, connect=5)


class TooLarge(SettingError):
    """A request, or its answer, is past the server's limits."""


class Api:
    """Requests to one server, which are repeated while it is away."""

    def __init__(self, url: str) -> None:
        self.url = checked_url(url)
        self._pin: dict[str, int | str] = {}

    def _ask(self, path: str, body: bytes | None, kind: type[Answer], patience: float, method: str = "") -> Answer:
        response = self._persist(path, body, patience, method or ("GET" if body is None else "POST"))
        if not response.is_success:
            raise self._refusal(response)
        try:
            return msgspec.json.decode(response.content, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise StoreError(f"{self.url} does not answer like a lexicon API. Check --index.") from None

    def _persist(self, path: str, body: bytes | None, patience: float, method: str) -> httpx.Response:
        """Ask until there is a response that asking again would not change. Any request is safe to repeat."""
        http = _connections(os.getpid())
        pause, deadline = FIRST_PAUSE, math.inf
        while True:
            try:
                response = http.request(method, self.url + path, params=self._pin, content=body, headers=_headers())
            except httpx.RequestError as error:
                cause, asked_pause = str(error) or type(error).__name__, 0
            else:
                if response.status_code != HTTPStatus.TOO_MANY_REQUESTS and not response.is_server_error:
                    return response
                retry_after = response.headers.get("retry-after", "")
                cause, asked_pause = message_of(response), int(retry_after) if retry_after.isdecimal() else 0
            now = time.monotonic()
            deadline = min(deadline, now + patience)
            if now >= deadline:
                raise UnavailableError(
                    f"The lexicon API at {self.url} is still unavailable after {patience:g} s: {cause.rstrip('.')}. "
                    "Check --index and the server, then run the command again."
                )
            # Random, so that the workers of one run do not all come back at once.
            time.sleep(min(asked_pause + pause * random.uniform(0.5, 1), deadline - now))
            pause = min(2 * pause, LONGEST_PAUSE)

    def _refusal(self, response: httpx.Response) -> Exception:
        message = message_of(response)
        match response.status_code:
            case HTTPStatus.UNPROCESSABLE_ENTITY:
                return SettingError(message)
            case HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                return TooLarge(message)
            case HTTPStatus.UNAUTHORIZED | HTTPStatus.FORBIDDEN:
                return SettingError(f"The lexicon API at {self.url} needs a valid key. Set LUCHS_API_KEY to one.")
            case HTTPStatus.GONE:
                return StoreError(
                    f"The lexicon API at {self.url} no longer has generation {self._pin.get('generation')}. "
                    "Run the command again, to use the current one."
                )
        return StoreError(f"{self.url} does not answer like a lexicon API: {message.rstrip('.')}. Check --index.")


@cache
def _connections(process: int) -> httpx.Client:
    """One pool for each process, since a forked child must not talk on its parent's sockets."""
    return httpx.Client(timeout=TIMEOUT)


def checked_url(url: str) -> str:
    # These messages leave the URL out, as it may hold a password.
    try:
        parsed = httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or (parsed.port or 0) >= 1 << 16:
        raise SettingError("The lexicon API's URL is malformed. Give one such as http://localhost:8000.")
    if parsed.userinfo or parsed.query or parsed.fragment:
        raise SettingError("The lexicon API's URL cannot hold a login or a query. Put its key in LUCHS_API_KEY.")
    return url.rstrip("/")


def _headers() -> dict[str, str]:
    key = os.environ.get("LUCHS_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):  # httpx would refuse it too, but would quote it.
        raise SettingError("LUCHS_API_KEY holds a character that no key has. Set it to the key alone.")
    return {"content-type": "application/json"} | ({"authorization": f"Bearer {key}"} if key else {})


def first_patience() -> float:
    return min(full_patience(), FIRST_PATIENCE)


def full_patience() -> float:
    given = os.environ.get("LUCHS_API_PATIENCE")
    if given and not given.replace(".", "", 1).isdecimal():
        raise SettingError(f"LUCHS_API_PATIENCE cannot be '{given}'. Give a number of seconds.")
    return float(given or PATIENCE)


def encoded(query: Struct) -> Raw:
    try:
        return Raw(msgspec.json.encode(query))
    except UnicodeEncodeError as error:
        raise SettingError(f"The phrase {error.object!r} is not valid Unicode. Check its encoding.") from None


def message_of(response: httpx.Response) -> str:
    try:
        return msgspec.json.decode(response.content, type=Failure).error.message
    except (msgspec.DecodeError, UnicodeDecodeError):
        return f"HTTP {response.status_code} {response.reason_phrase}"
