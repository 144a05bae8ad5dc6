"""A page's headings and categories."""

import re

from luchs_corpus.wiki.cleaner import Cleaner
from luchs_corpus.wiki.site import CATEGORY, Site, page_name
from luchs_corpus.wiki.typography import unescape

HEADING = re.compile(r"\n=[^\n]*=[ \t]*(?=\n)")
_PREFIXED_LINK = re.compile(r"\[\[([^\[\]|:\n]++:[^\[\]|{}\n]++)[|\]]")


def heading_of(line: str) -> str | None:
    """The wikitext of the heading that a stripped line is, if it is one."""
    return line.strip("= \t") if line.startswith("=") and line.endswith("=") else None


def read_headings(wikitext: str, cleaner: Cleaner) -> list[str]:
    return [heading for line in HEADING.findall(wikitext) if (heading := cleaner.text(line.strip("\n= \t")))]


def read_categories(wikitext: str, site: Site) -> list[str]:
    targets = map(site.split, _PREFIXED_LINK.findall(wikitext))
    names = (page_name(unescape(name)) for namespace, name in targets if namespace == CATEGORY)
    return list(dict.fromkeys(filter(None, names)))
