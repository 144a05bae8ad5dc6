"""The generations that a server answers from: the current one, and earlier ones that callers still keep to."""

import threading
import time
from typing import Protocol

from luchs_corpus.errors import LuchsError
from luchs_indexer.embedded import Snapshot
from luchs_indexer.embedded.index import VERIFIED_ON_OPENING
from luchs_indexer.lexicons import Lexicons, StoreLexicons
from luchs_indexer.queries import Query
from luchs_lexicon_api.errors import Code, Refusal

MOST_HELD = 8
SECONDS_HELD = 6 * 3600


class Source(Protocol):
    def current(self) -> int: ...

    def lexicons(self, generation: int | None = None) -> Lexicons: ...


class Generation:
    def __init__(self, lexicons: Lexicons) -> None:
        self.lexicons, self.stats = lexicons, lexicons.stats()
        self.last_used = time.monotonic()
        store = lexicons.store if isinstance(lexicons, StoreLexicons) else None
        self.is_in_memory = isinstance(store, Snapshot) and store.size <= VERIFIED_ON_OPENING
        """Whether it is small and has been read through, so that a short query waits for neither disk nor network."""


class Generations:
    """An embedded generation stays on disk while it is held here, so a training run outlasts several loads."""

    def __init__(self, source: Source) -> None:
        self.current: Generation | None = None
        self._source = source
        self._held: dict[int, Generation] = {}
        self._opening = threading.Lock()

    def refresh(self) -> None:
        """Switch to the generation that is published now. This blocks."""
        generation = Generation(self._source.lexicons())
        generation.lexicons.expand([Query(["warm"])])  # No caller should pay for a first use.
        with self._opening:
            self._hold(generation)
            self.current = generation

    def held(self, number: int | None) -> Generation | None:
        """That generation, or the current one, if it is open already."""
        current = self.current
        if current is None:
            raise Refusal(Code.unavailable, "The server has no index yet. Its log says why.")
        generation = current if number in (None, current.stats.generation) else self._held.get(number or 0)
        if generation:
            generation.last_used = time.monotonic()
        return generation

    def open(self, number: int | None) -> Generation:
        """This may block."""
        with self._opening:
            if generation := self.held(number):
                return generation
            try:
                generation = Generation(self._source.lexicons(number))
            except LuchsError:
                current = self._source.current()  # This fails too if the store is away, which is worth a retry.
                message = f"The index has no generation {number}. The current one is {current}."
                raise Refusal(Code.generation_gone, message) from None
            self._hold(generation)
            return generation

    def _hold(self, new: Generation) -> None:
        # Readers take no lock, so they get a new dict.
        recent = [each for each in self._held.values() if new.last_used - each.last_used < SECONDS_HELD]
        recent.sort(key=lambda each: each.last_used)
        self._held = {each.stats.generation: each for each in [*recent, new][-MOST_HELD:]}
