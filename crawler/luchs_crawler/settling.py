"""Settling the visits whose meaning depends on what the index holds already."""

from collections.abc import Callable, Iterator

from luchs_corpus.tally import Tally
from luchs_crawler.journal import Journal
from luchs_crawler.urls import host_of
from luchs_crawler.visits import Result, Visit


class SettledVisits:
    """A journal's visits as they count. `indexed` tells which of some URLs have lists, and is seldom needed."""

    def __init__(self, journal: Journal, indexed: Callable[[set[str]], set[str]]) -> None:
        self._journal = journal
        self._hosts_read = {host_of(visit.url) for visit in journal.visits() if visit.result is Result.READ}
        urls = {page.url for visit in journal.visits() if self._is_in_doubt(visit) for page in visit.pages}
        self._indexed = indexed(urls) if urls else set()

    def __iter__(self) -> Iterator[Visit]:
        for visit in self._journal.visits():
            if visit.unconfirmed:
                self._spare_old_lists(visit)
            elif self._is_in_doubt(visit):
                self._drop_idle_removals(visit)
            yield visit

    def _is_in_doubt(self, visit: Visit) -> bool:
        return visit.unconfirmed or host_of(visit.url) not in self._hosts_read

    def _spare_old_lists(self, visit: Visit) -> None:
        """What may be only the start of a page is better than nothing, but not than the lists that it had."""
        urls = {page.url for page in visit.pages}
        has_read_a_new_page = visit.result is Result.READ and visit.url not in self._indexed
        visit.pages = [page for page in visit.pages if page.url not in self._indexed]
        if urls & self._indexed and not has_read_a_new_page:
            _fail(visit, "cut short (no length and no closing tag)")

    def _drop_idle_removals(self, visit: Visit) -> None:
        """On a host that gave no page, one that is missing and never had lists is more likely mistyped than gone."""
        visit.pages = [page for page in visit.pages if page.url in self._indexed]
        if visit.result is Result.GONE and not visit.pages:
            _fail(visit, "page not found")


def _fail(visit: Visit, problem: str) -> None:
    visit.result, visit.problem, visit.place, visit.tally = Result.FAILED, problem, visit.url, Tally()
    visit.tally.skip(problem, visit.url)
