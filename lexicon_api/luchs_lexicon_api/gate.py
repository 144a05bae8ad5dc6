"""What every request passes through: the Host and origin checks, its key, the rate limit, and the metrics."""

import re
from collections.abc import Collection, Mapping
from time import perf_counter

from msgspec import Struct
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from luchs_lexicon_api.errors import Code, Refusal, response_to
from luchs_lexicon_api.keys import Keys, Role
from luchs_lexicon_api.limits import Limits, RateLimiter
from luchs_lexicon_api.metrics import Metrics

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
UNKNOWN_ROUTE = "other"
_PORT = re.compile(r":\d*$")


class Policy(Struct, frozen=True):
    """Who may ask, and for how much."""

    keys: Keys = Keys()
    hosts: Collection[str] | None = LOOPBACK_HOSTS
    """What the Host header may name, in lower case; None is anything. A web page can point its own name at loopback."""
    limits: Limits = Limits()


class Gate:
    """Plain ASGI, which costs microseconds. What `roles` lacks needs a key, so no new route is left open."""

    def __init__(self, app: ASGIApp, policy: Policy, roles: Mapping[str, Mapping[str, Role]], metrics: Metrics) -> None:
        """`roles` is by route, then by method."""
        self._app, self._policy, self._metrics = app, policy, metrics
        self._open = {
            (route, method) for route in roles for method, role in roles[route].items() if role == Role.ANYONE
        }
        self._plain = {route for route in roles if "{" not in route}
        self._patterns = {route: compile_path(route)[0] for route in roles if "{" in route}
        self._limiter = RateLimiter(policy.limits.rate)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status = perf_counter(), 0
        route = self._route_of(scope["path"])

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            self._admit(scope, route)
            await self._app(scope, receive, send_noting_status)
        except Exception as error:
            if status:
                raise
            await response_to(error)(scope, receive, send_noting_status)
        finally:
            self._metrics.record(route, status, perf_counter() - start)

    def _route_of(self, path: str) -> str:
        if path in self._plain:
            return path
        return next((route for route, pattern in self._patterns.items() if pattern.match(path)), UNKNOWN_ROUTE)

    def _admit(self, scope: Scope, route: str) -> None:
        headers, hosts = dict(scope["headers"]), self._policy.hosts
        if hosts is not None and host_name(headers.get(b"host", b"").decode("latin-1")) not in hosts:
            raise Refusal(Code.unknown_host, "The Host header names another server. Add the name with --allow-host.")
        # A browser sends no key unasked, so only a server without keys would obey another site's page.
        if not self._policy.keys and scope["method"] not in ("GET", "HEAD") and _is_from_another_origin(headers):
            raise Refusal(Code.forbidden, "A page from another origin sent this. Use the server's own page, at /.")
        address = scope["client"][0] if scope.get("client") else ""
        scope["user"] = caller = self._policy.keys.identify(headers.get(b"authorization", b""), address)
        if (route, scope["method"]) in self._open:
            return
        if not self._limiter.admits(caller.identity):
            raise Refusal(Code.rate_limited, f"The limit is {self._limiter.rate:,} requests a second. Use batches.")
        caller.require(Role.READ)


def _is_from_another_origin(headers: Mapping[bytes, bytes]) -> bool:
    """By headers that no page can set, and that other clients leave out. The first also holds behind a proxy."""
    if site := headers.get(b"sec-fetch-site"):
        return site not in (b"same-origin", b"none")
    return b"origin" in headers and headers[b"origin"].partition(b"://")[2] != headers.get(b"host")


def host_name(host: str) -> str:
    """Without its port, or the brackets of an IPv6 address."""
    is_bare_ipv6 = host.count(":") > 1 and not host.startswith("[")
    return (host if is_bare_ipv6 else _PORT.sub("", host).strip("[]")).lower()
