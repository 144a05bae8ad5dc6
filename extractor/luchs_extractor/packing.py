"""Typed structures that hold arrays, as bytes: a MessagePack header, then the arrays, which are read in place."""

import math
import mmap
from pathlib import Path
from typing import TypeVar

import numpy as np
from msgspec import msgpack

Packed = TypeVar("Packed")

ALIGNMENT = 8


def pack(value: object) -> bytes:
    """A multiple of ALIGNMENT bytes, so that arrays stay aligned when such blocks follow each other."""
    arrays = bytearray()

    def set_aside(array: object) -> msgpack.Ext:
        if not isinstance(array, np.ndarray):
            raise NotImplementedError(f"Cannot pack {type(array)}")
        reference = msgpack.encode((array.dtype.str, array.shape, len(arrays)))
        arrays.extend(array.tobytes() + _padding(array.nbytes))
        return msgpack.Ext(0, reference)

    header = msgpack.encode(value, enc_hook=set_aside)
    return b"".join([len(header).to_bytes(ALIGNMENT, "little"), header, _padding(len(header)), arrays])


def unpack(block: memoryview, kind: type[Packed]) -> Packed:
    end = ALIGNMENT + int.from_bytes(block[:ALIGNMENT], "little")
    arrays = block[end + len(_padding(end)) :]

    def find_array(code: int, reference: memoryview) -> object:
        dtype, shape, offset = msgpack.decode(reference)
        return np.frombuffer(arrays, dtype, math.prod(shape), offset).reshape(shape)

    return msgpack.decode(block[ALIGNMENT:end], type=kind, ext_hook=find_array)


def mapped(path: Path) -> memoryview:
    """A file's bytes, shared between processes. Copy-on-write, since Numba compiles again for read-only arrays."""
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))


def _padding(size: int) -> bytes:
    return bytes(-size % ALIGNMENT)
