"""The command that crawls sites for their lists."""

import os
import sys
from typing import Annotated

import typer

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.terminal import reporting
from luchs.output import Output
from luchs_corpus.errors import InputError, SettingError
from luchs_crawler.limits import DEFAULTS


def crawl(
    urls: Annotated[list[str] | None, typer.Argument(metavar="URL...", help="Where to start.")] = None,
    file: Annotated[str | None, option("--urls", "Start URLs, one on each line; - is stdin.", metavar="FILE")] = None,
    index: options.IndexLocation = None,
    depth: Annotated[int, option("--depth", "How many links to follow from a start URL.")] = DEFAULTS.depth,
    max_pages: Annotated[int, option("--max-pages", "The most pages from one host.")] = DEFAULTS.max_pages,
    delay: Annotated[float, option("--delay", "The least seconds between requests to a host.")] = DEFAULTS.delay,
    max_seconds: Annotated[float, option("--max-seconds", "The most time on one host.")] = DEFAULTS.max_seconds,
    max_mb: Annotated[float, option("--max-mb", "The most megabytes from one host.")] = DEFAULTS.max_mb,
    max_page_mb: Annotated[float, option("--max-page-mb", "The most megabytes of a page.")] = DEFAULTS.max_page_mb,
    timeout: Annotated[float, option("--timeout", "The most seconds for one request.")] = DEFAULTS.timeout,
    other_hosts: Annotated[
        int, option("--other-hosts", "Follow links to this many more hosts.")
    ] = DEFAULTS.other_hosts,
    contact: Annotated[str | None, option("--contact", "Your URL or email address, for the user agent.")] = None,
    format: options.OutputFormat = None,
) -> None:
    """Crawl sites, and put their lists in the index.

    A crawl that was interrupted or killed resumes when it is run again.

    Example: luchs crawl https://example.org/ --depth 2 --index my-index
    """
    from luchs_crawler.url_files import read_urls

    for url in urls or ():
        if os.path.isfile(url):  # noqa: PTH113  (Path raises on a name that is too long)
            raise SettingError(f"{url} is a file, not a URL. To crawl the URLs in it, give --urls {url}.")
    with reporting(bars=False) as (tally, _):
        starts = [*(urls or ()), *(read_urls(file, tally) if file else ())]
        try:
            with reporting() as (_, progress):
                outcomes = luchs.crawl(
                    starts,
                    index=index,
                    depth=depth,
                    max_pages=max_pages,
                    delay=delay,
                    max_seconds=max_seconds,
                    max_mb=max_mb,
                    max_page_mb=max_page_mb,
                    timeout=timeout,
                    other_hosts=other_hosts,
                    contact=contact,
                    tally=tally,
                    progress=progress,
                )
        except KeyboardInterrupt:
            print("Interrupted. Run the same command again to resume the crawl.", file=sys.stderr)
            raise
        Output(luchs.HostOutcome, format).write(outcomes)
    if not any(host.pages or host.gone for host in outcomes):
        first = next((f" The first problem was: {host.problem}" for host in outcomes if host.problem), "")
        raise InputError(f"No page could be read. Check the URLs and the limits.{first}")
