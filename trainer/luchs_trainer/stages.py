"""The steps of training. Each reads earlier steps' pieces and writes its own."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct, msgpack, structs
from xxhash import xxh3_128_hexdigest

from luchs_corpus.records import Record
from luchs_corpus.spool import Spool
from luchs_extractor.documents import Documents
from luchs_extractor.reports import AttributeSummary
from luchs_indexer.lexicons import Lexicons
from luchs_trainer import classifying
from luchs_trainer.classifying import Boundaries, Sample, Vectors
from luchs_trainer.examples import Examples, find_examples
from luchs_trainer.fitting import Fitted, Fitter
from luchs_trainer.folds import fingerprints_of, folds_of, group_of, without_holdout
from luchs_trainer.judging import Judged, fit_judge
from luchs_trainer.parsing import ParseRecords, parsings_of, roles_from
from luchs_trainer.proposals import Proposals, proposals_of
from luchs_trainer.settings import GivenLexicons, Settings
from luchs_trainer.workspace import Piece, Workspace

UNNAMED_CLASS = "record"
"""The one class of records that name none."""
# A step fits attributes until it has about this many records' worth: little is lost when a run is killed.
RECORDS_PER_FIT = 600


class Run(Struct, frozen=True):
    workspace: Workspace
    spool: Spool
    settings: Settings
    lexicons: Lexicons | None
    given: GivenLexicons


class Matched(Struct):
    """What the match step leaves. A class that is not to be learnt has no examples."""

    class_: str
    used: int
    held_out: int
    grouped: int
    """How many records have a value to be grouped by."""
    records: Piece[list[Record]]
    examples: Piece[list[Examples]]
    sample: Piece[Sample]
    fingerprints: Piece[np.ndarray]
    parsings: list[ParseRecords]
    """Empty without a parser."""


class _Chosen(Struct):
    """Which records a class learns from."""

    digest: str
    used: int
    held_out: int
    grouped: int


class Match(Struct):
    run: Run
    class_: str | None
    learn: bool
    """False for a class that only serves the classifier, as negatives."""
    classifier_records: int

    @property
    def name(self) -> str:
        return self.class_ or UNNAMED_CLASS

    def __call__(self) -> None:
        self._piece.make(self._match)

    def result(self) -> Matched:
        return self._matched(self._piece.read())

    def sample_parsed(self) -> None:
        """With a parser, the classifier's sample has to wait for the parse stage."""
        matched = self.result()
        matched.sample.make(lambda: self._sample(matched.records.read(), matched))

    @property
    def _piece(self) -> Piece[_Chosen]:
        causes = self.run.spool.path.name, self.class_, self.learn, self.classifier_records, self.run.settings
        return self.run.workspace.piece(_Chosen, "chosen", *causes)

    def _match(self) -> _Chosen:
        settings, group_by = self.run.settings, self.run.settings.group_by
        sampled = self.run.spool.sample(self.class_, settings.max_records if self.learn else self.classifier_records)
        records = without_holdout(sampled, settings.holdout, group_by)
        grouped = sum(group_of(record, group_by) is not None for record in sampled)
        chosen = _Chosen(
            xxh3_128_hexdigest(msgpack.encode(records)), len(records), len(sampled) - len(records), grouped
        )
        matched = self._matched(chosen)
        if not settings.parser:
            matched.sample.make(lambda: self._sample(records, matched))
        matched.fingerprints.make(lambda: fingerprints_of(records, group_by))
        if self.learn or settings.parser:
            matched.records.make(lambda: records)
        if self.learn:
            matched.examples.make(lambda: find_examples(self.name, Documents(records), settings))
        return chosen

    def _sample(self, records: list[Record], matched: Matched) -> Sample:
        settings, roles, most = self.run.settings, roles_from(matched.parsings), self.classifier_records
        return classifying.sample_of(records[:most], settings.recipe, settings.group_by, roles and roles[:most])

    def _matched(self, chosen: _Chosen) -> Matched:
        piece, settings, digest = self.run.workspace.piece, self.run.settings, chosen.digest
        records, parser = piece(list[Record], "records", digest), settings.parser
        return Matched(
            self.name,
            chosen.used,
            chosen.held_out,
            chosen.grouped,
            records,
            piece(list[Examples], "examples", self.name, digest, settings),
            piece(Sample, "sample", digest, self.classifier_records, settings.recipe, settings.group_by, parser),
            piece(np.ndarray, "fingerprints", digest, settings.group_by),
            parsings_of(self.run.workspace, records, chosen.used, parser, not self.learn) if parser else [],
        )


