"""An engine's address and credentials, from its URL and the LUCHS_ENGINE_* variables."""

import os
import re
import ssl
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from luchs_corpus.errors import SettingError
from luchs_indexer.locations import shown_location

API_KEY = "LUCHS_ENGINE_API_KEY"
CA_CERTS = "LUCHS_ENGINE_CA_CERTS"
GENERATIONS = "LUCHS_ENGINE_GENERATIONS"

# No dots: they join the name to those of its parts.
_PATH = re.compile(r"(?P<prefix>(?:/[\w.~-]+)*)/(?P<name>[a-z0-9][a-z0-9_-]{0,199})/?", re.ASCII)


@dataclass(frozen=True)
class Address:
    product: str
    url: str
    name: str
    shown: str
    authorization: str = field(repr=False)

    @classmethod
    def parse(cls, location: str) -> "Address":
        shown = shown_location(location)
        with suppress(ValueError):  # Its message may quote a password.
            parts = urlsplit(location)
            product, scheme = parts.scheme.split("+")
            path = _PATH.fullmatch(parts.path)
            if parts.hostname and path and not parts.query and not parts.fragment:
                host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
                port = parts.port or (443 if scheme == "https" else 80)
                url = f"{scheme}://{host}:{port}{path['prefix']}"
                return cls(product, url, path["name"], shown, _authorization(parts.username, parts.password))
        raise SettingError(
            f"{shown} is not an index's URL. Write it as elasticsearch+https://HOST:PORT/NAME, with a NAME of small "
            "letters, digits, - and _, and with any signs in a password percent-encoded."
        )


def _authorization(user: str | None, password: str | None) -> str:
    if user:
        return "Basic " + b64encode(unquote(f"{user}:{password or ''}").encode()).decode()
    key = os.environ.get(API_KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SettingError(f"{API_KEY} holds characters that no key has. Give the key's `encoded` form.")
    return f"ApiKey {key}" if key else ""


def tls_context() -> ssl.SSLContext:
    path = os.environ.get(CA_CERTS) or None
    try:
        context = ssl.create_default_context(cafile=path)
    except OSError as error:
        raise SettingError(f"Cannot read certificates from {path}: {error}. Set {CA_CERTS} to a PEM file.") from error
    # Python 3.13's stricter rules for extensions refuse the authority that Elasticsearch makes for itself.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def generations_kept() -> int:
    value = os.environ.get(GENERATIONS) or "3"
    if not value.isdecimal() or int(value) < 2:
        raise SettingError(f"{GENERATIONS} is {value!r}. Give a whole number, 2 or more.")
    return int(value)
