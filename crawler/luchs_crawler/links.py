"""Where a page leads, and what it asks of robots."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import urlsplit

from msgspec import Struct
from scrapy.linkextractors import IGNORED_EXTENSIONS
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from luchs_corpus.web.parsing_cost import affordable_part
from luchs_crawler.robots import ROBOT_NAME
from luchs_crawler.urls import web_url

MOST_LINKS = 10_000
LONGEST_REDIRECTING_REFRESH = 5
"""Seconds. A page that stays for longer is meant to be read."""

_NOT_PAGES = tuple(f".{extension}" for extension in IGNORED_EXTENSIONS)
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_FOR_ANOTHER_ROBOT = re.compile(rf"\s*(?!{ROBOT_NAME}|max-|unavailable_after)[\w-]+\s*:", re.IGNORECASE)


class Signposts(Struct):
    links: list[str]
    redirect: str | None
    may_index: bool


def read_signposts(html: str, url: str, robots_headers: Iterable[str] = ()) -> Signposts:
    tree = LexborHTMLParser(affordable_part(html), options=LexborDocumentOptions.WO_EVENTS)

    def values(selector: str, attribute: str) -> list[str]:
        return [node.attributes.get(attribute) or "" for node in tree.css(selector)]

    wishes = values(f'meta[name="robots" i], meta[name="{ROBOT_NAME}" i]', "content")
    wishes += [header for header in robots_headers if not _FOR_ANOTHER_ROBOT.match(header)]
    words = set(re.split(r"[\s,;]+", " ".join(wishes).lower().replace(f"{ROBOT_NAME.lower()}:", " ")))

    base = next((web_url(href, url) for href in values("base[href]", "href")), None) or url
    references = values('a[href]:not([rel~="nofollow" i])', "href")
    redirect = None
    for noscript in tree.css("noscript"):  # a selector would climb from each refresh to the top of the page
        noscript.decompose(recursive=False)
    for content in values('meta[http-equiv="refresh" i]', "content")[:1]:
        if (refresh := _REFRESH.match(content)) and (target := web_url(refresh[2], base)) and target != url:
            references.append(target)
            redirect = target if int(refresh[1]) <= LONGEST_REDIRECTING_REFRESH else None
    links = [] if words & {"nofollow", "none"} else page_urls(islice(dict.fromkeys(references), MOST_LINKS), base)
    return Signposts(links, redirect, may_index=not words & {"noindex", "none"})


def page_urls(references: Iterable[str], base: str) -> list[str]:
    """Those that may be web pages, each once."""
    urls = dict.fromkeys(web_url(reference, base) for reference in references)
    return [url for url in urls if url and not urlsplit(url).path.lower().endswith(_NOT_PAGES)]
