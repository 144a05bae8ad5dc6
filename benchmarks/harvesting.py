"""Pages a second on one core: harvesting beside a bare lxml pass, and the gain from more cores. Or samples to read.

python benchmarks/harvesting.py FOLDER [--sample 100 --seed 1]
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import lxml.etree
import lxml.html

from luchs_corpus.files import WEB_KINDS, find_files
from luchs_corpus.parallel import available_cores
from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_corpus.web.bundles import WebPage, bundles
from luchs_crawler.harvest import harvest
from luchs_crawler.harvest.headings import Headings
from luchs_crawler.harvest.page import judged_blocks
from luchs_crawler.harvest.reading import read_block
from luchs_crawler.harvest.rules import items_fault
from luchs_crawler.sources import read_lists
from luchs_indexer.filters import sightings

ROUNDS = 3


def pages_in(folder: Path) -> list[WebPage]:
    files = [file for file in find_files(folder) if file.kind in WEB_KINDS]
    return [page for bundle in bundles(files) for page in bundle.pages(Tally())]


def bare_lxml(pages: list[WebPage]) -> Iterator[object]:
    """Every ul and ol's item texts: no tables, headings or rules."""
    parser = lxml.html.HTMLParser(encoding="utf-8")
    for page in pages:
        with suppress(lxml.etree.ParserError):
            for block in lxml.html.fromstring(page.html.encode(), parser=parser).iter("ul", "ol"):
                yield [" ".join(item.text_content().split()) for item in block.iterchildren("li")]


def harvested(pages: list[WebPage]) -> Iterator[PhraseList]:
    tally = Tally()
    return (found for page in pages for found in harvest(page.html, page.url, tally, page.truncated))


def seconds(run: Callable[[], Iterator[object]], clock: Callable[[], float]) -> float:
    start = clock()
    for _ in run():
        pass
    return clock() - start


def compare(runs: dict[str, Callable[[], Iterator[object]]], clock: Callable[[], float], pages: int) -> None:
    """The best of several rounds, taken in turns, each against the first."""
    rounds = [[seconds(run, clock) for run in runs.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for name, taken in zip(runs, best, strict=True):
        print(f"  {name:42}{pages / taken:8,.0f} pages/s {best[0] / taken:6.2f}x")


def measure(folder: Path) -> None:
    pages = pages_in(folder)
    print(f"{len(pages):,} decoded pages, CPU time")
    in_memory = {
        "bare lxml": lambda: bare_lxml(pages),
        "harvest": lambda: harvested(pages),
        "harvest and the index's filters": lambda: sightings(harvested(pages), Tally()),
    }
    compare(in_memory, time.process_time, len(pages))
    print("From the files, wall clock")
    from_files = {
        f"--jobs {jobs}": lambda jobs=jobs: read_lists([folder], Tally(), jobs) for jobs in (1, available_cores())
    }
    compare(from_files, time.perf_counter, len(pages))


def print_samples(folder: Path, size: int, seed: int) -> None:
    """Only lists that the index's filters would pass, so that each drop shown is harvesting's own decision."""
    kept: list[tuple[str, PhraseList]] = []
    dropped: list[tuple[str, PhraseList]] = []
    for page in pages_in(folder):
        kept += [("kept", found) for found in harvest(page.html, page.url, Tally(), page.truncated)]
        dropped += drops_in(page)
    for group in (kept, dropped):
        passing = [entry for entry in group if any(sightings([entry[1]], Tally()))]
        print(f"\n{min(size, len(passing))} of {len(passing):,}")
        for number, (verdict, found) in enumerate(random.Random(seed).sample(passing, min(size, len(passing))), 1):
            shown = " | ".join(found.items)[:110]
            print(f"{number}. {verdict}: {found.url.partition('//')[2][:30]} [{found.heading[:30]}] {shown}")


def drops_in(page: WebPage) -> Iterator[tuple[str, PhraseList]]:
    for block, block_fault in judged_blocks(page.html, page.truncated):
        for heading, items in read_block(block, Headings()):
            if fault := block_fault or items_fault(heading, items):
                yield fault, PhraseList(items, page.url, heading)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="HTML files and WARC archives")
    parser.add_argument("--sample", type=int, help="print this many kept lists, and as many dropped ones")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.sample:
        print_samples(arguments.folder, arguments.sample, arguments.seed)
    else:
        measure(arguments.folder)


if __name__ == "__main__":
    main()
