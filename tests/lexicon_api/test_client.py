import pickle
import shutil
import socket
import subprocess
import sys
from functools import partial

import pytest
from starlette.responses import Response

import luchs
from luchs_corpus.errors import SettingError, StoreError, UnavailableError
from luchs_indexer.queries import Query, TierQuery
from luchs_lexicon_api import asking
from luchs_lexicon_api.client import RemoteLexicons
from luchs_lexicon_api.keys import Keys
from luchs_lexicon_api.limits import Limits
from samples import EXAMPLES
from serving import READ_KEY, service, serving

FRANCE = [TierQuery(["France"])]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(asking, "FIRST_PAUSE", 0.001)


@pytest.fixture
def index(tmp_path):
    index = luchs.open_index(tmp_path / "index")
    index.add(EXAMPLES / "lists.jsonl")
    return index


def publish(index, number):
    return index.add(luchs.PhraseList(["France", "Narnia", "Mordor", "Gondor", f"Zone {'I' * number}"]))


def failing(statuses, app):
    """Answers with each of the statuses, for as long as there are any."""

    async def wrapped(scope, receive, send):
        await (Response("Sorry", statuses.pop()) if statuses else app)(scope, receive, send)

    return wrapped


@pytest.mark.parametrize("limits", [Limits(), Limits(batch=2), Limits(body_bytes=200), Limits(answer_phrases=200)])
def test_answers_are_the_local_ones_whatever_the_limits(sample_index, limits):
    local, seeds = sample_index.lexicons(), [each.items[:2] for each in sample_index.export()]
    tier_queries, queries = [*map(TierQuery, seeds)], [*map(Query, seeds)]
    with service(sample_index, limits=limits) as server:
        remote = RemoteLexicons(server.url + "/")
        assert remote.tiers(tier_queries) == local.tiers(tier_queries)
        assert remote.expand(queries) == local.expand(queries)
        assert remote.tiers([]) == []
    assert (remote.stats(), remote.fingerprint) == (local.stats(), local.fingerprint)


def test_the_default_limits_admit_the_queries_of_a_large_training_run(sample_index):
    seeds = ["France", *(f"a rather long value of an attribute, number {number}" for number in range(5000))]
    queries = [TierQuery(seeds)] * 18 + [TierQuery(["Nepal", str(number)]) for number in range(250)]
    with service(sample_index) as server:
        assert RemoteLexicons(server.url).tiers(queries) == sample_index.lexicons().tiers(queries)


@pytest.mark.parametrize(
    ("query", "cause"),
    [(TierQuery([], 0), "Cannot make 0 tiers"), (TierQuery([*"abc"]), "2 seeds"), (TierQuery(["\udcff"]), "Unicode")],
)
def test_a_bad_query_is_a_setting_error(sample_index, query, cause):
    with service(sample_index, limits=Limits(seeds=2)) as server, pytest.raises(SettingError, match=cause):
        RemoteLexicons(server.url).tiers([*FRANCE, query])


def test_it_keeps_to_its_generation_through_many_loads(index):
    expected = index.lexicons().tiers(FRANCE)
    with service(index.location) as server:
        remote = RemoteLexicons(server.url)
        for number in (1, 2, 3):
            server.wait_for(generation=publish(index, number))
        assert pickle.loads(pickle.dumps(remote)).tiers(FRANCE) == expected
        assert RemoteLexicons(server.url).tiers(FRANCE) == index.lexicons().tiers(FRANCE) != expected


def test_a_server_opens_the_previous_generation_on_request(index):
    expected = index.lexicons().tiers(FRANCE)
    publish(index, 1)
    with service(index.location) as server:
        assert RemoteLexicons(server.url, generation=1).tiers(FRANCE) == expected


def test_it_fails_when_another_index_has_its_generations_number(index):
    with service(index.location) as server:
        remote = RemoteLexicons(server.url)
    shutil.rmtree(index.location)
    assert publish(luchs.open_index(index.location), 1) == remote.generation
    with service(index.location, port=server.base_url.port), pytest.raises(StoreError, match="no longer has gen"):
        remote.tiers(FRANCE)


def test_it_outlasts_failures(sample_index):
    statuses = []
    with service(sample_index, around=partial(failing, statuses)) as server:
        remote = RemoteLexicons(server.url)
        statuses += [429, 500, 502, 503]
        assert remote.tiers(FRANCE) == sample_index.lexicons().tiers(FRANCE)
    assert not statuses


def test_it_outlasts_a_restart(sample_index, monkeypatch):
    with service(sample_index) as server:
        remote = RemoteLexicons(server.url)
    restarted, pauses = service(sample_index, port=server.base_url.port), []

    def pause(seconds):
        pauses.append(seconds)
        if len(pauses) == 3:
            restarted.__enter__()

    monkeypatch.setattr(asking, "time", type("Clock", (), {"monotonic": lambda: 0, "sleep": pause}))
    try:
        assert remote.tiers(FRANCE) == sample_index.lexicons().tiers(FRANCE)
    finally:
        restarted.__exit__(None, None, None)
    assert len(pauses) == 3 and pauses[2] > pauses[0]


def test_it_gives_up_on_an_api_that_stays_down(monkeypatch):
    monkeypatch.setenv("LUCHS_API_PATIENCE", "0.05")
    with socket.socket() as deaf, pytest.raises(UnavailableError, match="still unavailable"):
        deaf.bind(("127.0.0.1", 0))
        RemoteLexicons(f"http://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("status", [200, 302, 404])
def test_another_kind_of_server_is_named_as_such(status):
    with serving(Response("<html>", status)) as server, pytest.raises(StoreError, match="not answer like a lexicon"):
        RemoteLexicons(server.url)


def test_the_key_is_sent_but_never_shown(sample_index, monkeypatch):
    with service(sample_index, keys=Keys([READ_KEY])) as server:
        for key in ["", "secret-but-wrong", "secret\nin two lines"]:
            monkeypatch.setenv("LUCHS_API_KEY", key)
            with pytest.raises(SettingError, match="LUCHS_API_KEY") as refusal:
                RemoteLexicons(server.url)
            assert "secret" not in str(refusal.value)
        monkeypatch.setenv("LUCHS_API_KEY", READ_KEY + "\n")
        remote = RemoteLexicons(server.url)
        assert remote.tiers(FRANCE)[0].similar_lists
    assert READ_KEY not in remote.name and READ_KEY.encode() not in pickle.dumps(remote)


@pytest.mark.parametrize("url", ["http://", "http://me:secret@host.invalid", "http://host.invalid:secret"])
def test_a_bad_url_is_refused_without_being_shown(url):
    with pytest.raises(SettingError) as refusal:
        RemoteLexicons(url)
    assert "secret" not in str(refusal.value)


def test_the_client_imports_no_server():
    code = "import sys, luchs_lexicon_api.client; print({'fastapi', 'starlette', 'uvicorn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
