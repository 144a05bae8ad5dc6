"""The URLs in a sitemap or a sitemap index: XML or text, gzipped or not."""

import re
from itertools import islice
from xml.sax.saxutils import unescape

from luchs_corpus.web.unpacking import BROKEN, unpack_start
from luchs_crawler.limits import MEGABYTE

LARGEST_SITEMAP = 10 * MEGABYTE
MOST_ENTRIES = 50_000

# With no XML parser there are no entities to expand, and a file that is cut short still gives its beginning.
_LOCATION = re.compile(r"<loc>\s*+(?:<!\[CDATA\[)?([^<>]+?)(?:\]\]>\s*)?</loc>")
_LINE = re.compile(r"^(https?://\S+)", re.MULTILINE)


def read_sitemap(content: bytes) -> tuple[list[str], bool]:
    """Its entries, and whether they are sitemaps themselves."""
    text = _unpacked(content).decode("utf-8-sig", "replace")
    is_xml = text.lstrip().startswith("<")
    entries = [match[1].strip() for match in islice((_LOCATION if is_xml else _LINE).finditer(text), MOST_ENTRIES)]
    if is_xml:
        entries = [unescape(entry, {"&apos;": "'", "&quot;": '"'}) for entry in entries]
    return entries, "<sitemapindex" in text


def _unpacked(content: bytes) -> bytes:
    try:
        return unpack_start(content, "gzip", LARGEST_SITEMAP)
    except BROKEN:
        return b""
