"""What a crawl is asked to do."""

from collections.abc import Iterable
from importlib.metadata import version

from msgspec import Struct

from luchs_corpus.errors import SettingError
from luchs_crawler.addresses import Endpoint, allowed_endpoints
from luchs_crawler.limits import Limits
from luchs_crawler.robots import ROBOT_NAME
from luchs_crawler.urls import endpoint_of, typed_url


class Plan(Struct, frozen=True):
    urls: list[str]
    limits: Limits
    user_agent: str
    trusted: list[Endpoint]
    """The names and ports that may lead to a private address."""


def make_plan(urls: Iterable[str], limits: Limits, *, contact: str, allow: str, trust_start_urls: bool) -> Plan:
    starts = list(dict.fromkeys(map(_start_url, urls)))
    if not starts:
        raise SettingError("There is nothing to crawl. Give URLs, or --urls FILE.")
    trusted = allowed_endpoints(allow).union(map(endpoint_of, starts if trust_start_urls else ()))
    return Plan(starts, limits, _user_agent(contact), sorted(trusted))


def _start_url(text: str) -> str:
    if url := typed_url(text):
        return url
    if "@" in text:
        raise SettingError("A start URL holds an '@', but the crawler does not log in. Give it without credentials.")
    raise SettingError(f"'{text[:200]}' is not an http(s) URL. Give one like https://example.org/, or --urls FILE.")


def _user_agent(contact: str) -> str:
    if not (contact.isascii() and contact.isprintable()):
        raise SettingError(f"--contact cannot be {contact!r}. Give a URL or an email address, in ASCII.")
    about = f"list crawler; {contact}" if contact else "list crawler"
    return f"{ROBOT_NAME}/{version('luchs')} ({about})"