class Fit(Struct):
    """Some attributes of one class."""

    run: Run
    matched: Matched
    attributes: list[str]
    judged: int
    """How many of the class's records the judge will learn from."""

    @property
    def name(self) -> str:
        return f"the extractors of '{self.matched.class_}' for {', '.join(self.attributes)}"

    @property
    def piece(self) -> Piece[list[Fitted]]:
        settings = structs.replace(self.run.settings, classes=(), attributes=())
        lexicons = self.run.lexicons and self.run.lexicons.fingerprint
        causes = self.matched.class_, self.matched.records.path.name, self.attributes, self.judged, settings, lexicons
        given = [self.run.given.get(attribute) for attribute in self.attributes]
        return self.run.workspace.piece(list[Fitted], "crfs", *causes, given)

    def __call__(self) -> None:
        self.piece.make(self._fit)

    def _fit(self) -> list[Fitted]:
        documents = Documents(self.matched.records.read(), roles_from(self.matched.parsings))
        fitter = Fitter(documents, self.run.lexicons, self.run.settings)
        examples = [each for each in self.matched.examples.read() if each.summary.attribute in self.attributes]
        return [fitter.fit(each, self.judged, self.run.given.get(each.summary.attribute, ())) for each in examples]


class Propose(Struct):
    """All the attributes of one class."""

    fits: list[Fit]

    @property
    def piece(self) -> Piece[Proposals]:
        return self.fits[0].run.workspace.piece(Proposals, "proposals", [fit.piece.path.name for fit in self.fits])

    def __call__(self) -> None:
        self.piece.make(self._propose)

    def _propose(self) -> Proposals:
        first = self.fits[0]
        records = first.matched.records.read()
        fitted = [each for fit in self.fits for each in fit.piece.read()]
        return proposals_of(Documents(records[: first.judged]), folds_of(records, first.run.settings.group_by), fitted)


class Calibrate(Struct):
    """The judge, from the proposals of all classes."""

    workspace: Workspace
    classes: list[tuple[list[AttributeSummary], Piece[Proposals]]]

    @property
    def piece(self) -> Piece[Judged]:
        return self.workspace.piece(Judged, "judge", [proposals.path.name for _, proposals in self.classes])

    def __call__(self) -> None:
        self.piece.make(lambda: fit_judge([(attributes, proposals.read()) for attributes, proposals in self.classes]))


class Vectorise(Struct):
    """The classifier's records, of all classes."""

    run: Run
    samples: list[Piece[Sample]]
    labels: list[int]

    @property
    def piece(self) -> Piece[Vectors]:
        return self.run.workspace.piece(Vectors, "vectors", [each.path.name for each in self.samples], self.labels)

    def __call__(self) -> None:
        recipe = self.run.settings.recipe
        self.piece.make(lambda: classifying.vectorise([each.read() for each in self.samples], self.labels, recipe))


class Separate(Struct):
    """Some classes, each from all the others."""

    workspace: Workspace
    vectors: Piece[Vectors]
    classes: range

    @property
    def piece(self) -> Piece[Boundaries]:
        return self.workspace.piece(Boundaries, "boundaries", self.vectors.path.name, list(self.classes))

    def __call__(self) -> None:
        self.piece.make(lambda: classifying.fit_boundaries(self.vectors.read(), self.classes))


def fits_of(run: Run, matched: Matched, judged: int) -> Iterator[Fit]:
    attributes: list[str] = []
    records = 0
    for examples in matched.examples.read():
        if not examples.summary.skipped:
            attributes.append(examples.summary.attribute)
            records += examples.summary.records_matched
        if records >= RECORDS_PER_FIT:
            yield Fit(run, matched, attributes, judged)
            attributes, records = [], 0
    if attributes:
        yield Fit(run, matched, attributes, judged)
