"""An index, a model and a queue of jobs behind one application."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from starlette.requests import Request

from luchs.indexes import Index
from luchs.server.extraction import ExtractionRoute
from luchs.server.jobs import JobRoutes
from luchs.server.lexicons import SavedLexiconRoutes
from luchs.server.quality import quality_operation
from luchs.server.queueing import Queueing
from luchs.server.reloading import Reloader, stamp
from luchs.server.schedules import ScheduleRoutes
from luchs.server.triples import DEFAULT_TRIPLES, TripleSettings, TriplesRoute
from luchs.server.uploads import UploadRoute
from luchs.server.web_page import page_operations
from luchs_extractor.storage import MANIFEST
from luchs_indexer.embedded.folder import HEAD
from luchs_lexicon_api.app import application
from luchs_lexicon_api.errors import Code, Refusal, log
from luchs_lexicon_api.gate import Policy
from luchs_lexicon_api.generations import Generations
from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.lanes import Lanes
from luchs_lexicon_api.metrics import Metrics
from luchs_lexicon_api.operations import Operation
from luchs_lexicon_api.routes import LexiconRoutes

SECONDS_FOR_A_FIRST_LOAD = 5


class Readiness(Struct):
    """The index's generation, if there is an index, and whether there is a model."""

    generation: int | None
    model: bool


class Service:
    """Neither the index nor the model need exist yet."""

    def __init__(
        self,
        index: Index,
        model: Path | None,
        policy: Policy,
        broker: str | None = None,
        lexicon_api: str | None = None,
        triples: TripleSettings = DEFAULT_TRIPLES,
    ) -> None:
        lanes, metrics = Lanes(), Metrics()
        self._generations = Generations(index)
        self._extraction = ExtractionRoute(policy.limits, lanes)
        # The stamp tells when a whole other index, which may have the same generation, takes the folder.
        self._reloaders = [Reloader(lambda: (stamp(Path(index.location, HEAD)), index.current()), self._load_index)]
        if model:
            self._reloaders.append(Reloader(lambda: stamp(model / MANIFEST), lambda: self._load_model(model)))

        metrics.gauge("luchs_index_generation", "The generation served, or 0.", lambda: self._state().generation or 0)
        metrics.gauge("luchs_model_loaded", "1 if a model is served.", lambda: self._state().model)
        readiness = Operation(
            path="/readyz",
            summary="Whether an index or a model is loaded",
            handler=self._ready,
            gives=Readiness,
            answer_example=Readiness(generation=1, model=True),
            role=Role.ANYONE,
        )
        lexicons = LexiconRoutes(self._generations, policy.limits, lanes)
        queueing = Queueing(broker, index, lexicon_api)
        if broker:
            metrics.gauges("luchs_jobs", "Jobs on record.", "state", queueing.counts)
        operations = [
            *lexicons.operations(),
            *SavedLexiconRoutes(self._generations, lanes).operations(),
            self._extraction.operation(),
            quality_operation(self._extraction.served, lanes),
            TriplesRoute(triples, policy.limits, lanes).operation(),
            UploadRoute(queueing).operation(),
            *JobRoutes(queueing).operations(),
            *ScheduleRoutes(queueing).operations(),
            *page_operations(),
            readiness,
        ]
        self.app = application(operations, policy, metrics)

    @contextmanager
    def reloading(self, patience: float = SECONDS_FOR_A_FIRST_LOAD) -> Iterator[None]:
        """Load what there is, and keep it up to date. A load that outlasts `patience` goes on in the background."""
        for reloader in self._reloaders:
            reloader.start()
        try:
            for reloader in self._reloaders:
                reloader.has_looked.wait(patience)
            yield
        finally:
            for reloader in self._reloaders:
                reloader.should_stop.set()

    def _load_index(self) -> None:
        self._generations.refresh()
        log.info("Lexicons come from generation %s of the index.", self._state().generation)

    def _load_model(self, folder: Path) -> None:
        self._extraction.load(folder)
        log.info("Facts come from the model in %s.", folder)

    def _state(self) -> Readiness:
        current = self._generations.current
        return Readiness(current.stats.generation if current else None, self._extraction.model is not None)

    async def _ready(self, request: Request, body: None) -> Readiness:
        # Either will do: the first model may be trained on this very server's lexicons.
        state = self._state()
        if not (state.generation or state.model):
            raise Refusal(Code.unavailable, "The server has neither an index nor a model yet. Its log says why.")
        return state
