"""The Scrapy spider. Scrapy downloads and throttles; what to fetch next is the frontier's choice, host by host."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerProcess

from luchs_corpus.web.unpacking import ACCEPTED
from luchs_crawler.fetching import Fetcher, stop_unless_wanted
from luchs_crawler.frontier import Frontier, Host
from luchs_crawler.journal import Journal
from luchs_crawler.plan import Plan
from luchs_crawler.resolver import GuardedResolver
from luchs_crawler.visitor import Visitor
from luchs_crawler.visits import Visit

HOSTS_AT_ONCE = 256

SETTINGS = {
    # Nothing listens, nothing but http(s) is fetched, and nothing comes from the environment or an earlier answer.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_HANDLERS": {"data": None, "file": None, "ftp": None, "s3": None},
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "HTTPPROXY_ENABLED": False,
    "COOKIES_ENABLED": False,
    # The visitor and the fetcher do these, so that every hop and retry keeps to robots.txt and to the host's pace.
    "ROBOTSTXT_OBEY": False,
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "RETRY_ENABLED": False,
    "COMPRESSION_ENABLED": False,  # the fetcher unpacks, and notices a stream that is cut short
    "DOWNLOAD_DELAY": 0,
    "DOWNLOAD_DELAY_JITTER": 0,
    # A host gets to rest for as long as it took to answer.
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_TARGET_CONCURRENCY": 0.5,
    "AUTOTHROTTLE_START_DELAY": 0,
    "AUTOTHROTTLE_MAX_DELAY": 30,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    # Hosts share no budget that a slow one could use up: not requests, bytes under way, or threads for DNS.
    "CONCURRENT_REQUESTS": HOSTS_AT_ONCE,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "REACTOR_THREADPOOL_MAXSIZE": HOSTS_AT_ONCE,
    "CONNECTION_KEEPALIVE_TIMEOUT": 15,
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.5", "Accept-Encoding": ACCEPTED},
    "LOG_LEVEL": "ERROR",
    "LOG_COLOR": False,
}


class ListSpider(Spider):
    name = "luchs"

    def __init__(self, plan: Plan, journal: Journal, report: Callable[[Visit], None]) -> None:
        super().__init__()
        self._plan = plan
        self._journal = journal
        self._report = report
        self._frontier = Frontier(plan)
        self._resolver = GuardedResolver(plan.trusted)
        self._visitors: dict[str, Visitor] = {}
        self._awake: set[str] = set()
        self._places = asyncio.Semaphore(HOSTS_AT_ONCE)
        self._tasks = asyncio.TaskGroup()

    async def start(self) -> AsyncIterator[Any]:
        self._resolver.install()
        self.crawler.signals.connect(stop_unless_wanted, signals.headers_received)
        for visit in self._journal.visits():
            self._frontier.record(visit)
            self._report(visit)
        try:
            async with self._tasks:
                for host in self._frontier.hosts.values():
                    self._wake(host)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return
        yield  # Scrapy asks for a generator, though no request goes through its scheduler

    def _wake(self, host: Host) -> None:
        if host.waiting and host.name not in self._awake:
            self._awake.add(host.name)
            self._tasks.create_task(self._crawl(host))

    async def _crawl(self, host: Host) -> None:
        async with self._places:
            while host.waiting:
                visit = await self._visitor_of(host).visit(host.next_target())
                touched = self._frontier.record(visit)
                self._journal.append(visit)
                self._report(visit)
                for each in touched:
                    self._wake(each)
        self._awake.remove(host.name)

    def _visitor_of(self, host: Host) -> Visitor:
        if host.name not in self._visitors:
            fetcher = Fetcher(self.crawler.engine, self._resolver, host, self._plan.limits)
            self._visitors[host.name] = Visitor(host, fetcher, self._plan.limits)
        return self._visitors[host.name]


def run_spider(plan: Plan, journal: Journal, report: Callable[[Visit], None]) -> None:
    """Crawl until nothing waits. A process can do this only once."""
    process = AsyncCrawlerProcess(SETTINGS | {"USER_AGENT": plan.user_agent})
    process.crawl(ListSpider, plan, journal, report)
    process.start(install_signal_handlers=False)
