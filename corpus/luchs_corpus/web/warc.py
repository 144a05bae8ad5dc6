"""The HTML pages in a WARC archive, one at a time."""

from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader, DecompressingBufferedReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader

from luchs_corpus.errors import InputError
from luchs_corpus.files import File, cut_short
from luchs_corpus.problems import Unusable
from luchs_corpus.tally import Tally
from luchs_corpus.web.responses import MAX_PAGE_SIZE, Response

MAX_HEAD_SIZE = 2**20
"""Of a record's WARC headers, with the blank lines before them."""

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_BLOCK_SIZE = 2**16
_MAX_STORED_SIZE = 2 * MAX_PAGE_SIZE
"""Leaves room for the HTTP headers and the chunks' lengths."""


class _LoudStream:
    """warcio takes the EOFError of a cut gzip stream for the archive's proper end."""

    def __init__(self, stream: BinaryIO, file: File) -> None:
        self._stream, self._file = stream, file

    def read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except EOFError:
            raise cut_short(self._file) from None


class _BoundedReader(DecompressingBufferedReader):  # type: ignore[misc]
    """warcio would hold headers of any size. Only they are read by the line."""

    head_size = 0

    def readline(self, length: None = None) -> bytes:
        line = b""
        while not line.endswith(b"\n") and (part := super().readline(_BLOCK_SIZE)):
            line += part
            self.head_size += len(part)
            if self.head_size > MAX_HEAD_SIZE:
                raise ArchiveLoadFailed("endless headers")
        return line


def warc_responses(file: File, tally: Tally) -> Iterator[Response]:
    """Requests, metadata and the like are passed over; a response that is not a page is counted."""
    with file.open() as stream:
        for record in _records(stream, file, tally):
            url = record.rec_headers.get_header("WARC-Target-URI", "")
            try:
                if record.rec_type == "response" or (record.rec_type == "resource" and _is_html(record.content_type)):
                    yield _response(record, url)
            except Unusable as problem:
                tally.skip(problem.reason, url)


def _records(stream: BinaryIO, file: File, tally: Tally) -> Iterator[ArcWarcRecord]:
    """warcio ends quietly wherever a file does, so each record is checked against its declared length."""
    records = WARCIterator(_LoudStream(stream, file), no_record_parse=True)
    records.reader = reader = _BoundedReader(records.fh, block_size=_BLOCK_SIZE)
    records.INC_RECORD = ""  # or it would print whatever stands between two records
    whole = 0
    try:
        for record in records:
            reader.head_size = 0
            if not record.rec_headers.get_header("Content-Length", "").isdecimal():
                raise ArchiveLoadFailed("no length")
            yield record
            while record.raw_stream.read(_BLOCK_SIZE):
                pass
            if record.raw_stream.tell() < record.length:
                raise cut_short(file)
            whole += 1
    except ArchiveLoadFailed:
        problem = f"is damaged after record {whole:,}" if whole else "is not a WARC archive"
        raise InputError(f"{file} {problem}. Download or copy it again, or rename it.") from None
    if not whole:
        raise InputError(f"There is no page in {file}: it is empty. Download or copy it again.")
    if records.err_count:
        tally.note(f"{file}: some records are longer than they declare, and were read up to their declared length.")


def _response(record: ArcWarcRecord, url: str) -> Response:
    truncated = record.rec_headers.get_header("WARC-Truncated") is not None
    if record.rec_type == "resource":
        return Response(url, record.raw_stream.read(MAX_PAGE_SIZE + 1), record.content_type, truncated=truncated)
    content = BytesIO(record.raw_stream.read(_MAX_STORED_SIZE))  # warcio would hold a header or a chunk of any size
    truncated |= record.length > _MAX_STORED_SIZE
    http = ArcWarcRecordLoader(verify_http=False).load_http_headers(record.rec_type, url, content, record.length)
    if not http or http.get_statuscode() != "200":
        raise Unusable("a response with a status other than 200")
    content_type = http.get_header("Content-Type") or record.rec_headers.get_header("WARC-Identified-Payload-Type")
    if not _is_html(content_type):
        raise Unusable("a response that is not HTML")
    if http.get_header("Transfer-Encoding", "").lower() == "chunked":
        content = ChunkedDataReader(content)
    encoding = http.get_header("Content-Encoding", "").lower()
    return Response(url, content.read(MAX_PAGE_SIZE + 1), content_type, encoding, truncated)


def _is_html(content_type: str | None) -> bool:
    return (content_type or "").lower().startswith(_HTML_TYPES)
