"""The ways to reach a feature. `opened` starts what one needs, and gives a function that runs a case through it."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from io import StringIO
from pathlib import Path

from redis_server import Redis
from samples import LUCHS
from serving import ADMIN_KEY, luchs_serve
from workers import worker


class Interface:
    name: str
    slow = False
    """If so, it is spared the largest size."""


@dataclass
class Python(Interface):
    """A call in a process of its own, whose imports a first call has paid for."""

    call: Callable
    name: str = "Python"

    @contextmanager
    def opened(self, first):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_pools_as_usual) as process:
            yield warmed(lambda case: process.submit(self.call, case).result(), first)


@dataclass
class Baseline(Python):
    """The same work without Luchs, on one core."""

    slow: bool = True


@dataclass
class Command(Interface):
    """A new process each time. The arguments name a case's fields in braces."""

    arguments: str
    name = "command line"

    @contextmanager
    def opened(self, first):
        yield self.run

    def run(self, case, *more):
        command = [*LUCHS, *(word.format_map(case._asdict()) for word in self.arguments.split()), *more]
        ended = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if ended.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{ended.stderr}")


class Queue(Command):
    """The command with --queue, and a worker that is already running."""

    name = "queue"

    @contextmanager
    def opened(self, first):
        with broker_with_worker(first) as broker:
            yield lambda case: self.run(case, "--queue", "--broker", broker)


@dataclass
class Http(Interface):
    """Requests, one after another, to a server that has answered once before."""

    call: Callable
    name = "HTTP"

    @contextmanager
    def opened(self, first):
        served = [word for name in ("index", "model") if (path := getattr(first, name)) for word in (f"--{name}", path)]
        with client_of(*served) as client:
            yield warmed(partial(self.call, client), first)


class HttpJob(Http):
    """A job that is submitted over HTTP, and asked after until it ends. `call` gives its request."""

    name = "HTTP job"

    @contextmanager
    def opened(self, first):
        index = ["--index", first.index] if first.index else []
        with broker_with_worker(first) as broker, client_of("--broker", broker, *index) as client:
            yield partial(self.run, client)

    def run(self, client, case):
        job = client.post("/v1/jobs", json=self.call(client, case)).json()
        while job["state"] in ("queued", "running"):
            time.sleep(0.05)
            job = client.get(f"/v1/jobs/{job['id']}").json()
        if job["state"] != "succeeded":
            sys.exit(f"A job failed: {job['errors']}")


def _start_pools_as_usual():
    """A spawned process would spawn its own workers too, which a user's script does not."""
    multiprocessing.set_start_method(None, force=True)


def warmed(run, first):
    with first.with_output() as case:
        run(case)
    return run


@contextmanager
def client_of(*arguments):
    def require_success(response):
        if response.is_error:
            sys.exit(f"{response.url} failed: {response.read().decode()}")

    with luchs_serve(*arguments, LUCHS_ADMIN_KEYS=ADMIN_KEY) as client:
        client.get("/healthz")
        client.headers["authorization"] = f"Bearer {ADMIN_KEY}"
        client.event_hooks["response"].append(require_success)
        yield client


@contextmanager
def broker_with_worker(case):
    own_site = case.input if isinstance(case.input, str) else ""
    with (
        Redis(Path(os.environ["LUCHS_HOME"], "redis"), persistent=False) as redis,
        redirect_stdout(StringIO()),  # A worker's log is printed when it ends.
        worker("--jobs", case.cores, LUCHS_BROKER=redis.url, LUCHS_CRAWL_ALLOW=own_site),
    ):
        yield redis.url
