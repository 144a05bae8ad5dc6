"""A training run: read, match, fit, separate the classes, publish."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from operator import call
from pathlib import Path

from msgspec import structs, to_builtins

from luchs_corpus.errors import NothingToLearnError, require_known
from luchs_corpus.inputs import Input, Sources
from luchs_corpus.parallel import parallel_map
from luchs_corpus.progress import Progress, counted
from luchs_corpus.shards import ReadOptions
from luchs_corpus.spool import Spool
from luchs_corpus.tally import Tally
from luchs_extractor import storage
from luchs_extractor.classifier import Classifier
from luchs_extractor.document_features import ANCESTORS
from luchs_extractor.reports import AttributeSummary, ClassSummary
from luchs_indexer.embedded import EmbeddedIndex
from luchs_indexer.lexicons import Lexicons, StoreLexicons
from luchs_trainer import classifying
from luchs_trainer.publishing import parts_of
from luchs_trainer.settings import LEAST_MATCHES, Settings
from luchs_trainer.stages import UNNAMED_CLASS, Match, Matched, Run, Separate, fits_of
from luchs_trainer.workspace import Workspace, workspace_for

CLASSES_PER_STEP = 32
# Results are small, so the pool may run far ahead of a slow step.
AHEAD = 1000
LEARNT = "extractors learnt"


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
        sizes = self._class_sizes(run.spool)
        classes = {class_: self._summary(class_, size) for class_, size in sizes.items()}
        cap = classifying.documents_per_class(list(sizes.values()), self.settings.max_records)
        steps = [Match(run, class_, not summary.skipped, cap) for class_, summary in classes.items()]
        matched = list(counted(parallel_map(call, steps, self.jobs, AHEAD), self.progress("Matching", len(steps))))
        chosen = [
            (summary, each) for summary, each in zip(classes.values(), matched, strict=True) if not summary.skipped
        ]

        attributes = [self._count(summary, each) for summary, each in chosen]
        self._check_learnable([each for of_class in attributes for each in of_class], len(chosen))
        fits = [list(fits_of(run, each)) for _, each in chosen]
        self._run("Fitting extractors", [fit for of_class in fits for fit in of_class], self.tally.counts[LEARNT])

        classifier = self._classifier(run, matched, [each.class_ for _, each in chosen])
        description = storage.Description(
            recipe=self.settings.recipe,
            settings=to_builtins(self.settings),
            lexicons=run.lexicons.name if run.lexicons else None,
            sole_class=matched[0].class_ if len(matched) == 1 else None,
            uses_ancestors=classifier.vectoriser.knows(ANCESTORS),
            classes=list(classes.values()),
        )
        learnt = [
            (each.class_, of_class, steps) for (_, each), of_class, steps in zip(chosen, attributes, fits, strict=True)
        ]
        storage.publish(model, description, parts_of(classifier, learnt, self.settings.recipe))

    def _class_sizes(self, spool: Spool) -> dict[str | None, int]:
        sizes = spool.classes()
        if None in sizes and len(sizes) > 1:
            unnamed = sizes.pop(None)
            self.tally.skip("a record with no class", number=unnamed)
            if max(sizes.values()) < LEAST_MATCHES:
                raise NothingToLearnError(
                    f"Nothing to learn: {unnamed:,} records have no class, and no class of the other "
                    f"{sum(sizes.values()):,} has {LEAST_MATCHES} records. Give every record a class, or none."
                )
        require_known("class", self.settings.classes, [class_ or UNNAMED_CLASS for class_ in sizes], "the records")
        return sizes

    def _summary(self, class_: str | None, size: int) -> ClassSummary:
        summary = ClassSummary(class_=class_ or UNNAMED_CLASS, records=size)
        if self.settings.classes and summary.class_ not in self.settings.classes:
            summary.skipped = "not asked for"
        elif size < LEAST_MATCHES:
            summary.skipped = f"fewer than {LEAST_MATCHES} records"
        else:
            summary.records_used = min(size, self.settings.max_records)
        if summary.skipped:
            self.tally.skip(f"class: {summary.skipped}")
        elif size > summary.records_used:
            reason = f"a record past its class's first {summary.records_used:,} (--max-records)"
            self.tally.skip(reason, summary.class_, number=size - summary.records_used)
        return summary

    def _count(self, summary: ClassSummary, matched: Matched) -> list[AttributeSummary]:
        attributes = [examples.summary for examples in matched.examples.read()]
        for attribute in attributes:
            if attribute.skipped:
                summary.not_learnt += 1
                self.tally.skip(f"attribute: {attribute.skipped}")
            else:
                summary.learnt += 1
                summary.matches += attribute.matches
        summary.skipped = None if summary.learnt else "no attribute could be learnt"
        self.tally.count("classes learnt", bool(summary.learnt))
        self.tally.count(LEARNT, summary.learnt)
        return attributes

    def _check_learnable(self, attributes: list[AttributeSummary], classes: int) -> None:
        if not classes:
            raise NothingToLearnError(f"Nothing to learn: a class needs {LEAST_MATCHES} records, and none has as many.")
        if not attributes:
            raise NothingToLearnError(
                "Nothing to learn: the records have no attributes. "
                'Give a dump with infoboxes, JSON Lines with "attributes", or a table with columns beside the text.'
            )
        require_known("attribute", self.settings.attributes, [each.attribute for each in attributes], "the records")
        if all(each.skipped for each in attributes):
            asked = [each for each in attributes if each.attribute in (self.settings.attributes or [each.attribute])]
            best = max(asked, key=lambda each: each.matches)
            raise NothingToLearnError(
                f"Nothing to learn: the text rarely states the records' values. The best attribute, '{best.attribute}' "
                f"of '{best.class_}', has {best.matches} of its {best.values} values in the text ({best.skipped}). "
                "Give more records, or check that the text column is the right one."
            )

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
