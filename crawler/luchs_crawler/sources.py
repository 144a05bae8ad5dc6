"""Lists from every kind of source: web pages are harvested here, and the rest is read by the corpus."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from luchs_corpus.files import WEB_KINDS, File, find_files
from luchs_corpus.list_sources import file_lists
from luchs_corpus.parallel import parallel_map
from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_corpus.web.bundles import Bundle, bundles
from luchs_corpus.web.responses import has_closing_tag
from luchs_crawler.harvest import harvest


def read_lists(sources: Iterable[str | Path], tally: Tally, jobs: int | None = None) -> Iterator[PhraseList]:
    """The lists in files and folders, in order. A missing path is refused before the first list is asked for."""
    return _lists([find_files(source) for source in sources], tally, jobs)


def _lists(sources: list[list[File]], tally: Tally, jobs: int | None) -> Iterator[PhraseList]:
    # Pages share one pool of workers, even when each was named as a source of its own.
    files = ((file, len(source) == 1) for source in sources for file in source)
    for is_web, run in groupby(files, lambda entry: entry[0].kind in WEB_KINDS):
        if is_web:
            for lists, bundle_tally in parallel_map(_harvest_bundle, bundles(file for file, _ in run), jobs):
                tally.add(bundle_tally)
                yield from lists
        else:
            for file, alone in run:
                yield from file_lists(file, tally, jobs, alone)


def _harvest_bundle(bundle: Bundle) -> tuple[list[PhraseList], Tally]:
    tally = Tally()
    lists: list[PhraseList] = []
    for page in bundle.pages(tally):
        # Archives do not always say that they cut a page.
        truncated = page.truncated or not has_closing_tag(page.html)
        lists += harvest(page.html, page.url, tally, truncated)
    return lists, tally
