"""A bounded cache that is asked for thousands of keys at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Cache(Generic[Key, Value]):
    """Two dicts, of which the older is dropped whole: an LRU's bookkeeping would cost more than the fetching.

    Threads need no lock, since a key's value never changes and a race can only lose an entry.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._recent: dict[Key, Value] = {}
        self._older: dict[Key, Value] = {}
        self._weight = 0

    def keep(self, entries: Mapping[Key, Value], weight: int | None = None) -> None:
        """`weight` is how much of the capacity the entries take up; by default, one each."""
        if self._weight >= self._capacity:
            self._older, self._recent, self._weight = self._recent, {}, 0
        self._recent.update(entries)
        self._weight += len(entries) if weight is None else weight

    def get(self, keys: Sequence[Key], fetch: Callable[[list[Key]], Mapping[Key, Value]]) -> list[Value]:
        """`fetch` is given the keys that are missing, if any are."""
        recent, older = self._recent, self._older
        try:
            return list(map(recent.__getitem__, keys))
        except KeyError:
            missing = [key for key in dict.fromkeys(keys) if key not in recent and key not in older]
        fetched = fetch(missing) if missing else {}
        return [recent[key] if key in recent else older[key] if key in older else fetched[key] for key in keys]
