"""Which records are held out, which fold the others fall in, and how to know a record again."""

from collections.abc import Iterable, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from luchs_corpus.arrays import Ints, Keys, distinct
from luchs_corpus.records import Record

FOLDS = 4
# A Wikipedia article begins the same however many of its sentences are read.
OPENING = 100


def group_of(record: Record, group_by: str | None) -> str | None:
    """The record's value in that attribute, or its title or id, whatever their case."""
    columns = {"id": [record.id], "title": [record.title]} | record.attributes
    values = next((columns[name] for name in columns if group_by and name.casefold() == group_by.casefold()), None)
    return " ".join(" ".join(values or ()).casefold().split()) or None


def dealt(records: Sequence[Record], group_by: str | None, seed: int) -> Ints:
    """Numbers the records' groups from zero, in an order that looks random. Copies of a text are a group too."""
    groups = [group_of(record, group_by) or f"\n{record.text}" for record in records]
    hashes = np.array([xxh3_64_intdigest(group.encode(), seed) for group in groups], np.uint64)
    return np.searchsorted(distinct(hashes), hashes)


def folds_of(records: Sequence[Record], group_by: str | None) -> Ints:
    return dealt(records, group_by, seed=1) % FOLDS


def without_holdout(records: Sequence[Record], share: float, group_by: str | None) -> list[Record]:
    groups = dealt(records, group_by, seed=2)
    sizes, held_out, wanted = np.bincount(groups), set(), share * len(records)
    for group, size in enumerate(sizes.tolist()):
        if size < 2 * wanted:  # it brings the holdout nearer to its share
            held_out.add(group)
            wanted -= size
    if share and not held_out and len(sizes) > 1:
        held_out.add(int(sizes.argmin()))
    return [record for record, group in zip(records, groups.tolist(), strict=True) if group not in held_out]


def fingerprints(record: Record, group_by: str | None) -> list[int]:
    """A record that shares any of these with a training record is no test of the model."""
    marks = [record.text, f"{record.id}\n{record.title}\n{record.text[:OPENING]}", group_of(record, group_by)]
    return [xxh3_64_intdigest(mark.encode(), seed) for seed, mark in enumerate(marks) if mark]


def fingerprints_of(records: Iterable[Record], group_by: str | None) -> Keys:
    return distinct(np.array([each for record in records for each in fingerprints(record, group_by)], np.uint64))
