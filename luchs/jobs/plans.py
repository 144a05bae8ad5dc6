"""Each kind of job as stages. The steps are the functions that a local run calls."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from luchs.crawling import crawl, require_pages
from luchs.fact_output import facts_output
from luchs.indexes import open_index
from luchs.jobs.job import JobResult
from luchs.jobs.ledger import Entry
from luchs.jobs.paths import located, portable, with_places
from luchs.jobs.requests import CrawlRequest, ExtractRequest, ListsRequest, TrainRequest
from luchs.jobs.shards import StoredShard, cut, over, spooled
from luchs.models import Work, apply_to_shard, load
from luchs.output import Format, Output
from luchs.training import given_lexicons, index_for_training
from luchs_corpus.errors import StoreError
from luchs_corpus.inputs import Sources
from luchs_corpus.progress import Progress, counted
from luchs_corpus.shards import ReadOptions
from luchs_corpus.steps import Plan
from luchs_corpus.streams import shards_of_records
from luchs_corpus.tally import Tally
from luchs_crawler.visits import HostOutcome
from luchs_extractor import storage
from luchs_indexer.lexicons import Lexicons
from luchs_trainer.pipeline import Training
from luchs_trainer.settings import GivenLexicons
from luchs_trainer.workspace import Piece, Workspace


class Context(Struct):
    """What a plan has to work with."""

    entry: Entry
    folder: Path
    progress: Progress
    """Also stops the work if the job has been cancelled."""
    is_whole: Callable[[], bool]
    """False once a piece has been given up."""
    tally: Tally
    """What is counted outside of steps."""

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.folder / "work")


class _Start(Struct):
    """What a run keeps to, though the index and the model may be replaced meanwhile."""

    inputs: str
    """Changes when they do."""
    has_dump: bool
    index: tuple[str, int, str] | None = None
    """Its place, generation and fingerprint."""
    model: str = ""


def plan_of(context: Context) -> Plan[JobResult]:
    context.workspace.folder.mkdir(parents=True, exist_ok=True)
    match request := with_places(context.entry.job.request, located):
        case TrainRequest():
            return (yield from _train(request, context))
        case ExtractRequest():
            return (yield from _extract(request, context))
        case CrawlRequest():
            return _crawl(request, context)
        case ListsRequest():
            index = open_index(request.index)
            generation = index.add(request.inputs, jobs=1, tally=context.tally, progress=context.progress)
            return JobResult(generation=generation)


def _train(request: TrainRequest, context: Context) -> Plan[JobResult]:
    def with_lexicons(start: _Start) -> _Start:
        if not (request.lexicons and (index := index_for_training(request.index))):
            return start
        lexicons = index.lexicons()
        return structs.replace(
            start, index=(portable(index.location), lexicons.stats().generation, lexicons.fingerprint)
        )

    start = _start(request, context, with_lexicons)
    lexicons = _pinned(*start.index) if start.index else None
    training = Training(request.settings(), lexicons, _given(request, context), start.has_dump, context.tally)
    shards = yield from _cut(request.inputs, training.reading(request.reading), start, context)
    spool = yield from spooled(context.workspace, shards)
    trained = yield from training.plan(context.workspace, spool, request.reading)

    model = Path(request.model) if context.is_whole() else context.folder / "model"
    storage.check_destination(model)
    trained.publish(model, context.progress)
    kept_apart = "" if context.is_whole() else f"It is incomplete, so {request.model} is left as it was."
    context.tally.note(f"The model is in {model}. {kept_apart}".strip())
    return JobResult(portable(model))


def _given(request: TrainRequest, context: Context) -> GivenLexicons:
    """Read once for a run, since the files may change while it lasts."""
    piece, tally = context.workspace.piece(tuple[GivenLexicons, Tally], "given", context.entry.run), Tally()
    piece.make(lambda: (given_lexicons(request.lexicon_files, {}, tally), tally))
    given, tally = piece.read()
    context.tally.add(tally)
    return given


def _pinned(place: str, generation: int, fingerprint: str) -> Lexicons:
    lexicons = open_index(located(place)).lexicons(generation)
    if lexicons.fingerprint != fingerprint:
        raise StoreError(f"The index {place} was replaced while the job ran. Retry the job, to use the new one.")
    return lexicons


def _extract(request: ExtractRequest, context: Context) -> Plan[JobResult]:
    workspace = context.workspace

    def with_model(start: _Start) -> _Start:
        return structs.replace(start, model=storage.StoredModel(Path(request.model)).copy_into(workspace.folder).name)

    start = _start(request, context, with_model)
    model = load(workspace.folder / start.model)
    reading = model.reading(structs.replace(request.reading, attributes=False))
    shards = yield from _cut(request.inputs, reading, start, context)
    if start.has_dump and model.uses_ancestors:
        spool = yield from spooled(workspace, shards)
        shards = yield from cut(workspace, spool.path.name, lambda: shards_of_records(spool.records()))

    file = Path(request.output or context.folder / f"facts.{request.format or Format.jsonl}")
    output = facts_output(model, request.format, file, request.wide, request.assume_class)
    work = output.encoding(model.extracting(request.assume_class, request.min_confidence))
    parts = [workspace.piece(tuple[bytes, Tally], "facts", start.model, shard.path.name) for shard in shards]
    parts = yield from over("Extracting", shards, parts, partial(_extract_from, work))

    if not context.is_whole():
        output.file = file = context.folder / f"facts.{output.suffix}"
        context.tally.note(f"The facts that were found are in {file}.")
    output.write_encoded(part.read()[0] for part in counted(parts, context.progress("Writing facts", len(parts))))
    return JobResult(portable(file))


def _extract_from(work: Work[bytes], shard: StoredShard, part: Piece[tuple[bytes, Tally]]) -> Tally:
    part.make(lambda: apply_to_shard(work, shard)[::2])
    return part.read()[1]


def _crawl(request: CrawlRequest, context: Context) -> JobResult:
    index = open_index(request.index)
    outcomes = crawl(
        request.urls,
        index=index,
        contact=request.contact,
        trust_start_urls=context.entry.trusted,
        tally=context.tally,
        progress=context.progress,
        **request.limits(),
    )
    require_pages(outcomes)
    Output(HostOutcome, Format.jsonl, context.folder / "hosts.jsonl").write(outcomes)
    return JobResult(portable(context.folder / "hosts.jsonl"), index.current())


def _start(request: TrainRequest | ExtractRequest, context: Context, complete: Callable[[_Start], _Start]) -> _Start:
    """Made by a run's first plan, and read by every replay."""

    def look() -> _Start:
        sources = Sources(request.inputs)
        return complete(
            _Start(context.workspace.path("inputs", sources.fingerprint(request.reading)).name, sources.has_dump)
        )

    piece = context.workspace.piece(_Start, "start", context.entry.run)
    piece.make(look)
    return piece.read()


def _cut(inputs: list[str], options: ReadOptions, start: _Start, context: Context) -> Plan[list[StoredShard]]:
    return cut(context.workspace, (start.inputs, options), lambda: Sources(inputs).shards(options))
