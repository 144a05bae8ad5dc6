"""Web sites on loopback addresses, which behave as badly as a test asks."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

STAND_IN_DNS = Path(__file__).parent / "crawler" / "stand_in_dns"


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    """A value of None leaves a usual header out."""
    pause: float = 0


class Asked(NamedTuple):
    path: str
    time: float
    headers: dict


def page(topic="", links=(), head=""):
    """A page with these links and, if it has a topic, one list whose first item is "<topic> apple"."""
    items = "".join(f"<li>{topic} {fruit}</li>" for fruit in ["apple", "cherry", "fig", "plum", "quince"])
    anchors = " ".join(f'<a href="{link}">more</a>' for link in links)
    content = f"<h1>Fruit</h1><ul>{items}</ul>" if topic else ""
    return f"<!doctype html><html><head>{head}</head><body><main>{content}<p>{anchors}</p></main></body></html>"


def topics(index):
    """The topics of the pages whose lists are in an index."""
    return {each.items[0].removesuffix(" apple") for each in index.export()}


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def offline(**names):
    """Variables under which a new Python process resolves only 127.x.x.x and these made-up names under `.test`."""
    answers = " ".join(f"{name}.test={address}" for name, address in names.items())
    path = os.pathsep.join(filter(None, [str(STAND_IN_DNS), os.environ.get("PYTHONPATH")]))
    return {"PYTHONPATH": path, "STAND_IN_DNS": answers}


class Site:
    """Serves `routes` until it is closed, and 404 elsewhere.

    A route is HTML, a `Reply`, a list of those to give in turn with the last repeating, or a function that takes the
    request's handler and either returns one of those or writes to the socket itself.
    """

    def __init__(self, routes=None, address="127.0.0.1", tls=None):
        self.routes = routes or {}
        self.requests = []
        self.connections = 0
        self.closed = threading.Event()
        self._server = _Server((address, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self._server.server_port
        self.host = f"{address}:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=[0.1], daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def server_bind(self):
        """Without the reverse lookup of the address that HTTPServer makes."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def verify_request(self, request, client_address):
        self.site.connections += 1
        return True


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(OSError):  # A crawler may hang up at any time.
            super().handle()

    def do_GET(self):
        site = self.server.site
        site.requests.append(Asked(self.path, time.monotonic(), dict(self.headers)))
        route = site.routes.get(self.path, Reply(status=404))
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        if callable(route):
            route = route(self)
        if route is not None:
            self._send(route if isinstance(route, Reply) else Reply(route))

    def _send(self, reply):
        self.server.site.closed.wait(reply.pause)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
