"""A MediaWiki dump, cut into shards: the same ones every time."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from msgspec import Struct

from luchs_corpus.errors import InputError
from luchs_corpus.shards import Batch, ReadOptions, Shard
from luchs_corpus.wiki.batch import read_batch
from luchs_corpus.wiki.compression import (
    blocks,
    damaged,
    is_bzip2,
    last_stream,
    next_stream,
    stream_blocks,
    truncated,
)
from luchs_corpus.wiki.pages import PAGE_END, PAGE_START, page_runs
from luchs_corpus.wiki.site import Site, check_root, read_site

DUMP_END = b"</mediawiki>"
SHARD_BYTES = 1 << 19
COMPRESSED_SHARD_BYTES = 1 << 18
MAX_STREAM_BYTES = 16 << 20
"""Compressed. Wikimedia's streams hold 100 pages; a far longer one would make too big a batch."""
MAX_UNPACKED_BYTES = 512 << 20
"""Of one shard's streams. A hundred pages of Wikipedia's largest size come to 200 MiB of wikitext."""


class XmlShard(Struct, frozen=True):
    """Whole pages, decompressed already."""

    path: Path
    site: Site
    options: ReadOptions
    xml: bytes

    def __str__(self) -> str:
        title = self.xml.partition(b"<title>")[2].partition(b"</title>")[0]
        return f"{self.path}, from the page {title.decode(errors='replace')}"

    def read(self) -> Batch:
        return read_batch([self.xml], self.site, self.options, self.path.name)


class StreamShard(Struct, frozen=True):
    """Some streams of a multistream dump, which the worker decompresses."""

    path: Path
    site: Site
    options: ReadOptions
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.path}, from byte {self.start:,}"

    def read(self) -> Batch:
        return read_batch(self._runs(), self.site, self.options, self.path.name)

    def _runs(self) -> Iterator[bytes]:
        for run in page_runs(_shard_blocks(self.path, self.start, self.end)):
            if PAGE_START in run and not run.endswith(PAGE_END):
                raise damaged(self.path, f"corrupt: the stream before byte {self.end} ends within a page")
            yield run


def dump_shards(path: Path, options: ReadOptions) -> Iterator[Shard]:
    """The shards of an XML dump: plain, gzip, bzip2 or multistream bzip2. Damage raises `InputError`."""
    header = _multistream_header(path) if is_bzip2(path) else None
    if header:
        yield from _stream_shards(path, read_site(path, header), options)
    else:
        yield from _xml_shards(path, options)


def _multistream_header(path: Path) -> bytes | None:
    """The first stream, if it has no page and the second has whole ones. Parallel compressors cut anywhere."""
    size = path.stat().st_size
    second = next_stream(path, 1, min(size, COMPRESSED_SHARD_BYTES))
    third = next_stream(path, second + 1, min(size, MAX_STREAM_BYTES))
    if second == min(size, COMPRESSED_SHARD_BYTES) or third == MAX_STREAM_BYTES:
        return None
    header = next(page_runs(_shard_blocks(path, 0, second)))
    if PAGE_START in header or not _tail(path, second, third).endswith(PAGE_END):
        return None
    return header


def _shard_blocks(path: Path, start: int, end: int) -> Iterator[bytes]:
    size = 0
    for block in stream_blocks(path, start, end):
        if (size := size + len(block)) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB between bytes {start:,} and {end:,}. "
                "Give a pages-articles dump, or decompress this one first."
            )
        yield block


def _tail(path: Path, start: int, end: int) -> bytes:
    tail = b""
    for block in _shard_blocks(path, start, end):
        tail = (tail + block).rstrip()[-len(DUMP_END) :]
    return tail


def _stream_shards(path: Path, site: Site, options: ReadOptions) -> Iterator[Shard]:
    start, size = 0, path.stat().st_size
    if _tail(path, last_stream(path), size) != DUMP_END:  # known at once, not after hours of work
        raise truncated(path)
    while start < size:
        end = next_stream(path, start + COMPRESSED_SHARD_BYTES, size)
        yield StreamShard(path, site, options, start, end)
        start = end


def _xml_shards(path: Path, options: ReadOptions) -> Iterator[Shard]:
    content = filter(None, blocks(path))
    opening = b""
    while len(opening) < SHARD_BYTES and (block := next(content, b"")):
        opening += block
    check_root(path, opening)
    header, has_page, _ = opening.partition(PAGE_START)
    if not has_page:
        if len(opening) < SHARD_BYTES and not opening.rstrip().endswith((DUMP_END, b"/>")):
            raise truncated(path)
        raise InputError(f"{path} holds no pages. Give a pages-articles dump, or export some pages again.")
    site = read_site(path, header)
    xml = b""
    for run in page_runs(chain([opening], content)):
        if len(xml) >= SHARD_BYTES and PAGE_START in run:
            yield XmlShard(path, site, options, xml)
            xml = b""
        if PAGE_START in run or not run.endswith(PAGE_END):  # stray end tags must not pile up
            xml += run
    if not xml.rstrip().endswith(DUMP_END):
        raise truncated(path)
    yield XmlShard(path, site, options, xml)
