"""Writing, checking and mapping the files that hold arrays."""

import mmap
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64

from luchs_corpus.errors import StoreError
from luchs_indexer.embedded.schema import DTYPES, Arrays

_READ_BYTES = 1 << 20


class Extent(Struct):
    """The part of a file that counts. What follows it belongs to a later generation, or to a load that died."""

    size: int
    checksum: str


Extents = dict[str, Extent]


def damaged(path: Path, cause: str) -> StoreError:
    return StoreError(
        f"The index is damaged: {path} {cause}. Restore it from a copy, or add the lists again to an empty folder. "
        "If only the newest generation is hurt, `luchs lists rollback` returns to the one before."
    )


def append(folder: Path, name: str, values: NDArray[Any]) -> None:
    with (folder / name).open("ab") as file:
        file.write(np.ascontiguousarray(values, DTYPES[name]).data)


def seal(folder: Path, names: Iterable[str]) -> Extents:
    """Make the files durable, and describe them as they now are."""
    extents = {}
    for name in names:
        sync(folder / name)
        size = (folder / name).stat().st_size
        extents[name] = Extent(size, _checksum(folder / name, size))
    sync(folder)
    return extents


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def verify(folder: Path, extents: Extents) -> None:
    for name, extent in extents.items():
        _check_size(folder / name, extent.size)
        if _checksum(folder / name, extent.size) != extent.checksum:
            raise damaged(folder / name, "does not match its checksum")


def mapped(folder: Path, extents: Extents) -> Arrays:
    return Arrays({name: _map(folder / name, extent.size) for name, extent in extents.items()})


def _map(path: Path, size: int) -> NDArray[Any]:
    _check_size(path, size)
    if not size:
        return np.empty(0, DTYPES[path.name])
    with path.open("rb") as file:
        # Not `np.memmap`, whose subclass slows every operation on a few values.
        return np.frombuffer(mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ), DTYPES[path.name])


def _check_size(path: Path, size: int) -> None:
    if not path.is_file():
        raise damaged(path, "is missing")
    if (found := path.stat().st_size) < size:
        raise damaged(path, f"is cut short, to {found:,} bytes of {size:,}")


def _checksum(path: Path, size: int) -> str:
    digest = xxh3_64()
    with path.open("rb") as file:
        for start in range(0, size, _READ_BYTES):
            digest.update(file.read(min(_READ_BYTES, size - start)))
    return digest.hexdigest()
