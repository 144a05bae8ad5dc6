"""Undoing a Content-Encoding, up to a size. Scrapy would pass off the start of a broken stream as the whole page."""

import zlib
from collections.abc import Callable
from gzip import BadGzipFile, GzipFile
from io import BytesIO

import brotli

from luchs_corpus.files import GZIP_MAGIC

ACCEPTED = "gzip, deflate, br"
BROKEN = (EOFError, BadGzipFile, zlib.error, brotli.error)
"""What an unpacker raises."""


class _CutShort(EOFError):
    def __init__(self, start: bytes) -> None:
        self.start = start


def unpack_start(body: bytes, encoding: str, most: int) -> bytes:
    """What there is of a body that may be cut short, or unpacked already: some archivers keep gzip's header."""
    if encoding.endswith("gzip") and not body.startswith(GZIP_MAGIC):
        return body
    try:
        return UNPACKERS[encoding](body, most)
    except _CutShort as cut:
        return cut.start


def _inflate(body: bytes, most: int, window_bits: int) -> tuple[bytes, bytes]:
    """The stream's content, and what follows the stream."""
    stream = zlib.decompressobj(window_bits)
    content = stream.decompress(body, most)
    if len(content) < most and not stream.eof:
        raise _CutShort(content)
    return content, stream.unused_data


def _gunzip(body: bytes, most: int) -> bytes:
    """Another member may follow the first, but so may a script's stray output, which GzipFile refuses."""
    content, rest = _inflate(body, most, 16 + zlib.MAX_WBITS)
    return GzipFile(fileobj=BytesIO(body)).read(most) if rest.startswith(GZIP_MAGIC) else content


def _undeflate(body: bytes, most: int) -> bytes:
    """Servers send it with and without zlib's wrapper."""
    try:
        return _inflate(body, most, zlib.MAX_WBITS)[0]
    except zlib.error:
        return _inflate(body, most, -zlib.MAX_WBITS)[0]


def _unbrotli(body: bytes, most: int) -> bytes:
    stream = brotli.Decompressor()
    content: bytes = stream.process(body, output_buffer_limit=most)
    while len(content) < most and not stream.is_finished():
        if not (more := stream.process(b"", output_buffer_limit=most)):
            raise _CutShort(content)
        content += more
    return content


UNPACKERS: dict[str, Callable[[bytes, int], bytes]] = {
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _undeflate,
    "br": _unbrotli,
}
"""Each gives the whole content, or stops once it has the given number of bytes."""
