"""The records that Luchs sees in its inputs."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from msgspec import Struct

from luchs_corpus.inputs import Input, Sources
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions
from luchs_corpus.streams import read_records
from luchs_corpus.tables.flat_records import frame_rows, is_frame
from luchs_corpus.tally import Tally

Inputs = Input | Iterable[Input]
"""Paths, dicts, records or DataFrames, or just one. A string is always a path."""

DEFAULT_READING = ReadOptions()


class ClassCount(Struct, rename={"class_": "class"}):
    class_: str | None
    records: int
    attributes: int


def as_inputs(inputs: Inputs) -> Iterable[Input]:
    if is_frame(inputs):
        return frame_rows(inputs)
    return [inputs] if isinstance(inputs, str | os.PathLike | Mapping | Record) else cast(Iterable[Input], inputs)


def read(
    inputs: Inputs, *, reading: ReadOptions = DEFAULT_READING, jobs: int | None = None, tally: Tally | None = None
) -> Iterator[Record]:
    """The records in dumps, tables, JSON Lines, text files and folders. `tally` learns what was skipped and why."""
    return read_records(Sources(as_inputs(inputs)), reading, tally or Tally(), jobs)


def count_classes(records: Iterable[Record]) -> list[ClassCount]:
    counts: Counter[str | None] = Counter()
    attributes: dict[str | None, set[str]] = defaultdict(set)
    for record in records:
        counts[record.class_] += 1
        attributes[record.class_].update(record.attributes)
    return [ClassCount(class_, count, len(attributes[class_])) for class_, count in counts.most_common()]
