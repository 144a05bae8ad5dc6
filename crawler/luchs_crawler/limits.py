"""How far a crawl goes on each host."""

import math

from msgspec import Struct

from luchs_corpus.errors import SettingError

MEGABYTE = 1_000_000
LONGEST_WAIT = 60
"""Seconds. A host that asks for more, by Crawl-delay or Retry-After, is left alone."""
_MAY_BE_ZERO = {"depth", "delay", "other_hosts"}


class Limits(Struct, frozen=True, kw_only=True):
    depth: int = 3
    max_pages: int = 1000
    max_seconds: float = 3600.0
    max_mb: float = 500.0
    max_page_mb: float = 5.0
    delay: float = 1.0
    timeout: float = 30.0
    other_hosts: int = 0
    """How many hosts beyond those of the start URLs the whole crawl may enter."""

    def __post_init__(self) -> None:
        for name in Limits.__struct_fields__:
            value = getattr(self, name)
            if not math.isfinite(value) or value < 0 or (value == 0 and name not in _MAY_BE_ZERO):
                least = "from 0" if name in _MAY_BE_ZERO else "above 0"
                raise SettingError(f"--{name.replace('_', '-')} cannot be {value}. Give a number {least}.")


DEFAULTS = Limits()
