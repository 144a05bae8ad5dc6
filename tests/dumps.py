"""Writes small MediaWiki dumps for tests."""

import bz2
import gzip
from xml.sax.saxutils import escape, quoteattr

NAMESPACES = {6: "File", 10: "Template", 14: "Category"}
FOOTER = "</mediawiki>\n"


def header(namespaces=NAMESPACES, database="enwiki", base=None):
    names = "".join(f'<namespace key="{key}">{name}</namespace>' for key, name in namespaces.items())
    main_page = f"<base>{base}</base>" if base else ""
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        f"<siteinfo><dbname>{database}</dbname>{main_page}<namespaces>{names}</namespaces></siteinfo>\n"
    )


def page(title, *revisions, ns=0, redirect=None):
    """A page's XML, with one revision for each text. `write_dump` gives it its id."""
    mark = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    texts = "".join(f"<revision><id>9</id><text>{escape(text)}</text></revision>" for text in revisions or [""])
    return f"<page><title>{escape(title)}</title><ns>{ns}</ns><id></id>{mark}{texts}</page>\n"


def write_dump(path, pages, pages_per_stream=100, **site):
    """Numbers the pages from 1. The name chooses the format: .xml, .gz, .bz2, or .bz2 with "multistream" in it."""
    pages = [xml.replace("<id></id>", f"<id>{number}</id>", 1) for number, xml in enumerate(pages, 1)]
    groups = ["".join(pages[start : start + pages_per_stream]) for start in range(0, len(pages), pages_per_stream)]
    parts = [part.encode() for part in (header(**site), *groups, FOOTER)]
    if "multistream" in path.name:
        path.write_bytes(b"".join(map(bz2.compress, parts)))
    else:
        compress = {".bz2": bz2.compress, ".gz": gzip.compress}.get(path.suffix, bytes)
        path.write_bytes(compress(b"".join(parts)))
    return path
