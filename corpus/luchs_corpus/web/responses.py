"""A page as it was stored, and the way from its bytes to its HTML."""

import zlib
from collections.abc import Callable

import brotli
from msgspec import Struct
from w3lib.encoding import html_to_unicode

from luchs_corpus.problems import Unusable

MAX_PAGE_SIZE = 5 * 2**20
"""How much of a page is read: bytes when it is stored or unpacked, characters when it is harvested."""
OVERSIZE = "pages cut at the size limit"

_GZIP_MAGIC = b"\x1f\x8b"
_SNIFFED = 1024


class Html(Struct, frozen=True, gc=False):
    text: str
    oversize: bool


class Response(Struct, frozen=True, gc=False):
    url: str
    """Of an HTML file, its name."""
    body: bytes
    """Up to one byte more than the limit, which shows that there was more."""
    content_type: str = ""
    content_encoding: str = ""
    truncated: bool = False
    """Whether the archive says that it holds only the start."""

    def html(self) -> Html:
        if not (unpack := _UNPACKERS.get(self.content_encoding)):
            raise Unusable("a page in an unsupported compression", self.content_encoding)
        try:
            body = unpack(self.body)
        except (zlib.error, brotli.error):
            raise Unusable("a page with damaged compression") from None
        text = decode(body[:MAX_PAGE_SIZE], self.content_type)
        if "\0" in text[:_SNIFFED]:
            raise Unusable("a page that is not text")
        return Html(text, len(body) > MAX_PAGE_SIZE)


def decode(body: bytes, content_type: str = "") -> str:
    """As a browser does it: by the byte order mark, the header, <meta> or a guess, in that order."""
    return html_to_unicode(content_type, body)[1]


def _inflate(body: bytes, window_bits: int) -> bytes:
    return zlib.decompressobj(window_bits).decompress(body, MAX_PAGE_SIZE + 1)


def _gunzip(body: bytes) -> bytes:
    """Some archivers unpack the body and keep the header."""
    return _inflate(body, 16 + zlib.MAX_WBITS) if body.startswith(_GZIP_MAGIC) else body


def _undeflate(body: bytes) -> bytes:
    """Servers send it with and without zlib's wrapper."""
    try:
        return _inflate(body, zlib.MAX_WBITS)
    except zlib.error:
        return _inflate(body, -zlib.MAX_WBITS)


_UNPACKERS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "identity": bytes,
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _undeflate,
    "br": lambda body: brotli.Decompressor().process(body, output_buffer_limit=MAX_PAGE_SIZE + 1),
}
