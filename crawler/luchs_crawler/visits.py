"""What a crawl records: each visit to a URL, and in the end an outcome for each host."""

from enum import StrEnum, auto

from msgspec import Struct, field

from luchs_corpus.records import Page
from luchs_corpus.tally import Tally


class Target(Struct, frozen=True, array_like=True, gc=False):
    url: str
    depth: int
    is_sitemap: bool = False


class Result(StrEnum):
    READ = auto()
    GONE = auto()
    FAILED = auto()
    SKIPPED = auto()
    """Fetched, but there was no page to read."""
    UNASKED = auto()
    """No page was fetched, so the visit does not count towards the host's pages."""


class Ending(StrEnum):
    COMPLETE = "complete"
    PAGE_LIMIT = "page limit"
    SIZE_LIMIT = "size limit"
    TIME_LIMIT = "time limit"
    TURNED_AWAY = "turned away"
    FAILED = "failed"


class Visit(Struct, omit_defaults=True):
    target: Target
    result: Result = Result.UNASKED
    problem: str = ""
    place: str = ""
    """The URL that the problem is about."""
    redirects: list[str] = []
    """The URLs on the same host that the target led to."""
    pages: list[Page] = []
    """What the index is to take over."""
    unconfirmed: bool = False
    """Whether the page that it led to may have been cut short."""
    found: list[Target] = []
    ending: Ending | None = None
    """Set if the visit is the host's last."""
    seconds: float = 0.0
    size: int = 0
    tally: Tally = field(default_factory=Tally)

    @property
    def url(self) -> str:
        """Where the visit has got to."""
        return self.redirects[-1] if self.redirects else self.target.url


class HostOutcome(Struct):
    host: str
    outcome: Ending = Ending.COMPLETE
    pages: int = 0
    """How many were read."""
    lists: int = 0
    """How many were harvested, before the index's own filters."""
    gone: int = 0
    failed: int = 0
    skipped: int = 0
    seconds: float = 0.0
    problem: str = ""
    """The first thing that went wrong, and where."""
