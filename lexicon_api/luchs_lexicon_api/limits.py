"""How much a caller may ask for."""

import time

from msgspec import Struct

MOST_CALLERS = 10_000


class Limits(Struct, frozen=True):
    """What one request may hold, and how many may come in a second."""

    body_bytes: int = 16 << 20
    upload_bytes: int = 256 << 30
    seeds: int = 50_000
    """In one query, negative seeds included."""
    top: int = 10_000
    answer_phrases: int = 5_000_000
    """In all the answers to one request. More is refused, never cut."""
    batch: int = 100
    documents: int = 1000
    characters: int = 1_000_000
    """In all the documents of one request."""
    rate: int = 5000
    """Requests a second from one caller."""


class RateLimiter:
    """Gives each caller a bucket that holds one second's worth of requests, and refills steadily."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._buckets: dict[object, tuple[float, float]] = {}

    def admits(self, caller: object) -> bool:
        now = time.monotonic()
        tokens, then = self._buckets.pop(caller, (self.rate, now))
        tokens = min(self.rate, tokens + (now - then) * self.rate)
        admitted = tokens >= 1
        self._buckets[caller] = tokens - admitted, now
        if len(self._buckets) > MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]  # The caller that has been quiet for longest.
        return admitted
