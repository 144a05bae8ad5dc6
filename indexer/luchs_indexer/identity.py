"""What makes two lists the same, and which spelling of a phrase is the better. Every store goes by these rules."""

import re
from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from luchs_corpus.arrays import Ints
from luchs_corpus.errors import SettingError

# Several times faster than `urlsplit`, and no URL makes it raise.
_HOST = re.compile(r"(?:[A-Za-z][\w+.-]*:)?//(?:[^/?#]*@)?(\[[^\]/]*\]|[^/?#:]*)")
_SINGLE_CASE_PENALTY = 1000


class Sighting(Struct, gc=False):
    """A list as one page shows it. The list itself is its host and its keys, and lives while it has a sighting."""

    host: str
    keys: list[str]
    """Sorted."""
    url: str
    heading: str
    spellings: dict[str, str]
    """By key, in the page's order."""

    def list_identity(self) -> str:
        return "\n".join([self.host, *self.keys])

    def identity(self) -> str:
        return "\n".join([self.url, self.heading, *self.spellings.values()])


def host_of(url: str) -> str:
    """In lower case and without a port; empty if `url` names none."""
    match = _HOST.match(url)
    return match[1].lower().rstrip(".") if match else ""


def host_named(name_or_url: str) -> str:
    host = host_of(name_or_url) or host_of(f"//{name_or_url}")
    if not host or not host.isprintable():
        raise SettingError(f"{name_or_url!r} names no host. Give a name such as www.example.org.")
    return host


def content_hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def content_hashes(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(content_hash, texts), np.uint64)


def spelling_penalty(spelling: str) -> int:
    """Of spellings that are seen equally often, one in mixed case wins, and then the shorter."""
    return len(spelling) + _SINGLE_CASE_PENALTY * (spelling.islower() or spelling.isupper())
