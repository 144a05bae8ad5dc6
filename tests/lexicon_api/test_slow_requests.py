import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial

import pytest

from luchs_indexer.lexicons import StoreLexicons
from luchs_lexicon_api import generations, lanes
from serving import PATIENCE, error_of, service

STUCK = {"seeds": ["stuck"]}
LONG = {"seeds": ["stuck"] * 100}


@contextmanager
def stuck_requests(monkeypatch, send, number):
    """Requests whose work has begun, and cannot end until the block does."""
    begun, released, tiers = threading.Event(), threading.Event(), StoreLexicons.tiers

    def held_up(lexicons, queries):
        if "stuck" in queries[0].seeds:
            begun.set()
            released.wait()
        return tiers(lexicons, queries)

    monkeypatch.setattr(StoreLexicons, "tiers", held_up)
    with ThreadPoolExecutor(number) as pool:
        try:
            requests = [pool.submit(send) for _ in range(number)]
            assert begun.wait(PATIENCE)
            yield requests
        finally:
            released.set()


@pytest.mark.parametrize(
    ("path", "body", "in_memory"),
    [
        ("/v1/tiers", LONG, True),
        ("/v1/tiers/batch", {"queries": [STUCK, STUCK]}, True),
        ("/v1/tiers/batch", {"queries": [LONG]}, True),
        ("/v1/tiers", LONG, False),
        ("/v1/tiers", STUCK, False),
    ],
)
def test_others_are_answered_while_requests_are_stuck(sample_index, monkeypatch, path, body, in_memory):
    if not in_memory:
        monkeypatch.setattr(generations, "VERIFIED_ON_OPENING", 0)
    with service(sample_index) as server:
        with stuck_requests(monkeypatch, partial(server.post, path, json=body), 8) as requests:
            assert server.post("/v1/expand", json={"seeds": ["France", "Spain"]}).json()["phrases"]
            assert server.post("/v1/expand/batch", json={"queries": [{"seeds": ["France"]}]}).json()["answers"]
            assert server.get("/healthz").is_success
            assert not any(request.done() for request in requests)
        assert all(request.result().is_success for request in requests)


def test_a_batch_is_answered_while_another_is_stuck(sample_index, monkeypatch):
    with service(sample_index) as server, stuck_requests(monkeypatch, partial(server.post, "/v1/tiers", json=LONG), 1):
        assert server.post("/v1/tiers/batch", json={"queries": [{"seeds": ["France"]}] * 2}).is_success


def test_a_full_lane_refuses_until_it_has_room(sample_index, monkeypatch):
    lane = lanes.Lane
    monkeypatch.setattr(lanes, "Lane", lambda threads, room: lane(1, 2))
    with service(sample_index) as server:
        send = partial(server.post, "/v1/tiers", json=LONG)
        with stuck_requests(monkeypatch, send, 3) as requests:
            assert error_of(next(as_completed(requests)).result()) == (503, "unavailable")
        assert send().is_success


def test_others_are_answered_while_a_body_trickles_in(sample_index):
    with service(sample_index) as server, socket.create_connection(("127.0.0.1", server.base_url.port)) as slow:
        slow.sendall(b"POST /v1/tiers HTTP/1.1\r\nHost: localhost\r\nContent-Length: 12\r\n\r\n{")
        assert server.post("/v1/tiers", json={"seeds": ["France"]}).is_success
        slow.sendall(b'"seeds":[]}')
        assert slow.makefile("rb").readline().startswith(b"HTTP/1.1 200")
