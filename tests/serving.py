"""Real HTTP servers on free loopback ports: `luchs serve` in a process, or any application in a thread."""

import os
import re
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

import luchs
from luchs.server import Service
from luchs.server.listening import http_server
from luchs_lexicon_api.gate import Policy
from luchs_lexicon_api.keys import Keys
from samples import LUCHS

PATIENCE = int(os.environ.get("LUCHS_TEST_PATIENCE", 300))
READ_KEY, ADMIN_KEY = "read-0123456789abcdef", "admin-0123456789abcdef"


def eventually(condition):
    """The condition's first true value. The deadline is there only so that a failing test ends."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.05)
    return value


class Server(httpx.Client):
    """A client for one server. That of a `luchs serve` also has its `process` and its `log`."""

    def __init__(self, url, process=None, log=None):
        super().__init__(base_url=url, timeout=PATIENCE, trust_env=False)
        self.url, self.process, self.log = url, process, log

    def wait_for(self, **state):
        """Until /readyz says so, as in `wait_for(generation=2, model=True)`."""
        eventually(lambda: (ready := self.get("/readyz")).is_success and state.items() <= ready.json().items())


@contextmanager
def luchs_serve(*arguments, program=LUCHS, **variables):
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as stderr:
        command = [*program, "serve", "--port", "0", *map(str, arguments)]
        process = subprocess.Popen(command, stderr=stderr, env=os.environ | variables)

        def announcement():
            assert process.poll() is None, log.read_text()
            return re.search(r"Listening on (\S+)\n", log.read_text())

        try:
            with Server(eventually(announcement)[1], process, log) as server:
                yield server
        finally:
            process.kill()
            process.wait()


@contextmanager
def serving(app, port=0):
    with socket.create_server(("127.0.0.1", port)) as listener:
        uvicorn, url = http_server(app), f"http://127.0.0.1:{listener.getsockname()[1]}"
        # The event loop closes the socket that it is given.
        thread = threading.Thread(target=uvicorn.run, args=([listener.dup()],), daemon=True)
        thread.start()
        try:
            with Server(url) as server:
                yield server
        finally:
            uvicorn.should_exit = True
            thread.join()


@contextmanager
def service(index, model=None, *, port=0, broker=None, lexicon_api=None, around=lambda app: app, **policy):
    """Luchs's service in a thread, once it has looked for its index and model. `around` may wrap the application."""
    index = index if isinstance(index, luchs.Index) else luchs.open_index(index)
    assembled = Service(index, model, Policy(**policy), broker, lexicon_api)
    with assembled.reloading(patience=PATIENCE), serving(around(assembled.app), port) as server:
        yield server


@contextmanager
def admin_of(index, broker, **options):
    """A service that takes jobs, with a client that sends the admin key."""
    with service(index, broker=broker, keys=Keys([READ_KEY], [ADMIN_KEY]), **options) as server:
        server.headers["authorization"] = f"Bearer {ADMIN_KEY}"
        yield server


def error_of(response):
    """The status and code of an error, which must have the one shape."""
    assert response.headers["content-type"] == "application/json"
    assert response.json().keys() == {"error"}, response.text
    assert response.json()["error"].keys() == {"code", "message"}
    return response.status_code, response.json()["error"]["code"]
