"""A run of `train-triples`: read, parse and match, count patterns, fit the CRFs, calibrate."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from luchs_corpus.batches import batched
from luchs_corpus.errors import NothingToLearnError
from luchs_corpus.parallel import parallel_map
from luchs_corpus.parsing import Parser
from luchs_corpus.parsing.treebank import read_treebank
from luchs_corpus.progress import Progress, counted
from luchs_corpus.shards import Shard
from luchs_corpus.spool import Spool
from luchs_corpus.tally import Tally
from luchs_extractor.triples.model import ENGINES, FORMAT_VERSION, TripleModel, load_triple_model
from luchs_extractor.triples.pairs import RelationCrf
from luchs_trainer.triples.calibration import calibrate
from luchs_trainer.triples.examples import Example, articles_of, examples_of
from luchs_trainer.triples.patterns import count_clauses, count_core_paths
from luchs_trainer.triples.relations import fit_as_published, fit_on_all_pairs

MOST_RECORDS = 20_000
RECORDS_AT_ONCE = 200
LEAST_MATCHES = 10


def learn(
    shards: Iterable[Shard], parser: Parser, treebank: Path | None, jobs: int | None, tally: Tally, progress: Progress
) -> TripleModel:
    true = list(read_treebank(treebank)) if treebank else []
    with TemporaryDirectory(prefix="luchs-") as folder:
        spool = Spool(Path(folder, "spool.sqlite"))
        spool.fill(shards, jobs, progress("Reading", None))
        tally.add(spool.tally())
        articles = articles_of(spool, MOST_RECORDS)
    batches = list(batched(articles, RECORDS_AT_ONCE))
    parsed = counted(parallel_map(partial(examples_of, parser), batches, jobs), progress("Parsing", len(batches)))
    examples = [example for batch in parsed for example in batch]
    tally.count("records used", len(articles))
    tally.count("matches", sum(len(example.paths) for example in examples))

    model = fit(examples, jobs, progress)
    tally.count("patterns", len(model.core_paths.frequencies))
    if treebank:
        guessed = parser.parse([parse.text for parse in true])
        model.calibrations = {engine: calibrate(model, engine, true, guessed) for engine in ENGINES}
    else:
        model.calibrations = load_triple_model().calibrations
        tally.note("Confidences are calibrated as the shipped model's are. --treebank calibrates them afresh.")
    return model


def fit(examples: list[Example], jobs: int | None, progress: Progress) -> TripleModel:
    if (matches := sum(len(example.paths) for example in examples)) < LEAST_MATCHES:
        raise NothingToLearnError(
            f"Nothing to learn: {matches} sentences relate a record's title to one of its values, and {LEAST_MATCHES} "
            "are needed. Give a dump with infoboxes, or more records that have titles and attributes."
        )
    core_paths, clauses = count_core_paths(examples), count_clauses(examples)
    fits = {
        "default": partial(fit_on_all_pairs, examples, clauses),
        "paper": partial(fit_as_published, examples, core_paths),
    }
    crfs = counted(parallel_map(partial(_fit_one, fits), fits, jobs), progress("Fitting", len(fits)))
    return TripleModel(FORMAT_VERSION, core_paths, clauses, dict(zip(fits, crfs, strict=True)), {})


def _fit_one(fits: Mapping[str, Callable[[], RelationCrf]], recipe: str) -> RelationCrf:
    return fits[recipe]()
