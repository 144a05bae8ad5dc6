"""Crawling sites for their lists."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from luchs.indexes import Index, as_index
from luchs.settings import home
from luchs_corpus.errors import InputError, NoIndexError
from luchs_corpus.progress import Progress, counted, silent
from luchs_corpus.tally import Tally
from luchs_crawler.journal import journal_of
from luchs_crawler.limits import DEFAULTS, Limits
from luchs_crawler.plan import make_plan
from luchs_crawler.process import complete_crawl, sum_up
from luchs_crawler.settling import SettledVisits
from luchs_crawler.visits import HostOutcome
from luchs_indexer.embedded.folder import Folder
from luchs_indexer.locations import open_store


def crawl(
    urls: str | Iterable[str],
    *,
    index: Index | str | Path | None = None,
    depth: int = DEFAULTS.depth,
    max_pages: int = DEFAULTS.max_pages,
    delay: float = DEFAULTS.delay,
    max_seconds: float = DEFAULTS.max_seconds,
    max_mb: float = DEFAULTS.max_mb,
    max_page_mb: float = DEFAULTS.max_page_mb,
    timeout: float = DEFAULTS.timeout,
    other_hosts: int = DEFAULTS.other_hosts,
    contact: str | None = None,
    trust_start_urls: bool = True,
    tally: Tally | None = None,
    progress: Progress = silent,
) -> list[HostOutcome]:
    """Crawl from these URLs, publish the pages' lists as one generation, and say how each host fared.

    A crawl that was interrupted resumes when it is asked for again. If the URLs come from someone who may not reach
    this machine's network, turn `trust_start_urls` off: then only LUCHS_CRAWL_ALLOW permits a private address.
    """
    limits = Limits(
        depth=depth,
        max_pages=max_pages,
        delay=float(delay),
        max_seconds=float(max_seconds),
        max_mb=float(max_mb),
        max_page_mb=float(max_page_mb),
        timeout=float(timeout),
        other_hosts=other_hosts,
    )
    plan = make_plan(
        [urls] if isinstance(urls, str) else urls,
        limits,
        contact=contact or os.environ.get("LUCHS_CONTACT", ""),
        allow=os.environ.get("LUCHS_CRAWL_ALLOW", ""),
        trust_start_urls=trust_start_urls,
    )
    tally = tally or Tally()
    index = as_index(index)
    with journal_of(plan, destination_of(index), home() / "crawls") as journal:
        complete_crawl(plan, journal, tally, progress("Fetching pages", None))
        visits = SettledVisits(journal, partial(_indexed, index))
        outcomes = sum_up(plan, visits, tally)
        tally.count("hosts", len(outcomes))
        tally.count("pages gone", sum(host.gone for host in outcomes))
        if any(visit.pages for visit in visits):
            pages = (page for visit in visits for page in visit.pages)
            index.replace_pages(counted(pages, progress("Indexing pages", None)), tally=tally)
    return outcomes


def require_pages(outcomes: list[HostOutcome]) -> None:
    if not any(host.pages or host.gone for host in outcomes):
        first = next((f" The first problem was: {host.problem}" for host in outcomes if host.problem), "")
        raise InputError(f"No page could be read. Check the URLs and the limits.{first}")


def _indexed(index: Index, urls: set[str]) -> set[str]:
    """Those of the URLs that have lists."""
    try:
        index.current()
    except NoIndexError:
        return set()
    return urls.intersection(each.url for each in index.export())


def destination_of(index: Index) -> str:
    """The index's name from any directory. A place that could never take lists is refused now, not after the crawl."""
    if "://" in index.location:
        open_store(index.location)
        return index.location
    folder = Folder(Path(index.location))
    with folder.os_errors_explained():
        folder.head()
    return os.path.realpath(folder.path)
