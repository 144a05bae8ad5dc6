import json
import socket

import msgspec
import pytest

from luchs_indexer.lexicons import StoreLexicons
from luchs_indexer.queries import Query, TierQuery
from luchs_lexicon_api import operations
from luchs_lexicon_api.limits import Limits
from serving import error_of, service

SEEDS = ["France", "Spain", "Atlantis"]
SMALL = Limits(body_bytes=500, seeds=4, top=60, batch=3, answer_phrases=100)


@pytest.fixture(scope="module")
def server(sample_index):
    with service(sample_index, limits=SMALL) as server:
        yield server


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("expand", Query(SEEDS)),
        ("expand", Query(SEEDS, top=1, not_=["Japan"], evidence=True)),
        ("expand", Query(SEEDS, ranking="paper")),
        ("tiers", TierQuery(SEEDS, 2)),
        ("tiers", TierQuery(SEEDS, thresholds=[0.2])),
        ("tiers", TierQuery([])),
    ],
)
def test_answers_are_those_of_the_index(server, sample_index, name, query):
    [expected] = as_json(getattr(sample_index.lexicons(), name)([query]))
    assert server.post(f"/v1/{name}", json=as_json(query)).json() == expected
    assert server.post(f"/v1/{name}/batch", json={"queries": [as_json(query)]}).json() == {"answers": [expected]}


def test_stats_give_the_counts_the_fingerprint_and_the_limits(server, sample_index):
    more = {"fingerprint": sample_index.lexicons().fingerprint, "limits": as_json(SMALL)}
    assert server.get("/v1/stats").json() == as_json(sample_index.stats()) | more


@pytest.mark.parametrize(
    ("path", "body", "error"),
    [
        ("/v1/expand", b"", (400, "bad_request")),
        ("/v1/expand", b'{"seeds": [', (400, "bad_request")),
        ("/v1/expand", b'{"seeds": ["\xff"]}', (400, "bad_request")),
        ("/v1/expand", b'{"seeds": ["\\ud800"]}', (400, "bad_request")),
        ("/v1/expand", {}, (422, "invalid")),
        ("/v1/expand", {"seeds": "France"}, (422, "invalid")),
        ("/v1/expand", {"seeds": SEEDS, "tpo": 5}, (422, "invalid")),
        ("/v1/tiers", {"seeds": SEEDS, "tiers": 0}, (422, "invalid")),
        ("/v1/tiers", {"seeds": SEEDS, "thresholds": [2]}, (422, "invalid")),
        ("/v1/tiers?generation=first", {"seeds": SEEDS}, (422, "invalid")),
        ("/v1/tiers?generation=0", {"seeds": SEEDS}, (422, "invalid")),
        ("/v1/tiers?generation=7", {"seeds": SEEDS}, (410, "generation_gone")),
        ("/v1/tiers?fingerprint=other", {"seeds": SEEDS}, (410, "generation_gone")),
        ("/v1/expand", {"seeds": ["x" * 500]}, (413, "too_large")),
        ("/v1/expand", {"seeds": SEEDS, "not": ["a", "b"]}, (413, "too_large")),
        ("/v1/expand", {"seeds": SEEDS, "top": 61}, (413, "too_large")),
        ("/v1/tiers", {"seeds": SEEDS, "tiers": 50}, (413, "too_large")),
        ("/v1/tiers/batch", {"queries": [{"seeds": []}] * 4}, (413, "too_large")),
        ("/v1/tiers/batch", {"queries": [{"seeds": [*"abcde"]}]}, (413, "too_large")),
        ("/v1/nothing", {}, (404, "not_found")),
        ("/v1/stats", {}, (405, "method_not_allowed")),
    ],
)
def test_every_refusal_has_the_one_shape(server, path, body, error):
    assert error_of(server.post(path, content=body if isinstance(body, bytes) else json.dumps(body))) == error


def test_a_request_may_reach_each_limit(server):
    query = {"seeds": ["a", "b", "c"], "not": ["d"], "top": 60}
    response = server.post("/v1/expand/batch", content=json.dumps({"queries": [query] * 3}).ljust(500))
    assert len(response.json()["answers"]) == 3


def test_a_wrong_method_is_told_the_right_one(server):
    assert server.get("/v1/expand").headers["allow"] == "POST"


def test_a_batch_names_its_bad_query(server):
    response = server.post("/v1/tiers/batch", json={"queries": [{"seeds": []}, {"seeds": [], "tiers": 0}]})
    assert "$.queries[1]" in response.json()["error"]["message"]


def test_a_body_that_states_no_length_is_limited_too(server):
    assert error_of(server.post("/v1/expand", content=iter([b" " * 300] * 2))) == (413, "too_large")


def test_a_body_that_stalls_is_given_up(server, monkeypatch):
    monkeypatch.setattr(operations, "SECONDS_TO_SEND_A_BODY", 0.01)
    with socket.create_connection(("127.0.0.1", server.base_url.port)) as connection:
        connection.sendall(b"POST /v1/expand HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 408")


def test_a_bug_is_logged_but_not_shown(server, monkeypatch, caplog):
    monkeypatch.setattr(StoreLexicons, "tiers", lambda *_: 1 / 0)
    response = server.post("/v1/tiers", json={"seeds": SEEDS})
    assert error_of(response) == (500, "internal")
    assert "division" in caplog.text and "division" not in response.text


def test_metrics_count_by_route_and_never_by_what_a_caller_wrote(sample_index):
    with service(sample_index) as server:
        for number in range(3):
            server.post("/v1/expand", json={"seeds": SEEDS})
            server.get(f"/unheard-of/{number}")
        metrics = server.get("/metrics").text
    assert 'luchs_http_requests_total{route="/v1/expand",status="200"} 3.0' in metrics
    assert 'luchs_http_requests_total{route="other",status="404"} 3.0' in metrics
    assert 'luchs_http_request_seconds_count{route="/v1/expand"} 3.0' in metrics
    assert "luchs_index_generation 1.0" in metrics
    assert "unheard" not in metrics
