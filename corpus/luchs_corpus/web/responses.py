"""A page as it was stored, and the way from its bytes to its HTML."""

import re

from msgspec import Struct
from w3lib.encoding import html_to_unicode

from luchs_corpus.problems import Unusable
from luchs_corpus.web.unpacking import BROKEN, UNPACKERS, unpack_start

MAX_PAGE_SIZE = 5 * 2**20
"""How much of a page is read: bytes when it is stored or unpacked, characters when it is harvested."""
OVERSIZE = "pages cut at the size limit"

_CLOSING_TAG = re.compile("</(?:body|html)", re.IGNORECASE)
_TAIL = 10_000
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
        body = self._unpacked()
        text = decode(body[:MAX_PAGE_SIZE], self.content_type)
        if "\0" in text[:_SNIFFED]:
            raise Unusable("a page that is not text")
        return Html(text, len(body) > MAX_PAGE_SIZE)

    def _unpacked(self) -> bytes:
        if self.content_encoding in ("", "identity"):
            return self.body
        if self.content_encoding not in UNPACKERS:
            raise Unusable("a page in an unsupported compression", self.content_encoding)
        try:
            return unpack_start(self.body, self.content_encoding, MAX_PAGE_SIZE + 1)
        except BROKEN:
            raise Unusable("a page with damaged compression") from None


def decode(body: bytes, content_type: str = "") -> str:
    """As a browser does it: by the byte order mark, the header, <meta> or a guess, in that order."""
    return html_to_unicode(content_type, body)[1]


def has_closing_tag(html: str) -> bool:
    """Where no length is known, only this tells that a page is whole."""
    return bool(_CLOSING_TAG.search(html[-_TAIL:]))
