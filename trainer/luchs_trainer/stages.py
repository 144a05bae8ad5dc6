"""The steps of training. Each is a small picklable job that reads earlier steps' pieces and writes its own."""

from collections.abc import Iterator

from msgspec import Struct, msgpack, structs
from xxhash import xxh3_128_hexdigest

from luchs_corpus.records import Record
from luchs_corpus.spool import Spool
from luchs_extractor.features import Documents
from luchs_indexer.lexicons import Lexicons
from luchs_trainer import classifying
from luchs_trainer.classifying import Boundaries, Sample, Vectors
from luchs_trainer.examples import Examples, find_examples
from luchs_trainer.fitting import Crf, Fitter
from luchs_trainer.settings import Settings
from luchs_trainer.workspace import Piece, Workspace

UNNAMED_CLASS = "record"
"""The one class of records that name none."""
# A step fits attributes until it has about this many records' worth: little is lost when a run is killed.
RECORDS_PER_FIT = 1500


class Run(Struct, frozen=True):
    workspace: Workspace
    spool: Spool
    settings: Settings
    lexicons: Lexicons | None


class Matched(Struct):
    """What the match step leaves: for a class that is not to be learnt, only the sample."""

    class_: str
    records: Piece[list[Record]]
    examples: Piece[list[Examples]]
    sample: Piece[Sample]


class Match(Struct):
    run: Run
    class_: str | None
    learn: bool
    """False for a class that only serves the classifier, as negatives."""
    classifier_records: int

    def __call__(self) -> Matched:
        workspace, settings, name = self.run.workspace, self.run.settings, self.class_ or UNNAMED_CLASS
        records = self.run.spool.sample(self.class_, settings.max_records if self.learn else self.classifier_records)
        digest = xxh3_128_hexdigest(msgpack.encode(records))
        matched = Matched(
            name,
            workspace.piece(list[Record], "records", digest),
            workspace.piece(list[Examples], "examples", name, digest, settings.attributes),
            workspace.piece(Sample, "sample", digest, self.classifier_records, settings.recipe),
        )
        matched.sample.make(lambda: classifying.sample_of(records[: self.classifier_records], settings.recipe))
        if self.learn:
            matched.records.make(lambda: records)
            matched.examples.make(lambda: find_examples(name, Documents(records), settings))
        return matched


class Fit(Struct):
    """Some attributes of one class."""

    run: Run
    matched: Matched
    attributes: list[str]

    @property
    def piece(self) -> Piece[list[Crf]]:
        settings = structs.replace(self.run.settings, classes=(), attributes=())
        lexicons = self.run.lexicons and self.run.lexicons.fingerprint
        causes = self.matched.class_, self.matched.records.path.name, self.attributes, settings, lexicons
        return self.run.workspace.piece(list[Crf], "crfs", *causes)

    def __call__(self) -> int:
        self.piece.make(self._fit)
        return len(self.attributes)

    def _fit(self) -> list[Crf]:
        fitter = Fitter(Documents(self.matched.records.read()), self.run.lexicons, self.run.settings)
        examples = self.matched.examples.read()
        return [fitter.fit(each) for each in examples if each.summary.attribute in self.attributes]


class Separate(Struct):
    """Some classes, each from all the others."""

    workspace: Workspace
    vectors: Piece[Vectors]
    classes: range

    @property
    def piece(self) -> Piece[Boundaries]:
        return self.workspace.piece(Boundaries, "boundaries", self.vectors.path.name, list(self.classes))

    def __call__(self) -> int:
        self.piece.make(lambda: classifying.fit_boundaries(self.vectors.read(), self.classes))
        return len(self.classes)


def fits_of(run: Run, matched: Matched) -> Iterator[Fit]:
    attributes: list[str] = []
    records = 0
    for examples in matched.examples.read():
        if not examples.summary.skipped:
            attributes.append(examples.summary.attribute)
            records += examples.summary.records_matched
        if records >= RECORDS_PER_FIT:
            yield Fit(run, matched, attributes)
            attributes, records = [], 0
    if attributes:
        yield Fit(run, matched, attributes)
