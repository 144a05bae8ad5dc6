"""Putting the service on a socket."""

import errno
import os
import socket
import sys
from collections.abc import Collection
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from luchs.indexes import open_index
from luchs.server.service import Service
from luchs.server.triples import TripleSettings
from luchs_corpus.errors import SettingError
from luchs_lexicon_api.errors import log
from luchs_lexicon_api.gate import LOOPBACK_HOSTS, Policy, host_name
from luchs_lexicon_api.keys import HOW_TO_MAKE_ONE, Keys
from luchs_lexicon_api.limits import Limits

SECONDS_TO_FINISH = 30
# The event loop waits this long for the interpreter each time that a busy thread has it: by default, five times longer.
SWITCH_INTERVAL = 0.001


def serve(
    index: str | None,
    model: Path | None,
    *,
    host: str,
    port: int,
    allowed_hosts: Collection[str],
    limits: Limits,
    access_log: bool,
    broker: str | None,
    lexicon_api: str | None,
    triples: TripleSettings,
) -> None:
    """Answer until interrupted."""
    family, address = _resolve(host)
    policy = policy_for(address, allowed_hosts, Keys.from_environment(), limits, name=host)
    service = Service(open_index(index), model, policy, broker, lexicon_api, triples)
    with _listen(family, address, port) as listener, service.reloading():
        shown = f"[{address}]" if family == socket.AF_INET6 else address
        log.info("Listening on http://%s:%d", shown, listener.getsockname()[1])
        sys.setswitchinterval(SWITCH_INTERVAL)
        http_server(service.app, access_log).run([listener])


def policy_for(address: str, allowed_hosts: Collection[str], keys: Keys, limits: Limits, name: str = "") -> Policy:
    """Loopback is guarded by the Host check. Any other address needs keys, and checks Host only if given names."""
    hosts = {host_name(host) for host in [*LOOPBACK_HOSTS, address, name or address, *allowed_hosts]}
    if ip_address(address).is_loopback:
        return Policy(keys, hosts, limits)
    if not keys:
        raise SettingError(
            f"Other machines can reach {address}, so serving there needs API keys. "
            f"Set LUCHS_READ_KEYS; {HOW_TO_MAKE_ONE}."
        )
    return Policy(keys, hosts if allowed_hosts else None, limits)


def http_server(app: ASGIApp, access_log: bool = False) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=access_log,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def _resolve(host: str) -> tuple[socket.AddressFamily, str]:
    try:
        # IPv4 first, which is where most clients look for localhost.
        family, *_, place = min(socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError):
        raise SettingError(f"'{host}' is no address. Give --host one of this machine's, such as 127.0.0.1.") from None
    return family, str(place[0])


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SettingError(
                f"Port {port} of {address} is taken. Stop what uses it, or choose another --port."
            ) from None
        cause = os.strerror(error.errno or 0)
        raise SettingError(f"Cannot listen on port {port} of {address}: {cause}. Check --host and --port.") from None
