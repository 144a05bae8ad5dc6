"""Where the address rule is enforced.

Twisted resolves the host of every new connection, be it a name or a literal address, and then connects only to the
addresses it was given. So what is checked here is what is connected to, and no second answer can differ from it.
"""

import socket
from collections.abc import Collection
from typing import Any

from luchs_crawler.addresses import Endpoint, may_connect


class GuardedResolver:
    def __init__(self, trusted: Collection[Endpoint]) -> None:
        self._trusted = frozenset(trusted)
        self.refused: set[Endpoint] = set()
        """Twisted reports these like any name without an address."""

    def install(self) -> None:
        """Take the place of the running reactor's resolver."""
        from twisted.internet import reactor
        from twisted.internet._resolver import GAIResolver

        running: Any = reactor
        getaddrinfo: Any = self._permitted_addresses
        running.installNameResolver(GAIResolver(running, running.getThreadPool, getaddrinfo))

    def _permitted_addresses(self, name: str, port: int, family: int, kind: int) -> list[Any]:
        endpoint = _in_ascii(name), port
        try:
            answers = socket.getaddrinfo(*endpoint, family, kind)
        except (OSError, UnicodeError):
            return []
        permitted = [answer for answer in answers if may_connect(endpoint, str(answer[4][0]), self._trusted)]
        if not permitted:
            self.refused.add(endpoint)
        return permitted


def _in_ascii(name: str) -> str:
    """As the URL had it. Twisted decodes international names, and Python's own codec would turn ß into ss."""
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in name.split(".")
    )
