"""A training run: read, match, parse, fit, calibrate, separate the classes, publish."""

import secrets
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import Struct, structs, to_builtins

from luchs_corpus.inputs import Input, Sources
from luchs_corpus.parsing import load_parser
from luchs_corpus.progress import Progress, counted
from luchs_corpus.shards import ReadOptions
from luchs_corpus.spool import Spool
from luchs_corpus.steps import Plan, Stage, Step, run_locally
from luchs_corpus.tally import Tally
from luchs_extractor import storage
from luchs_extractor.document_features import ANCESTORS
from luchs_extractor.judge import Judge
from luchs_indexer.embedded import EmbeddedIndex
from luchs_indexer.lexicons import Lexicons, StoreLexicons
from luchs_trainer import classifying, roster
from luchs_trainer.judging import Judged
from luchs_trainer.parsing import for_this_parser_model
from luchs_trainer.publishing import parts_of
from luchs_trainer.roster import Entry
from luchs_trainer.settings import RECIPES, GivenLexicons, Settings
from luchs_trainer.stages import Calibrate, Match, Matched, Propose, Run, Separate, Vectorise, fits_of
from luchs_trainer.workspace import Workspace, workspace_for

CLASSES_PER_STEP = 32
# The classifier and the judge are each fitted in one process's memory: records, and records times attributes.
MOST_CLASSIFIED = 50_000
MOST_JUDGED = 300_000


class Trained(Struct):
    """A model whose parts are still in the workspace."""

    description: storage.Description
    parts: Iterator[tuple[str, object]]

    def publish(self, model: Path, progress: Progress) -> None:
        storage.publish(model, self.description, counted(self.parts, progress("Publishing", None)))


class Training:
    def __init__(
        self, settings: Settings, lexicons: Lexicons | None, given: GivenLexicons, has_dump: bool, tally: Tally
    ) -> None:
        self._settings, self._lexicons, self._given, self._tally = settings, lexicons, given, tally
        self._uses_own_lists = settings.lexicons and lexicons is None and has_dump
        if settings.parser:
            load_parser(settings.parser)  # A missing one is reported before anything is read.

    def reading(self, options: ReadOptions) -> ReadOptions:
        return structs.replace(options, lists=self._uses_own_lists)

    def plan(self, workspace: Workspace, spool: Spool, options: ReadOptions) -> Plan[Trained]:
        lexicons = (yield from _own_lexicons(workspace, spool)) if self._uses_own_lists else self._lexicons
        if lexicons:
            self._tally.note(f"Lexicons come from {lexicons.name}.")
        elif self._settings.lexicons:
            lacking = "other lexicons than yours" if self._given else "lexicons"
            self._tally.note(f"There is no index, so training went without {lacking}. `luchs lists add` makes one.")
        return (yield from _learn(Run(workspace, spool, self._settings, lexicons, self._given), options, self._tally))


def train_locally(
    inputs: Iterable[Input],
    options: ReadOptions,
    settings: Settings,
    lexicons: Lexicons | None,
    given: GivenLexicons,
    model: Path,
    jobs: int | None,
    tally: Tally,
    progress: Progress,
) -> None:
    storage.check_destination(model)
    sources = Sources(inputs)
    training = Training(settings, lexicons, given, sources.has_dump, tally)
    options = training.reading(options)
    with workspace_for(model) as workspace:
        # What cannot be read twice gets a name of its own. Later steps still resume: they go by content.
        spool = Spool(workspace.path("spool", sources.fingerprint(options) or secrets.token_hex(), options))
        spool.fill(sources.shards(options), jobs, progress("Reading", None))
        tally.add(spool.tally())
        plan = training.plan(for_this_parser_model(workspace) if settings.parser else workspace, spool, options)
        run_locally(plan, jobs, progress).publish(model, progress)


def _own_lexicons(workspace: Workspace, spool: Spool) -> Plan[Lexicons]:
    folder = workspace.path("index", spool.path.name)
    yield Stage("Indexing lists", [Step("the dump's lists", partial(_index_lists, spool, folder))])
    snapshot = EmbeddedIndex(folder).snapshot()
    return StoreLexicons(snapshot, f"the dump's own {snapshot.stats().lists:,} lists")


def _index_lists(spool: Spool, folder: Path) -> None:
    EmbeddedIndex(folder).add(spool.lists())


