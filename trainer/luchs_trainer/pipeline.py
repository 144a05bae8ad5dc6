"""A training run: read, match, fit, calibrate, separate the classes, publish."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from operator import call
from pathlib import Path

import numpy as np
from msgspec import structs, to_builtins

from luchs_corpus.inputs import Input, Sources
from luchs_corpus.parallel import parallel_map
from luchs_corpus.progress import Progress, counted
from luchs_corpus.shards import ReadOptions
from luchs_corpus.spool import Spool
from luchs_corpus.tally import Tally
from luchs_extractor import storage
from luchs_extractor.classifier import Classifier
from luchs_extractor.document_features import ANCESTORS
from luchs_extractor.judge import Judge
from luchs_indexer.embedded import EmbeddedIndex
from luchs_indexer.lexicons import Lexicons, StoreLexicons
from luchs_trainer import classifying, roster
from luchs_trainer.judging import Judged, fit_judge
from luchs_trainer.publishing import parts_of
from luchs_trainer.roster import Entry
from luchs_trainer.settings import RECIPES, Settings
from luchs_trainer.stages import Match, Matched, Propose, Run, Separate, fits_of
from luchs_trainer.workspace import Workspace, workspace_for

CLASSES_PER_STEP = 32
# Results are small, so the pool may run far ahead of a slow step.
AHEAD = 1000
# The classifier and the judge are each fitted in one process's memory: records, and records times attributes.
MOST_CLASSIFIED = 50_000
MOST_JUDGED = 300_000


class Training:
    def __init__(self, settings: Settings, jobs: int | None, tally: Tally, progress: Progress) -> None:
        self.settings, self.jobs, self.tally, self.progress = settings, jobs, tally, progress

    def train(self, inputs: Iterable[Input], options: ReadOptions, lexicons: Lexicons | None, model: Path) -> None:
        storage.check_destination(model)
        sources = Sources(inputs)
        wants_lists = self.settings.lexicons and lexicons is None
        options = structs.replace(options, lists=wants_lists and sources.has_dump)
        with workspace_for(model) as workspace:
            # What cannot be read twice gets a name of its own. Later steps still resume: they go by content.
            spool = Spool(workspace.path("spool", sources.fingerprint() or secrets.token_hex(), options))
            spool.fill(sources.shards(options), self.jobs, self.progress("Reading", None))
            self.tally.add(spool.tally())
            if wants_lists:
                lexicons = self._own_lexicons(workspace, spool) if sources.has_dump else None
            self._note_lexicons(lexicons)
            self._learn(Run(workspace, spool, self.settings, lexicons), model)

    def _own_lexicons(self, workspace: Workspace, spool: Spool) -> Lexicons | None:
        index = EmbeddedIndex(workspace.path("index", spool.path.name))
        index.add(counted(spool.lists(), self.progress("Indexing lists", None)))
        snapshot = index.snapshot()
        return StoreLexicons(snapshot, f"the dump's own {snapshot.stats().lists:,} lists")

    def _note_lexicons(self, lexicons: Lexicons | None) -> None:
        if lexicons:
            self.tally.note(f"Lexicons come from {lexicons.name}.")
        elif self.settings.lexicons:
            self.tally.note("There is no index, so training went without lexicons. `luchs lists add` makes one.")

    def _learn(self, run: Run, model: Path) -> None:
        settings = self.settings
        classes = roster.list_classes(run.spool.classes(), settings, self.tally)
        sizes = [min(summary.records, settings.max_records) for summary in classes.values()]
        cap = roster.largest_cap(sizes, [1] * len(sizes), MOST_CLASSIFIED)
        steps = [Match(run, class_, not summary.skipped, cap) for class_, summary in classes.items()]
        matched = list(counted(parallel_map(call, steps, self.jobs, AHEAD), self.progress("Matching", len(steps))))
        pairs = zip(classes.values(), matched, strict=True)
        entries = [roster.enter(summary, each, self.tally) for summary, each in pairs if not summary.skipped]
        roster.check_learnable(entries, settings)

        learnt = [entry.summary.learnt for entry in entries]
        judged = roster.largest_cap([entry.matched.used for entry in entries], learnt, MOST_JUDGED)
        for entry in entries:
            entry.fits = list(fits_of(run, entry.matched, min(judged, entry.matched.used)))
        self._run("Fitting extractors", [fit for entry in entries for fit in entry.fits], sum(learnt))

        judge = self._judge(run, [entry for entry in entries if entry.fits]) if RECIPES[settings.recipe].floor else None
        classifier = self._classifier(run, matched, [entry.summary.class_ for entry in entries])
        description = storage.Description(
            recipe=settings.recipe,
            settings=to_builtins(settings),
            lexicons=run.lexicons.name if run.lexicons else None,
            sole_class=matched[0].class_ if len(matched) == 1 else None,
            judged=judge is not None,
            uses_ancestors=classifier.vectoriser.knows(ANCESTORS),
            classes=list(classes.values()),
        )
        storage.publish(model, description, parts_of(classifier, judge, entries, matched, settings.recipe))

    def _judge(self, run: Run, entries: list[Entry]) -> Judge:
        steps = [Propose(entry.fits) for entry in entries]
        self._run("Gathering proposals", steps, len(steps))
        piece = run.workspace.piece(Judged, "judge", [step.piece.path.name for step in steps])
        classes = [(entry.learnt, step.piece) for entry, step in zip(entries, steps, strict=True)]
        advance = self.progress("Calibrating", 1)
        piece.make(lambda: fit_judge([(attributes, proposals.read()) for attributes, proposals in classes]))
        advance(1)
        judged = piece.read()
        qualities = np.column_stack([judged.precisions, judged.recalls, judged.judge.thresholds]).round(3).tolist()
        for attribute, quality in zip((each for entry in entries for each in entry.learnt), qualities, strict=True):
            attribute.precision, attribute.recall, attribute.threshold = quality
        return judged.judge

    def _classifier(self, run: Run, matched: list[Matched], classes: list[str]) -> Classifier:
        numbers = {class_: number for number, class_ in enumerate(classes)}
        labels = [numbers.get(each.class_, classifying.OTHER) for each in matched]
        vectors = run.workspace.piece(
            classifying.Vectors, "vectors", [each.sample.path.name for each in matched], labels
        )
        vectors.make(
            lambda: classifying.vectorise([each.sample.read() for each in matched], labels, run.settings.recipe)
        )
        everyone = range(len(classes))
        steps = [
            Separate(run.workspace, vectors, everyone[first : first + CLASSES_PER_STEP])
            for first in everyone[::CLASSES_PER_STEP]
        ]
        self._run("Fitting the classifier", steps, len(classes))
        return classifying.assemble(classes, vectors.read(), [step.piece.read() for step in steps])

    def _run(self, stage: str, steps: Sequence[Callable[[], int]], total: int) -> None:
        advance = self.progress(stage, total)
        for done in parallel_map(call, steps, self.jobs, AHEAD):
            advance(done)
