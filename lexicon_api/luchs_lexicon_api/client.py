"""The lexicons of a Luchs server, through the same interface as those of a local index."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Raw, Struct

from luchs_indexer.queries import Expansion, Query, TierQuery
from luchs_indexer.store import Stats
from luchs_indexer.tiers import Tiers
from luchs_lexicon_api.asking import Answer, Api, TooLarge, encoded, first_patience, full_patience
from luchs_lexicon_api.messages import Answers, Batch, ServiceStats

_EMPTY_BATCH = msgspec.json.encode(Batch([]))


class RemoteLexicons(Api):
    """Keeps to `generation`, or else to the one that is current when it is made.

    It holds neither a connection nor the key, so it can be pickled and forked: each process uses its own.
    """

    def __init__(self, url: str, generation: int | None = None) -> None:
        super().__init__(url)
        self._pin = {} if generation is None else {"generation": generation}
        self._stats = self._ask("/v1/stats", None, ServiceStats, first_patience())
        # A number alone would also fit another index that has taken this one's place.
        self._pin = {"generation": self.generation, "fingerprint": self.fingerprint}

    @property
    def generation(self) -> int:
        return self._stats.generation

    @property
    def name(self) -> str:
        return f"the lexicon API at {self.url}, generation {self.generation}"

    @property
    def fingerprint(self) -> str:
        return self._stats.fingerprint

    def stats(self) -> Stats:
        return msgspec.convert(self._stats, Stats, from_attributes=True)

    def tiers(self, queries: Sequence[TierQuery]) -> list[Tiers]:
        return [each for run in self._runs(queries) for each in self._answers("/v1/tiers/batch", run, Answers[Tiers])]

    def expand(self, queries: Sequence[Query]) -> list[Expansion]:
        path = "/v1/expand/batch"
        return [each for run in self._runs(queries) for each in self._answers(path, run, Answers[Expansion])]

    def _runs(self, queries: Sequence[Struct]) -> Iterator[list[Raw]]:
        """The queries, encoded, in runs that each fit one request."""
        limits = self._stats.limits
        run: list[Raw] = []
        size = len(_EMPTY_BATCH)
        for query in map(encoded, queries):
            if run and (len(run) == limits.batch or size + len(query) > limits.body_bytes):
                yield run
                run, size = [], len(_EMPTY_BATCH)
            run.append(query)
            size += len(query) + len(",")
        if run:
            yield run

    def _answers(self, path: str, run: list[Raw], kind: type[Answers[Answer]]) -> list[Answer]:
        try:
            return self._ask(path, msgspec.json.encode(Batch(run)), kind, full_patience()).answers
        except TooLarge:
            # Only the server can tell how large the answers are.
            if not (half := len(run) // 2):
                raise
            return self._answers(path, run[:half], kind) + self._answers(path, run[half:], kind)