def _learn(run: Run, options: ReadOptions, tally: Tally) -> Plan[Trained]:
    settings = run.settings
    classes = roster.list_classes(run.spool.classes(), settings, tally)
    sizes = [min(summary.records, settings.max_records) for summary in classes.values()]
    cap = roster.largest_cap(sizes, [1] * len(sizes), MOST_CLASSIFIED)
    matches = [Match(run, class_, not summary.skipped, cap) for class_, summary in classes.items()]
    yield Stage("Matching", [Step(f"the records of '{match.name}'", match) for match in matches])
    matched = [match.result() for match in matches]
    pairs = zip(classes.values(), matched, strict=True)
    entries = [roster.enter(summary, each) for summary, each in pairs if not summary.skipped]
    roster.check_learnable(entries, settings)
    roster.check_given(entries, run.given, tally)
    if settings.parser:
        yield from _parse(matches, matched)

    learnt = [len(entry.learnt) for entry in entries]
    judged = roster.largest_cap([entry.matched.used for entry in entries], learnt, MOST_JUDGED)
    for entry in entries:
        entry.fits = list(fits_of(run, entry.matched, min(judged, entry.matched.used)))
    names = [entry.summary.class_ for entry in entries]
    numbers = {class_: number for number, class_ in enumerate(names)}
    labels = [numbers.get(each.class_, classifying.OTHER) for each in matched]
    vectorise = Vectorise(run, [each.sample for each in matched], labels)
    fits = [Step(fit.name, fit, len(fit.attributes), dispensable=True) for entry in entries for fit in entry.fits]
    lost = yield Stage("Fitting extractors", [Step("the classifier's features", vectorise, size=0), *fits])
    for entry in entries:
        entry.fits = [fit for fit in entry.fits if fit.name not in (lost or ())]
    roster.settle(entries, tally)

    everyone = range(len(entries))
    separates = [
        Separate(run.workspace, vectorise.piece, everyone[first : first + CLASSES_PER_STEP])
        for first in everyone[::CLASSES_PER_STEP]
    ]
    steps = [Step(f"the classifier, from '{names[each.classes[0]]}' on", each) for each in separates]
    judge = None
    if RECIPES[settings.recipe].floor:
        judge = yield from _judge(run, [entry for entry in entries if entry.fits], meanwhile=steps)
    else:
        yield Stage("Fitting the classifier", steps)
    classifier = classifying.assemble(names, vectorise.piece.read(), [each.piece.read() for each in separates])
    description = storage.Description(
        recipe=settings.recipe,
        settings=to_builtins(settings),
        lexicons=run.lexicons.name if run.lexicons else None,
        sole_class=matched[0].class_ if len(matched) == 1 else None,
        judged=judge is not None,
        uses_ancestors=classifier.vectoriser.knows(ANCESTORS),
        classes=list(classes.values()),
        parser=settings.parser,
        columns=options.columns(each.attribute for entry in entries for each in entry.learnt),
    )
    return Trained(description, parts_of(classifier, judge, entries, matched, settings))


def _parse(matches: list[Match], matched: list[Matched]) -> Plan[None]:
    steps = [
        Step(f"parsing the records of '{each.class_}' from no. {parse.places.start + 1}", parse, len(parse.places))
        for each in matched
        for parse in each.parsings
    ]
    yield Stage("Parsing", steps)
    yield Stage("Sampling", [Step(f"the sample of '{match.name}'", match.sample_parsed) for match in matches])


def _judge(run: Run, entries: list[Entry], meanwhile: list[Step]) -> Plan[Judge]:
    """The judge is fitted by one process, so the others are given something else to do."""
    proposes = [Propose(entry.fits) for entry in entries]
    pairs = list(zip(entries, proposes, strict=True))
    yield Stage(
        "Gathering proposals", [Step(f"the proposals of '{entry.summary.class_}'", each) for entry, each in pairs]
    )
    calibrate = Calibrate(run.workspace, [(entry.learnt, each.piece) for entry, each in pairs])
    yield Stage("Calibrating, and fitting the classifier", [Step("the judge", calibrate), *meanwhile])
    judged: Judged = calibrate.piece.read()
    qualities = np.column_stack([judged.precisions, judged.recalls, judged.judge.thresholds]).round(3).tolist()
    for attribute, quality in zip((each for entry in entries for each in entry.learnt), qualities, strict=True):
        attribute.precision, attribute.recall, attribute.threshold = quality
    return judged.judge
