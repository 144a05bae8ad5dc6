"""One visit: ask robots.txt, follow redirects, and decide what becomes of the page's lists."""

import asyncio
import time

from scrapy.http import Response

from luchs_corpus.records import Page
from luchs_corpus.web.responses import decode, has_closing_tag
from luchs_crawler.fetching import Fetcher, FetchError, HostEnded, header, is_html
from luchs_crawler.frontier import Host
from luchs_crawler.harvest import harvest
from luchs_crawler.limits import MEGABYTE, Limits
from luchs_crawler.links import page_urls, read_signposts
from luchs_crawler.robots import Robots, means_no_rules
from luchs_crawler.sitemaps import LARGEST_SITEMAP, read_sitemap
from luchs_crawler.urls import host_of, origin_of, web_url
from luchs_crawler.visits import Result, Target, Visit

MOST_REDIRECTS = 10
LARGEST_ROBOTS_FILE = 5 * MEGABYTE
_REDIRECTS = {301, 302, 303, 307, 308}
_GONE = {404, 410}


class Visitor:
    """The visitor of one host."""

    def __init__(self, host: Host, fetcher: Fetcher, limits: Limits) -> None:
        self._host = host
        self._fetcher = fetcher
        self._limits = limits
        self._robots: dict[str, Robots | str] = {}
        """By origin: its rules, or why they could not be had."""

    async def visit(self, target: Target) -> Visit:
        visit = Visit(target)
        began, size_before = time.monotonic(), self._fetcher.size
        self._fetcher.start_clock()
        try:
            await self._follow(visit)
        except FetchError as error:
            visit.result, visit.problem = Result.FAILED, str(error)
        except HostEnded as end:
            visit.ending, visit.problem = end.ending, end.problem
        if target.is_sitemap:
            visit.result = Result.UNASKED
        if visit.problem:
            visit.place = visit.place or visit.url
            visit.tally.skip(f"sitemap: {visit.problem}" if target.is_sitemap else visit.problem, visit.place)
        visit.seconds, visit.size = time.monotonic() - began, self._fetcher.size - size_before
        return visit

    async def _follow(self, visit: Visit) -> None:
        """Go from redirect to redirect. Unless that ends in a failure, the pages that redirect lose their lists."""
        moved: list[str] = []
        while onward := await self._step(visit):
            moved.append(visit.url)
            visit.result = Result.SKIPPED
            if onward in moved or len(moved) > MOST_REDIRECTS:
                raise FetchError("endless redirects")
            if host_of(onward) != self._host.name:
                visit.problem, visit.place = "redirect to another host", onward
                visit.found.append(Target(onward, visit.target.depth, visit.target.is_sitemap))
                break
            if onward in self._host.failed:
                raise FetchError("redirect to a page that failed")
            if onward in self._host.visited:
                visit.unconfirmed = onward in self._host.unconfirmed
                break
            visit.redirects.append(onward)
        if not visit.target.is_sitemap:
            visit.pages += [Page(url, []) for url in moved]

    async def _step(self, visit: Visit) -> str | None:
        """Fetch and read the URL that the visit has got to, and return the one it redirects to, if any."""
        url, target = visit.url, visit.target
        robots = await self._robots_of(origin_of(url))
        onward = None
        try:
            if not robots.allows(url):
                visit.problem = "forbidden by robots.txt"
            elif target.is_sitemap:
                onward = await self._read_sitemap(visit)
            else:
                onward = await self._read_page(visit)
        finally:  # a start page that fails says nothing about the sitemaps
            if target.depth == 0 and not onward:
                sitemaps = (web_url(sitemap, url) for sitemap in robots.sitemaps)
                visit.found += [Target(sitemap, 1, is_sitemap=True) for sitemap in sitemaps if sitemap]
        return onward

    async def _read_page(self, visit: Visit) -> str | None:
        max_size = max(1, int(self._limits.max_page_mb * MEGABYTE))
        response = await self._fetcher.get(visit.url, max_size, html_only=True)
        if onward := _redirect(response, visit.url):
            return onward
        if response.status in _GONE:
            visit.result, visit.pages = Result.GONE, [Page(visit.url, [])]
        elif not is_html(response.headers):
            visit.result, visit.problem = Result.SKIPPED, "not HTML"
        else:
            try:
                # In a thread, so that a monstrous page holds up no other host.
                return await asyncio.to_thread(_read_html, response, visit)
            except FetchError:
                raise
            except Exception as error:  # or else one page would stop the crawl each time it is resumed
                raise FetchError(f"unreadable page ({type(error).__name__})") from error
        return None

    async def _read_sitemap(self, visit: Visit) -> str | None:
        response = await self._fetcher.get(visit.url, LARGEST_SITEMAP)
        onward = _redirect(response, visit.url)
        if response.status == 200:
            await asyncio.to_thread(_read_entries, response, visit)
        return onward

    async def _robots_of(self, origin: str) -> Robots:
        if origin not in self._robots:
            try:
                self._robots[origin] = await self._fetch_robots(origin)
            except FetchError as error:
                self._robots[origin] = f"robots.txt unreachable ({error})"
        robots = self._robots[origin]
        if isinstance(robots, str):
            raise FetchError(robots)
        self._fetcher.slow_to(robots.delay)
        return robots

    async def _fetch_robots(self, origin: str) -> Robots:
        url = f"{origin}/robots.txt"
        for _ in range(MOST_REDIRECTS + 1):
            response = await self._fetcher.get(url, LARGEST_ROBOTS_FILE)
            if means_no_rules(response.status) or response.status == 204:
                return Robots(origin)
            if not (onward := _redirect(response, url)):
                return await asyncio.to_thread(Robots, origin, response.body)
            url = onward
        raise FetchError("endless redirects")


def _redirect(response: Response, url: str) -> str | None:
    """Where the answer redirects to. It is an error unless it does that, has content, or says there is none."""
    if response.status in _REDIRECTS:
        if (location := header(response.headers, "Location")) and (onward := web_url(location, url)):
            return onward
        raise FetchError("redirect to no http(s) URL")
    if response.status != 200 and response.status not in _GONE:
        raise FetchError(f"HTTP {response.status}")
    return None


def _read_html(response: Response, visit: Visit) -> str | None:
    html = decode(response.body, header(response.headers, "Content-Type"))
    if not html.strip():
        raise FetchError("empty answer")
    if html.count("\0", 0, 1024) > 1:  # as when it is packed in a way that was not asked for
        raise FetchError("not text")
    robots_headers = [value.decode(errors="replace") for value in response.headers.getlist("X-Robots-Tag")]
    signposts = read_signposts(html, visit.url, robots_headers)
    if signposts.redirect:
        return signposts.redirect
    if signposts.may_index:
        visit.unconfirmed = "partial" in response.flags and not has_closing_tag(html)
        lists = harvest(html, visit.url, visit.tally, truncated=visit.unconfirmed)
        visit.result, visit.pages = Result.READ, [Page(visit.url, lists)]
    else:
        visit.result, visit.pages, visit.problem = Result.SKIPPED, [Page(visit.url, [])], "marked noindex"
    visit.found += [Target(link, visit.target.depth + 1) for link in signposts.links]
    return None


def _read_entries(response: Response, visit: Visit) -> None:
    entries, are_sitemaps = read_sitemap(response.body)
    urls = [web_url(entry, visit.url) for entry in entries] if are_sitemaps else page_urls(entries, visit.url)
    visit.found += [Target(url, visit.target.depth, are_sitemaps) for url in urls if url]
    visit.tally.count("sitemaps read")
