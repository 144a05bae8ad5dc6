"""What every request passes through: the Host check, its key, the rate limit, and the record of how it ended."""

import re
from collections.abc import Collection, Mapping
from time import perf_counter

from msgspec import Struct
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from luchs_lexicon_api.errors import Code, Refusal, response_to
from luchs_lexicon_api.keys import Keys, Role
from luchs_lexicon_api.limits import Limits, RateLimiter
from luchs_lexicon_api.metrics import Metrics

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_PORT = re.compile(r":\d*$")


class Policy(Struct, frozen=True):
    """Who may ask, and for how much."""

    keys: Keys = Keys()
    hosts: Collection[str] | None = LOOPBACK_HOSTS
    """What the Host header may name, in lower case; None is anything. A web page can point its own name at loopback."""
    limits: Limits = Limits()


class Gate:
    """Plain ASGI, which costs microseconds. A path that `roles` lacks needs a key, so no new route is left open."""

    def __init__(self, app: ASGIApp, policy: Policy, roles: Mapping[str, Role], metrics: Metrics) -> None:
        self._app, self._policy, self._roles, self._metrics = app, policy, roles, metrics
        self._limiter = RateLimiter(policy.limits.rate)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status = perf_counter(), 0

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            self._admit(scope)
            await self._app(scope, receive, send_noting_status)
        except Exception as error:
            if status:
                raise
            await response_to(error)(scope, receive, send_noting_status)
        finally:
            route = scope["path"] if scope["path"] in self._roles else "other"
            self._metrics.record(route, status, perf_counter() - start)

    def _admit(self, scope: Scope) -> None:
        headers, hosts = dict(scope["headers"]), self._policy.hosts
        if hosts is not None and host_name(headers.get(b"host", b"").decode("latin-1")) not in hosts:
            raise Refusal(Code.unknown_host, "The Host header names another server. Add the name with --allow-host.")
        address = scope["client"][0] if scope.get("client") else ""
        scope["user"] = caller = self._policy.keys.identify(headers.get(b"authorization", b""), address)
        if self._roles.get(scope["path"]) == Role.ANYONE:
            return
        if not self._limiter.admits(caller.identity):
            raise Refusal(Code.rate_limited, f"The limit is {self._limiter.rate:,} requests a second. Use batches.")
        caller.require(Role.READ)


def host_name(host: str) -> str:
    """Without its port, or the brackets of an IPv6 address."""
    is_bare_ipv6 = host.count(":") > 1 and not host.startswith("[")
    return (host if is_bare_ipv6 else _PORT.sub("", host).strip("[]")).lower()
