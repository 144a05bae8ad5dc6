"""A dump's XML, cut into pages.

Each page is parsed alone. So a bad one spoils no other, and none can see a DTD, whose entities would be expanded.
"""

import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from msgspec import Struct

from luchs_corpus.tally import Tally
from luchs_corpus.wiki.site import Site, page_name

PAGE_START, PAGE_END, REVISION_START = b"<page>", b"</page>", b"<revision>"
MAX_PAGE_BYTES = 8 << 20
"""Of XML, for one revision. Wikipedia allows 2 MiB of wikitext."""
MAX_TITLE = 1000
"""Wikipedia allows 255 bytes. A page may show its title any number of times."""

_CUT_MARK = b"\0cut\0"
_KEPT_BYTES = 1 << 12
_TITLE = re.compile(rb"<title>([^<]{1,300})")
_FIRST_LINK = re.compile(r"\[\[:?([^\[\]|]+)")


class Page(Struct, gc=False):
    id: str
    namespace: int
    title: str
    """Without the namespace."""
    redirect: str | None
    text: str


def page_runs(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same XML, cut after the last page of each block. The last run is what follows the last page."""
    pending = b""
    for block in blocks:
        pages, end, pending = (pending + block).rpartition(PAGE_END)
        if end:
            yield pages + end
        if len(pending) > MAX_PAGE_BYTES:
            pending = _with_last_revision(pending)
        if len(pending) > MAX_PAGE_BYTES:
            pending = pending[:_KEPT_BYTES] + _CUT_MARK + pending[-_KEPT_BYTES:]
    yield pending


def read_pages(run: bytes, site: Site, tally: Tally, source: str) -> Iterator[Page]:
    for piece in run.split(PAGE_START)[1:]:
        xml = _with_last_revision(piece)
        if len(xml) > MAX_PAGE_BYTES or _CUT_MARK in xml:
            tally.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB", _place(source, xml))
            continue
        try:
            page = _parse(PAGE_START + xml.rpartition(PAGE_END)[0] + PAGE_END, site)
        except (ElementTree.ParseError, ValueError):
            tally.skip("pages with malformed XML", _place(source, xml))
        else:
            tally.count("pages read")
            yield page


def _with_last_revision(xml: bytes) -> bytes:
    first, last = xml.find(REVISION_START), xml.rfind(REVISION_START)
    return xml if first == last else xml[:first] + xml[last:]


def _parse(xml: bytes, site: Site) -> Page:
    element = ElementTree.fromstring(xml)
    id_, title = element.findtext("id", "").strip(), element.findtext("title", "").strip()
    if not 0 < len(title) <= MAX_TITLE:
        raise ValueError("no sound title")
    namespace, name = site.split(title)
    namespace = int(element.findtext("ns", namespace))
    text = element.findtext("revision/text", "")
    redirect = None
    if (mark := element.find("redirect")) is not None:
        link = _FIRST_LINK.search(text)  # older dumps give the target only there
        redirect = page_name(mark.get("title") or (link[1] if link else ""))
    return Page(id_ or title, namespace, name if namespace else title, redirect, text)


def _place(source: str, xml: bytes) -> str:
    title = _TITLE.search(xml)
    return f"{source}: {title[1].decode(errors='replace') if title else 'a page with no title'}"
