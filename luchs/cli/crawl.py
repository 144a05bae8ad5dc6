"""The command that crawls sites for their lists, and the options that scheduled crawls share with it."""

import os
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.queueing import is_queued, run_queued
from luchs.cli.terminal import reporting
from luchs.output import Output, read_rows
from luchs_corpus.errors import SettingError
from luchs_corpus.tally import Tally
from luchs_crawler.limits import DEFAULTS, Limits

if TYPE_CHECKING:
    from luchs.jobs.requests import CrawlRequest

Urls = Annotated[list[str] | None, typer.Argument(metavar="URL...", help="Where to start.")]
UrlFile = Annotated[str | None, option("--urls", "Start URLs, one on each line; - is stdin.", metavar="FILE")]
Depth = Annotated[int, option("--depth", "How many links to follow from a start URL.")]
MaxPages = Annotated[int, option("--max-pages", "The most pages from one host.")]
Delay = Annotated[float, option("--delay", "The least seconds between requests to a host.")]
MaxSeconds = Annotated[float, option("--max-seconds", "The most time on one host.")]
MaxMb = Annotated[float, option("--max-mb", "The most megabytes from one host.")]
MaxPageMb = Annotated[float, option("--max-page-mb", "The most megabytes of a page.")]
Timeout = Annotated[float, option("--timeout", "The most seconds for one request.")]
OtherHosts = Annotated[int, option("--other-hosts", "Follow links to this many more hosts.")]
Contact = Annotated[str | None, option("--contact", "Your URL or email address, for the user agent.")]


def crawl(
    urls: Urls = None,
    file: UrlFile = None,
    index: options.IndexLocation = None,
    depth: Depth = DEFAULTS.depth,
    max_pages: MaxPages = DEFAULTS.max_pages,
    delay: Delay = DEFAULTS.delay,
    max_seconds: MaxSeconds = DEFAULTS.max_seconds,
    max_mb: MaxMb = DEFAULTS.max_mb,
    max_page_mb: MaxPageMb = DEFAULTS.max_page_mb,
    timeout: Timeout = DEFAULTS.timeout,
    other_hosts: OtherHosts = DEFAULTS.other_hosts,
    contact: Contact = None,
    format: options.OutputFormat = None,
    queue: options.Queued = False,
    detach: options.Detach = False,
    key: options.IdempotencyKey = None,
    broker: options.BrokerUrl = None,
) -> None:
    """Crawl sites, and put their lists in the index.

    A crawl that was interrupted or killed resumes when it is run again.

    Example: luchs crawl https://example.org/ --depth 2 --index my-index
    """
    given = dict(locals())
    output = Output(luchs.HostOutcome, format)
    if is_queued(given):
        run_queued(crawl_request(given), given, show=lambda path: output.write(read_rows(path, luchs.HostOutcome)))
        return
    from luchs.crawling import require_pages

    with reporting(bars=False) as (tally, _):
        starts = _start_urls(urls, file, tally)
        try:
            with reporting() as (_, progress):
                outcomes = luchs.crawl(starts, **_crawl_options(given), tally=tally, progress=progress)
        except KeyboardInterrupt:
            print("Interrupted. Run the same command again to resume the crawl.", file=sys.stderr)
            raise
        output.write(outcomes)
    require_pages(outcomes)


def crawl_request(given: dict[str, Any]) -> "CrawlRequest":
    """From a command's parameters, which are named as those of `crawl` are."""
    from luchs.jobs.requests import CrawlRequest

    with reporting(bars=False) as (tally, _):
        starts = _start_urls(given["urls"], given["file"], tally)
    if not starts:
        raise SettingError("There is nothing to crawl. Give URLs, or --urls FILE.")
    return CrawlRequest(urls=starts, **_crawl_options(given))


def _crawl_options(given: dict[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in ("index", "contact", *Limits.__struct_fields__)}


def _start_urls(urls: list[str] | None, file: str | None, tally: Tally) -> list[str]:
    from luchs_crawler.url_files import read_urls

    for url in urls or ():
        if os.path.isfile(url):  # noqa: PTH113  (Path raises on a name that is too long)
            raise SettingError(f"{url} is a file, not a URL. To crawl the URLs in it, give --urls {url}.")
    return [*(urls or ()), *(read_urls(file, tally) if file else ())]
