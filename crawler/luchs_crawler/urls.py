"""One spelling for each URL, and the parts of it that the crawler goes by."""

import re
from urllib.parse import urljoin, urlsplit

from w3lib.url import safe_url_string

LONGEST_URL = 2000
_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*|[0-9a-f]*:[0-9a-f:.]+")
_BARE_NAME = re.compile(r"([\w-]+\.)+[^\W\d_][\w-]+\.?([/?#]\S*)?")
_BARE_ADDRESS = re.compile(r"([\w.-]+:\d+|localhost|\d+(\.\d+){3}|\[[\w:.]+\](:\d+)?)([/?#]\S*)?")


def web_url(reference: str, base: str = "") -> str | None:
    """The absolute URL without its fragment, or None unless it is a sound http(s) URL with no credentials."""
    reference = reference.strip().partition("#")[0]
    if len(reference) > LONGEST_URL:  # before encoding, whose time grows with the square of a name's length
        return None
    try:
        parts = urlsplit(safe_url_string(urljoin(base, reference)))
        name, port = (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        return None
    if parts.scheme not in _PORTS or "@" in parts.netloc or port == 0 or not _NAME.fullmatch(name):
        return None
    host = (f"[{name}]" if ":" in name else name) + ("" if port in (None, _PORTS[parts.scheme]) else f":{port}")
    # Joining resolves "..", which would otherwise slip past robots.txt.
    url = urljoin(f"{parts.scheme}://{host}/", f"/.{parts.path}") + (f"?{parts.query}" if parts.query else "")
    return url if len(url) <= LONGEST_URL else None


def typed_url(text: str) -> str | None:
    """A URL as people write it. With no scheme, a domain name is https, and an address or a name with a port http."""
    text = text.strip()
    scheme = "http://" if _BARE_ADDRESS.fullmatch(text) else "https://" if _BARE_NAME.fullmatch(text) else ""
    return web_url(scheme + text)


def host_of(url: str) -> str:
    """What limits and outcomes belong to: the name, with or without `www.`, and any unusual port."""
    return urlsplit(url).netloc.removeprefix("www.")


def origin_of(url: str) -> str:
    """What a robots.txt belongs to."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def endpoint_of(url: str) -> tuple[str, int]:
    """The name and port that a request for the URL connects to."""
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or _PORTS[parts.scheme]
