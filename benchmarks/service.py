"""What HTTP adds to a top-50 expansion, and how many of them one server process answers in a second.

python benchmarks/service.py INDEX REQUESTS

Each query is three phrases of one of the index's lists, and the server never sees a query twice.
"""

import argparse
import asyncio
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from statistics import median, quantiles

import msgspec
import uvloop

import luchs
from luchs_indexer.queries import Query

CONTENT_LENGTH = re.compile(rb"content-length: (\d+)")
SEEDS, WARM_UP, MOST_TIMED_ALONE = 3, 100, 2000


def distinct_queries(index: luchs.Index, number: int) -> list[Query]:
    lists, rng = [each.items for each in index.export() if len(each.items) >= SEEDS], random.Random(0)
    seeds: dict[frozenset[str], list[str]] = {}
    for _ in range(20 * number):
        drawn = rng.sample(rng.choice(lists), SEEDS)
        seeds[frozenset(drawn)] = drawn
        if len(seeds) == number:
            return [Query(each, top=50) for each in seeds.values()]
    sys.exit(f"The index is too small for {number:,} different queries.")


@contextmanager
def server(index: str) -> Iterator[tuple[int, int]]:
    """The port and process id of `luchs serve`, with its default settings."""
    command = [sys.executable, "-m", "luchs", "serve", "--index", index, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            if not (listening := next((line for line in process.stderr if "Listening" in line), "")):
                sys.exit("The server did not start. Try `luchs serve` by itself.")
            process.stderr.close()  # A pipe that nobody reads could fill, and stall the server.
            yield int(listening.rpartition(":")[2]), process.pid
        finally:
            process.terminate()


@asynccontextmanager
async def connection(port: int) -> AsyncIterator:
    """Just enough HTTP, since a full client would cost more than the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def ask(query: Query) -> tuple[int, bytes]:
        body = msgspec.json.encode(query)
        writer.write(b"POST /v1/expand HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        async with asyncio.timeout(60):
            head = await reader.readuntil(b"\r\n\r\n")
            return int(head.split()[1]), await reader.readexactly(int(CONTENT_LENGTH.search(head)[1]))

    try:
        yield ask
    finally:
        writer.close()


async def latency(index: luchs.Index, port: int, queries: list[Query]) -> None:
    """Each query goes both ways in turn, so that a busy moment on the machine hits both alike."""
    lexicons, local, remote, differing = index.lexicons(), [], [], 0
    async with connection(port) as ask:
        for query in queries:
            start = time.perf_counter()
            [expected] = lexicons.expand([query])
            middle = time.perf_counter()
            _, body = await ask(query)
            remote.append(1000 * (time.perf_counter() - middle))
            local.append(1000 * (middle - start))
            differing += body != msgspec.json.encode(expected)
    for name, times in ("in process", local[WARM_UP:]), ("over HTTP", remote[WARM_UP:]):
        print(f"{name}: median {median(times):.2f} ms, 99th percentile {quantiles(times, n=100)[-1]:.2f} ms")
    print(f"HTTP adds {median(remote[WARM_UP:]) - median(local[WARM_UP:]):.2f} ms; {differing} answers differ")


async def throughput(port: int, pid: int, queries: list[Query], connections: int) -> None:
    pending, statuses = iter(queries), Counter()

    async def keep_asking() -> None:
        async with connection(port) as ask:
            for query in pending:
                status, _ = await ask(query)
                statuses[status] += 1

    start, cpu_before = time.perf_counter(), cpu_seconds(pid)
    await asyncio.gather(*(keep_asking() for _ in range(connections)))
    seconds, cpu = time.perf_counter() - start, cpu_seconds(pid) - cpu_before
    print(
        f"{len(queries):,} requests on {connections} connections: {len(queries) / seconds:,.0f} a second, "
        f"{1000 * cpu / len(queries):.2f} ms of the server's CPU each, {len(queries) - statuses[200]} errors"
    )


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("requests", type=int)
    parser.add_argument("--connections", type=int, default=8)
    arguments = parser.parse_args()
    index = luchs.open_index(arguments.index)
    alone = WARM_UP + min(arguments.requests, MOST_TIMED_ALONE)
    queries = distinct_queries(index, alone + arguments.requests)
    with server(arguments.index) as (port, pid):
        uvloop.run(latency(index, port, queries[:alone]))
        uvloop.run(throughput(port, pid, queries[alone:], arguments.connections))


if __name__ == "__main__":
    main()
