"""The lexicon routes: expansions, tiers, batches of either, and the index's statistics."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import msgspec
from msgspec import Raw, structs
from starlette.requests import Request

from luchs_corpus.errors import SettingError
from luchs_indexer.lexicons import Lexicons
from luchs_indexer.queries import DEFAULT_TIERS, Expansion, Query, TierQuery
from luchs_indexer.tiers import Tiers
from luchs_lexicon_api import examples
from luchs_lexicon_api.errors import Code, Refusal, require_at_most
from luchs_lexicon_api.generations import Generation, Generations
from luchs_lexicon_api.lanes import Lanes
from luchs_lexicon_api.limits import Limits
from luchs_lexicon_api.messages import Answers, Batch, ServiceStats
from luchs_lexicon_api.operations import Operation

AnyQuery = Query | TierQuery

SHORT_SEEDS, SHORT_CHARACTERS, SHORT_TOP = 10, 1000, 200
_GENERATION = re.compile("[1-9][0-9]{0,17}")
_PIN: dict[str, dict[str, object]] = {
    "generation": {"type": "integer", "minimum": 1, "description": "Answer from this generation, not the current one."},
    "fingerprint": {"type": "string", "description": "Refuse unless the generation has this one, from /v1/stats."},
}


class LexiconRoutes:
    def __init__(self, generations: Generations, limits: Limits, lanes: Lanes) -> None:
        self._generations, self._limits, self._lanes = generations, limits, lanes

    def operations(self) -> list[Operation]:
        expand = Operation(
            path="/v1/expand",
            summary="Rank the phrases that are like the seeds",
            handler=self._single,
            takes=Query,
            gives=Expansion,
            request_example=examples.QUERY,
            answer_example=examples.EXPANSION,
            parameters=_PIN,
        )
        tiers = Operation(
            path="/v1/tiers",
            summary="Give the paper's lexicons, from the most precise to the widest",
            handler=self._single,
            takes=TierQuery,
            gives=Tiers,
            request_example=examples.TIER_QUERY,
            answer_example=examples.TIERS,
            parameters=_PIN,
        )
        stats = Operation(
            path="/v1/stats",
            summary="Count the index's lists, and state the server's limits",
            handler=self._stats,
            gives=ServiceStats,
            answer_example=examples.STATS,
            parameters=_PIN,
        )
        return [
            expand,
            tiers,
            self._batched(expand, Batch[Query], Answers[Expansion]),
            self._batched(tiers, Batch[TierQuery], Answers[Tiers]),
            stats,
        ]

    def _batched(self, single: Operation, takes: object, gives: object) -> Operation:
        return structs.replace(
            single,
            path=f"{single.path}/batch",
            summary=f"{single.summary}, for many queries",
            handler=self._batch,
            takes=takes,
            gives=gives,
            request_example=Batch([single.request_example]),
            answer_example=Answers([single.answer_example]),
        )

    async def _single(self, request: Request, query: AnyQuery) -> bytes:
        generation = await self._generation(request)

        def work() -> bytes:
            return next(self._answers(generation.lexicons, [query]))

        return await self._run(work, generation, [query])

    async def _batch(self, request: Request, batch: Batch[AnyQuery]) -> bytes:
        require_at_most(self._limits.batch, len(batch.queries), "queries in a batch")
        generation = await self._generation(request)

        def work() -> bytes:
            answers: list[Raw] = []
            try:
                for answer in self._answers(generation.lexicons, batch.queries):
                    answers.append(Raw(answer))
            except SettingError as error:
                raise SettingError(f"{error} (At `$.queries[{len(answers)}]`.)") from None
            return msgspec.json.encode(Answers(answers))

        return await self._run(work, generation, batch.queries)

    async def _run(self, work: Callable[[], bytes], generation: Generation, queries: Sequence[AnyQuery]) -> bytes:
        if len(queries) > 1 or not all(map(_is_short, queries)):
            return await self._lanes.long.run(work)
        # Where the work is this small, handing it to a thread would add a good part of its cost again.
        return work() if generation.is_in_memory else await self._lanes.short.run(work)

    async def _stats(self, request: Request, body: None) -> ServiceStats:
        generation = await self._generation(request)
        counts = structs.asdict(generation.stats)
        return ServiceStats(**counts, fingerprint=generation.lexicons.fingerprint, limits=self._limits)

    async def _generation(self, request: Request) -> Generation:
        asked, fingerprint = map(request.query_params.get, _PIN)
        if asked is not None and not _GENERATION.fullmatch(asked):
            raise Refusal(Code.invalid, "A generation is a whole number from 1.")
        number = int(asked) if asked else None
        generation = self._generations.held(number) or await self._lanes.short.run(
            partial(self._generations.open, number)
        )
        if fingerprint not in (None, generation.lexicons.fingerprint):
            raise Refusal(Code.generation_gone, "The generation has another fingerprint. /v1/stats gives it.")
        return generation

    def _answers(self, lexicons: Lexicons, queries: Sequence[AnyQuery]) -> Iterator[bytes]:
        """Encoded one by one, as their objects take many times the memory."""
        limits, phrases = self._limits, 0
        for query in queries:
            require_at_most(limits.seeds, len(_all_seeds(query)), "seeds in a query")
            answer: Expansion | Tiers
            if isinstance(query, Query):
                require_at_most(limits.top, query.top, "for `top`")
                [answer] = lexicons.expand([query])
                phrases += len(answer.phrases)
                phrases += sum(len(each.items) for phrase in answer.phrases for each in phrase.lists or ())
            else:
                [answer] = lexicons.tiers([query])
                phrases += sum(len(tier.phrases) for tier in answer.tiers)
            require_at_most(limits.answer_phrases, phrases, "phrases in a response")
            yield msgspec.json.encode(answer)


def _all_seeds(query: AnyQuery) -> list[str]:
    return query.seeds + query.not_ if isinstance(query, Query) else query.seeds


def _is_short(query: AnyQuery) -> bool:
    """Whether it has few seeds, and asks for little."""
    seeds = _all_seeds(query)
    if len(seeds) > SHORT_SEEDS or sum(map(len, seeds)) > SHORT_CHARACTERS:
        return False
    if isinstance(query, Query):
        return query.top <= SHORT_TOP and not query.evidence
    return query.tiers <= DEFAULT_TIERS and query.thresholds is None
