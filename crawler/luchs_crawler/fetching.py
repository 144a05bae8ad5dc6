"""Requests to one host: one at a time, no faster than it asks, tried again when that may help, and within its time."""

import asyncio
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from scrapy import Request, exceptions
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Headers, Response

from luchs_corpus.web.unpacking import BROKEN, UNPACKERS
from luchs_crawler.frontier import Host
from luchs_crawler.limits import LONGEST_WAIT, Limits
from luchs_crawler.resolver import GuardedResolver
from luchs_crawler.urls import endpoint_of
from luchs_crawler.visits import Ending

PAUSES_BEFORE_RETRIES = (1, 2)
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_HTML_TYPES = {"", "text/html", "application/xhtml+xml"}
_HTML_ONLY = "luchs_html_only"


class FetchError(Exception):
    """A URL gave no usable answer. The message is a reason to count by."""


class _PassingError(FetchError):
    """One that another try may not meet."""


class HostEnded(Exception):
    def __init__(self, ending: Ending, problem: str = "") -> None:
        self.ending = ending
        self.problem = problem


class Fetcher:
    def __init__(self, engine: ExecutionEngine, resolver: GuardedResolver, host: Host, limits: Limits) -> None:
        self.size = 0
        """The bytes received."""
        self._engine = engine
        self._resolver = resolver
        self._host = host
        self._limits = limits
        self._delay = limits.delay
        self._answered = self._asked_to_wait_until = -float("inf")
        self.start_clock()

    def start_clock(self) -> None:
        """Let the time that the host has left run from now."""
        self._deadline = time.monotonic() + self._limits.max_seconds - self._host.seconds

    def slow_to(self, delay: float) -> None:
        if delay > max(LONGEST_WAIT, self._limits.delay):
            raise HostEnded(Ending.TURNED_AWAY, f"Crawl-delay over {LONGEST_WAIT} s")
        self._delay = max(self._delay, delay)

    async def get(self, url: str, max_size: int, *, html_only: bool = False) -> Response:
        """The answer, whatever its status. Redirects are left to the caller."""
        for pause in PAUSES_BEFORE_RETRIES:
            with suppress(_PassingError):
                response = await self._try(url, max_size, html_only)
                if response.status not in _PASSING_STATUSES:
                    return response
            self._wait_at_least(pause)
        return await self._try(url, max_size, html_only)

    async def _try(self, url: str, max_size: int, html_only: bool) -> Response:
        await self._wait_for_turn()
        time_left = max(self._deadline - time.monotonic(), 0.001)
        meta = {
            "download_slot": self._host.name,
            "download_maxsize": max_size,
            "download_timeout": min(self._limits.timeout, time_left),
            _HTML_ONLY: html_only,
        }
        try:
            response = await self._engine.download_async(Request(url, meta=meta))
        except Exception as error:  # Twisted has no common base for what a server can do wrong
            if isinstance(error, exceptions.DownloadTimeoutError) and time_left <= self._limits.timeout:
                raise HostEnded(Ending.TIME_LIMIT) from error
            raise self._explained(error, url) from error
        finally:
            self._answered = time.monotonic()
        response = await _unpacked(response, max_size)
        self.size += len(response.body)
        if response.status in _PASSING_STATUSES:
            wait = retry_after(header(response.headers, "Retry-After"))
            if wait > LONGEST_WAIT:
                raise HostEnded(Ending.TURNED_AWAY, f"Retry-After over {LONGEST_WAIT} s")
            self._wait_at_least(wait)
        return response

    def _wait_at_least(self, seconds: float) -> None:
        self._asked_to_wait_until = max(self._asked_to_wait_until, time.monotonic() + seconds)

    async def _wait_for_turn(self) -> None:
        """This is the floor. AutoThrottle adds to it while the host is slow to answer."""
        now = time.monotonic()
        turn = max(now, self._answered + self._delay, self._asked_to_wait_until)
        if turn >= self._deadline:
            raise HostEnded(Ending.TIME_LIMIT)
        await asyncio.sleep(turn - now)

    def _explained(self, error: Exception, url: str) -> FetchError:
        match error:
            case exceptions.CannotResolveHostError() if endpoint_of(url) in self._resolver.refused:
                return FetchError("private address not in LUCHS_CRAWL_ALLOW")
            case exceptions.CannotResolveHostError():
                return _PassingError("unknown host")
            case exceptions.DownloadTimeoutError():
                return FetchError("timed out")
            case exceptions.DownloadCancelledError():
                return FetchError("too large")
            case exceptions.DownloadConnectionRefusedError():
                return _PassingError("connection refused")
            case _ if any(sign in repr(error) for sign in ("SSL", "Verification", "Certificate")):
                return FetchError("TLS failed or certificate not trusted")
            case _:
                return _PassingError("broken answer")


async def _unpacked(response: Response, max_size: int) -> Response:
    unpack = UNPACKERS.get(header(response.headers, "Content-Encoding").lower())
    if not (unpack and response.body and response.status == 200):
        return response
    try:
        body = await asyncio.to_thread(unpack, response.body, max_size + 1)
    except BROKEN as error:
        raise _PassingError("broken answer") from error
    if len(body) > max_size:
        raise FetchError("too large")
    return response.replace(body=body, flags=[])  # no longer "partial": the stream's end confirms the length


def header(headers: Headers, name: str) -> str:
    return (headers.get(name) or b"").decode(errors="replace").strip()


def is_html(headers: Headers) -> bool:
    return header(headers, "Content-Type").partition(";")[0].strip().lower() in _HTML_TYPES


def stop_unless_wanted(headers: Headers, request: Request) -> None:
    """On the signal that headers have come: spare both sides a body that would not be read."""
    if request.meta.get(_HTML_ONLY) and not is_html(headers):
        headers.pop("Content-Encoding", None)
        raise exceptions.StopDownload(fail=False)


def retry_after(value: str) -> float:
    """The seconds that a Retry-After header asks for."""
    try:
        return float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0
