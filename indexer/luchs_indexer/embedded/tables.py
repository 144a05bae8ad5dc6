"""Appending batches to the tables that all generations share."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from luchs_corpus.arrays import Ints
from luchs_indexer.embedded import files
from luchs_indexer.embedded.files import Extents
from luchs_indexer.embedded.numbering import Numbering
from luchs_indexer.embedded.schema import OFFSET, TABLE_FILES, TABLES, Arrays, Column, offsets_of


def create_tables(folder: Path) -> Extents:
    folder.mkdir(exist_ok=True)
    for name, dtype in TABLE_FILES.items():
        (folder / name).unlink(missing_ok=True)
        files.append(folder, name, np.zeros(1 if dtype == OFFSET else 0))
    return files.seal(folder, TABLE_FILES)


def extend_tables(folder: Path, extents: Extents, batches: Iterable[Arrays]) -> Ints:
    """Append, after `extents`, the rows that the tables lack. Returns the row of every sighting, new or not."""
    for name, extent in extents.items():
        os.truncate(folder / name, extent.size)
    tables = files.mapped(folder, extents)
    numberings = {table: Numbering(tables[f"{table}.hash"]) for table in TABLES}
    sightings: list[Ints] = [np.empty(0, np.uint32)]
    for batch in batches:
        rows: dict[str, Ints] = {}
        for table, columns in TABLES.items():
            rows[table], new = numberings[table].number(batch[f"{table}.hash"])
            for column in columns:
                _append(folder, column, batch, new, rows)
        sightings.append(rows["sighting"])
    return np.concatenate(sightings)


def _append(folder: Path, column: Column, batch: Arrays, new: Ints, rows: dict[str, Ints]) -> None:
    """Append one column of a batch's `new` rows. `rows` tells where the batch's other rows are in the index."""
    if column.ragged:
        values, offsets = batch.ragged(column.name).take(new)
        stored = (folder / column.name).stat().st_size // values.itemsize
        files.append(folder, offsets_of(column.name), stored + offsets[1:])
    else:
        values = batch[column.name][new]
    files.append(folder, column.name, rows[column.refers_to][values] if column.refers_to else values)
