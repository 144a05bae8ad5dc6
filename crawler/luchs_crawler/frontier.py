"""What is left to visit on each host, and when a host has had enough.

The state follows from the plan and the visits alone, so that replaying a journal restores it.
"""

from operator import attrgetter

from msgspec import structs

from luchs_corpus.tally import Tally
from luchs_crawler.limits import MEGABYTE, Limits
from luchs_crawler.plan import Plan
from luchs_crawler.urls import host_of
from luchs_crawler.visits import Ending, HostOutcome, Result, Target, Visit

MOST_SITEMAPS = 20
MOST_FAILURES_IN_A_ROW = 10
SPARE_TARGETS = 1000
"""How many more URLs than its page limit may wait on a host, since robots.txt may forbid some."""


class Host:
    def __init__(self, name: str, limits: Limits) -> None:
        self.name = name
        self.waiting: dict[str, Target] = {}
        self.visited: set[str] = set()
        self.failed: set[str] = set()
        self.unconfirmed: set[str] = set()
        self.seconds = 0.0
        self._limits = limits
        self._counts = HostOutcome(name)
        self._ending: Ending | None = None
        self._fetched = self._size = self._sitemaps = self._failures_in_a_row = 0

    def next_target(self) -> Target:
        """Breadth first."""
        return min(self.waiting.values(), key=attrgetter("depth"))

    def admit(self, target: Target, tally: Tally) -> bool:
        known = self.waiting.get(target.url)
        if self._ending or target.url in self.visited or (known and known.depth <= target.depth):
            return False
        if target.is_sitemap and self._sitemaps >= MOST_SITEMAPS:
            tally.skip(f"sitemap beyond a host's first {MOST_SITEMAPS}", target.url)
            return False
        if not known and len(self.waiting) >= self._limits.max_pages + SPARE_TARGETS:
            tally.skip("link beyond the page limit")
            return False
        self._sitemaps += target.is_sitemap
        self.waiting[target.url] = target
        return True

    def record(self, visit: Visit) -> None:
        for url in (visit.target.url, *visit.redirects):
            self.visited.add(url)
            self.waiting.pop(url, None)
            if visit.result is Result.FAILED:
                self.failed.add(url)
            if visit.unconfirmed:
                self.unconfirmed.add(url)
        self.seconds += visit.seconds
        self._size += visit.size
        self._ending = self._ending or visit.ending
        if visit.result is not Result.UNASKED:
            self._fetched += 1
            self._failures_in_a_row = self._failures_in_a_row + 1 if visit.result is Result.FAILED else 0
        counts = self._counts
        counts.pages += visit.result is Result.READ
        counts.gone += visit.result is Result.GONE
        counts.failed += visit.result is Result.FAILED
        counts.lists += sum(len(page.lists) for page in visit.pages)
        if visit.problem and not visit.target.is_sitemap:
            counts.skipped += visit.result is not Result.FAILED
            counts.problem = counts.problem or f"{visit.problem}: {visit.place}"

    def end_if_spent(self) -> None:
        if self.waiting:
            self._ending = self._ending or self._limit_reached()
            if self._ending:
                self.waiting.clear()

    def outcome(self) -> HostOutcome:
        counts = self._counts
        if counts.pages or counts.gone:
            otherwise = Ending.COMPLETE
        else:
            otherwise = Ending.FAILED if counts.failed else Ending.TURNED_AWAY
        return structs.replace(counts, outcome=self._ending or otherwise, seconds=round(self.seconds, 1))

    def _limit_reached(self) -> Ending | None:
        reached = {
            Ending.FAILED: self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW,
            Ending.PAGE_LIMIT: self._fetched >= self._limits.max_pages,
            Ending.SIZE_LIMIT: self._size >= self._limits.max_mb * MEGABYTE,
            Ending.TIME_LIMIT: self.seconds >= self._limits.max_seconds,
        }
        return next((ending for ending, is_reached in reached.items() if is_reached), None)


class Frontier:
    def __init__(self, plan: Plan) -> None:
        self._limits = plan.limits
        self.hosts = {name: Host(name, plan.limits) for name in map(host_of, plan.urls)}
        self._most_hosts = len(self.hosts) + plan.limits.other_hosts
        for url in plan.urls:
            self.hosts[host_of(url)].waiting[url] = Target(url, depth=0)

    @property
    def is_finished(self) -> bool:
        return not any(host.waiting for host in self.hosts.values())

    def record(self, visit: Visit) -> list[Host]:
        """Take in a visit, leave it only the finds that count, and return the hosts that it touched."""
        self.hosts[host_of(visit.target.url)].record(visit)
        visit.found = [target for target in visit.found if self._admit(target, visit.tally)]
        names = dict.fromkeys(host_of(target.url) for target in (visit.target, *visit.found))
        touched = [self.hosts[name] for name in names]
        for host in touched:
            host.end_if_spent()
        return touched

    def _admit(self, target: Target, tally: Tally) -> bool:
        if target.depth > self._limits.depth:
            return False
        name = host_of(target.url)
        if name not in self.hosts:
            if len(self.hosts) >= self._most_hosts:
                tally.skip("link to another host")
                return False
            self.hosts[name] = Host(name, self._limits)
        return self.hosts[name].admit(target, tally)
