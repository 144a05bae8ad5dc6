"""A trained model: classifying, extracting and inspecting."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from luchs.reading import DEFAULT_READING, Inputs, as_inputs
from luchs_corpus.errors import SettingError, require_known
from luchs_corpus.inputs import Input, Sources
from luchs_corpus.parallel import parallel_map
from luchs_corpus.progress import Progress, silent
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions, Shard
from luchs_corpus.streams import completed_shards
from luchs_corpus.tally import Tally
from luchs_extractor import inspection
from luchs_extractor.classifier import Classification
from luchs_extractor.facts import Fact
from luchs_extractor.inspection import AttributeReport
from luchs_extractor.model import LoadedModel
from luchs_extractor.reports import AttributeSummary, ClassSummary

Result = TypeVar("Result")
Work = Callable[[list[Record], Tally], Result]


class Model:
    def __init__(self, folder: str | Path) -> None:
        self.loaded = LoadedModel(Path(folder))
        """For Luchs's own use."""

    def extract(
        self,
        inputs: Inputs | None = None,
        *,
        text: str | None = None,
        assume_class: str | None = None,
        min_confidence: float | None = None,
        reading: ReadOptions = DEFAULT_READING,
        jobs: int | None = 1,
        tally: Tally | None = None,
    ) -> Iterator[Fact]:
        """The facts in files, in dicts or in one `text`, as they are found. A document with no class is classified."""
        return self._flat(self.extracting(assume_class, min_confidence), documents(inputs, text), reading, jobs, tally)

    def classify(
        self,
        inputs: Inputs | None = None,
        *,
        text: str | None = None,
        reading: ReadOptions = DEFAULT_READING,
        jobs: int | None = 1,
        tally: Tally | None = None,
    ) -> Iterator[Classification]:
        """Each document's class, or None if no class fits."""
        return self._flat(self.classifying, documents(inputs, text), reading, jobs, tally)

    def classes(self) -> list[ClassSummary]:
        """Every class in the training records, with what was learnt of it or why nothing was."""
        return self.loaded.description.classes

    def attributes(self, class_: str) -> list[AttributeSummary]:
        return inspection.attributes(self.loaded, class_)

    def inspect(self, class_: str, attribute: str) -> AttributeReport:
        """An attribute's matched sentences, lexicons and strongest features."""
        return inspection.report(self.loaded, class_, attribute)

    @property
    def uses_ancestors(self) -> bool:
        """If so, a dump has to be read whole before any of it is classified."""
        return self.loaded.description.uses_ancestors

    def reading(self, options: ReadOptions) -> ReadOptions:
        """With the columns that the model was trained on, for whatever `options` do not name."""
        return structs.replace(options, remembered=self.loaded.description.columns)

    def extracting(self, assume_class: str | None, min_confidence: float | None) -> Work[list[list[Fact]]]:
        require_known("class", filter(None, [assume_class]), self.loaded.classes, "the model's extractors")
        check_confidence(min_confidence)
        return partial(self.loaded.extract, assume_class=assume_class, min_confidence=min_confidence)

    def classifying(self, records: list[Record], tally: Tally) -> list[list[Classification]]:
        return [[each] for each in self.loaded.classify(records, tally)]

    def apply(
        self,
        work: Work[Result],
        inputs: Iterable[Input],
        reading: ReadOptions,
        jobs: int | None,
        tally: Tally,
        progress: Progress = silent,
    ) -> Iterator[Result]:
        """What `work` makes of each batch of the inputs, in order."""
        reading, sources = self.reading(structs.replace(reading, attributes=False)), Sources(inputs)
        shards = completed_shards(sources, reading, tally, jobs) if self.uses_ancestors else sources.shards(reading)
        return over_shards(work, shards, jobs, tally, progress)

    def _flat(
        self,
        work: Work[list[list[Result]]],
        inputs: Iterable[Input],
        reading: ReadOptions,
        jobs: int | None,
        tally: Tally | None,
    ) -> Iterator[Result]:
        return chain.from_iterable(chain.from_iterable(self.apply(work, inputs, reading, jobs, tally or Tally())))


def load(folder: str | Path) -> Model:
    """The model in a folder. Its classes load as they are needed."""
    return Model(folder)


def as_model(model: Model | str | Path) -> Model:
    return model if isinstance(model, Model) else Model(model)


def documents(inputs: Inputs | None, text: str | None) -> Iterable[Input]:
    if (inputs is None) == (text is None):
        raise SettingError("Give either inputs or one text (--text).")
    return [{"id": "text", "text": text}] if inputs is None else as_inputs(inputs)


def check_confidence(confidence: float | None) -> None:
    if confidence is not None and not 0 <= confidence <= 1:
        raise SettingError(f"A confidence cannot be {confidence}. Give a number from 0 to 1.")


def over_shards(
    work: Work[Result], shards: Iterable[Shard], jobs: int | None, tally: Tally, progress: Progress
) -> Iterator[Result]:
    advance = progress("Documents", None)
    for result, number, of_batch in parallel_map(partial(apply_to_shard, work), shards, jobs):
        tally.add(of_batch)
        advance(number)
        yield result


def apply_to_shard(work: Work[Result], shard: Shard) -> tuple[Result, int, Tally]:
    batch = shard.read()
    return work(batch.records, batch.tally), len(batch.records), batch.tally
