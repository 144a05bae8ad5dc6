"""The counts and spellings that came with the lists that a thread read last. They are what it asks for next."""

import threading
from collections.abc import Collection

import numpy as np

from luchs_corpus.arrays import Ints
from luchs_indexer.engine.documents import NUMBER, PackedList


class LastRead(threading.local):
    """In arrays: putting every phrase of a thousand lists into a cache takes longer than fetching them did."""

    def __init__(self) -> None:
        self.keep([], np.empty(0, NUMBER))

    def keep(self, lists: Collection[PackedList], phrases: Ints) -> None:
        self._order = phrases.argsort()
        self._sorted = phrases[self._order]
        self.counts = np.frombuffer(b"".join([each.counts for each in lists]), NUMBER)
        self.spellings = "\n".join([each.spellings for each in lists]).split("\n")

    def places(self, phrases: Ints) -> Ints | None:
        """Where the phrases are in `counts` and `spellings`, if all of them are."""
        places = self._sorted.searchsorted(phrases)
        if len(self._sorted) and np.array_equal(self._sorted.take(places, mode="clip"), phrases):
            return self._order[places]
        return None
