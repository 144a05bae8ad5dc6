"""A dump's bytes, in blocks of bounded size, and the places where its bzip2 streams begin."""

import bz2
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from luchs_corpus.errors import InputError
from luchs_corpus.files import GZIP_MAGIC

BLOCK_BYTES = 1 << 18
READ_BYTES = 1 << 16
BZIP2_MAGIC = b"BZh"
STREAM_MAGIC_BYTES = 10
"""A stream opens with its own mark and its first block's: too many bytes to turn up by chance."""


def damaged(path: Path, how: str) -> InputError:
    return InputError(f"{path} is {how}. Download it again, and compare its checksum with the published one.")


def truncated(path: Path) -> InputError:
    return damaged(path, "truncated: it ends before the dump does")


def is_bzip2(path: Path) -> bool:
    return _opening(path).startswith(BZIP2_MAGIC)


def blocks(path: Path) -> Iterator[bytes]:
    """The whole file, decompressed as its first bytes say, whatever its name."""
    if is_bzip2(path):
        yield from stream_blocks(path, 0, path.stat().st_size)
        return
    with _explained(path), gzip.open(path) if _opening(path).startswith(GZIP_MAGIC) else path.open("rb") as file:
        yield from iter(partial(file.read, BLOCK_BYTES), b"")


def stream_blocks(path: Path, start: int, end: int) -> Iterator[bytes]:
    """The bzip2 streams between two offsets. `bz2.open` would take a damaged one for the end of the file."""
    with _explained(path), path.open("rb") as file:
        file.seek(start)
        stream = bz2.BZ2Decompressor()
        while True:
            data = stream.unused_data
            if not data and (stream.eof or stream.needs_input):
                data = file.read(min(BLOCK_BYTES, end - file.tell()))
                if not data:
                    break
            if stream.eof:
                stream = bz2.BZ2Decompressor()
            yield stream.decompress(data, BLOCK_BYTES)
        if not stream.eof:
            raise truncated(path)


def next_stream(path: Path, start: int, end: int) -> int:
    """Where the first bzip2 stream at or after `start` begins, or `end` if none does before it."""
    magic = _opening(path)
    with _explained(path), path.open("rb") as file:
        for offset in range(start, end, READ_BYTES):
            file.seek(offset)
            if (found := file.read(READ_BYTES + len(magic)).find(magic)) >= 0:
                return min(offset + found, end)
    return end


def last_stream(path: Path) -> int:
    """Where one of the file's last bzip2 streams begins."""
    size = path.stat().st_size
    distance = 1 << 8
    while (start := next_stream(path, max(size - distance, 0), size)) == size:
        distance *= 2
    return start


def _opening(path: Path) -> bytes:
    with _explained(path), path.open("rb") as file:
        return file.read(STREAM_MAGIC_BYTES)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise truncated(path) from None
    except (OSError, zlib.error) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"{path} cannot be read: {error.strerror}. Check its path and permissions.") from None
        raise damaged(path, "corrupt: it does not decompress") from None
