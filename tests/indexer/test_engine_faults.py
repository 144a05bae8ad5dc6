"""Engines that refuse, lose documents or die, and publishers that stall."""

import json
import logging
import secrets
from contextlib import nullcontext

import httpx
import pytest

from luchs_corpus.errors import StoreError
from luchs_corpus.records import PhraseList
from luchs_indexer.engine import connection, lease, upload
from luchs_indexer.engine import index as index_module
from luchs_indexer.engine.settings import API_KEY, CA_CERTS, GENERATIONS
from luchs_indexer.locations import open_store
from luchs_indexer.tiers import tiers
from opensearch import temporary_opensearch


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(connection, "PAUSES", (0.01,))
    monkeypatch.setattr(connection, "BULK_PAUSES", (0.01, 0.01))


@pytest.fixture
def name():
    return f"test-{secrets.token_hex(4)}"


@pytest.fixture(params=["elasticsearch", "opensearch"])
def secured(request, proxy, name, monkeypatch):
    """A location behind the proxy, for each client."""
    monkeypatch.setenv(API_KEY, proxy.api_key)
    monkeypatch.setenv(CA_CERTS, proxy.authority)
    return f"{request.param}+{proxy.url}/{name}"


@pytest.fixture
def store(opensearch, name, cities):
    store = open_store(f"opensearch+{opensearch.url}/{name}")
    store.add(cities)
    return store


@pytest.fixture
def engine(opensearch):
    with httpx.Client(base_url=opensearch.url, trust_env=False, timeout=60) as client:
        yield client


def held(store):
    return list(store.snapshot().lists())


def indexes(engine, name):
    return sorted(engine.get(f"/{name}.*,-{name}.lock/_alias").json())


def failing_first_item(proxy, monkeypatch, statuses):
    """The first document of a bulk request is not written, and is answered with each of `statuses` in turn."""
    forward, statuses = proxy.forward, list(statuses)

    def faulty(method, path, body, media_type):
        if "_bulk" not in path or not statuses:
            return forward(method, path, body, media_type)
        rest = body.split(b"\n", 2)[2]
        items = json.loads(forward(method, path, rest, media_type)[1])["items"] if rest else []
        first = {"index": {"status": statuses.pop(0), "error": {"type": "refusal", "reason": "made up"}}}
        return 200, json.dumps({"items": [first, *items]}).encode()

    monkeypatch.setattr(proxy, "forward", faulty)


def test_a_document_that_a_busy_engine_refuses_is_sent_again(secured, proxy, monkeypatch, cities):
    failing_first_item(proxy, monkeypatch, [429, 503])
    store = open_store(secured)
    store.add(cities)
    assert held(store) == cities


@pytest.mark.parametrize(
    ("statuses", "message"), [([400], "400: refusal: made up"), ([429] * 3, "answered 429"), ([201], "holds 11 of")]
)
@pytest.mark.parametrize("secured", ["elasticsearch"], indirect=True)
def test_a_lost_document_stops_the_load(store, secured, proxy, engine, name, monkeypatch, rivers, statuses, message):
    failing_first_item(proxy, monkeypatch, statuses)
    with pytest.raises(StoreError, match=message):
        open_store(secured).add(rivers)
    assert store.current() == len(indexes(engine, name)) == 1


def test_credentials_and_certificates_are_checked_and_never_shown(store, secured, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(API_KEY, "wrong-s3cret")
    assert open_store(secured.replace("//", "//luchs:s3cret%2Fword@")).current() == 1
    for location in (secured, secured.replace("//", "//luchs:wrong-s3cret@")):
        with pytest.raises(StoreError, match="refused the credentials") as error:
            open_store(location).current()
        assert "s3cret" not in str(error.value) + caplog.text
    monkeypatch.delenv(CA_CERTS)
    with pytest.raises(StoreError, match=f"Cannot trust .*{CA_CERTS}"):
        open_store(secured).current()


def test_the_wrong_product_is_named(opensearch, name):
    with pytest.raises(StoreError, match=r"begin the URL with opensearch\+"):
        open_store(f"elasticsearch+{opensearch.url}/{name}").current()


def test_someone_elses_index_is_left_alone(opensearch, engine, name, cities):
    engine.put(f"/{name}").raise_for_status()
    with pytest.raises(StoreError, match="something other than a list index"):
        open_store(f"opensearch+{opensearch.url}/{name}").add(cities)
    assert list(engine.get(f"/{name}*/_alias").json()) == [name]


def test_an_unknown_format_version_is_refused(store, engine, name, rivers):
    engine.put(f"/{name}/_mapping", json={"_meta": {"format": 99}}).raise_for_status()
    for use in (store.snapshot, lambda: store.add(rivers)):
        with pytest.raises(StoreError, match="format version 99"):
            use()


def test_a_deleted_document_is_noticed_and_never_built_upon(store, engine, name, rivers):
    engine.delete(f"/{name}/_doc/l00000000?refresh=true").raise_for_status()
    for use in (lambda: store.add(rivers), lambda: store.snapshot().postings(["rome"])):
        with pytest.raises(StoreError, match="damaged"):
            use()


def test_old_generations_are_deleted_and_their_readers_told(engine_location, monkeypatch, cities, rivers):
    monkeypatch.setenv(GENERATIONS, "2")
    store = open_store(engine_location)
    store.add(cities)
    first = store.snapshot()
    store.add(rivers)
    store.remove_host("b.example")
    assert store.snapshot(2).stats().lists == 3
    with pytest.raises(StoreError, match=f"replaced while in use.*{GENERATIONS}"):
        tiers(first, ["Rome"])


def test_a_dead_publishers_turn_and_index_are_taken_over(store, engine, name, monkeypatch, rivers):
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0.3)
    engine.put(f"/{name}.lock/_doc/publisher", json={}).raise_for_status()
    engine.put(f"/{name}.2.00000000").raise_for_status()
    assert store.add(rivers) == len(indexes(engine, name)) == 2


@pytest.mark.parametrize("is_first_load", [True, False])
def test_a_publisher_that_lost_its_turn_cannot_undo_another(
    engine_location, monkeypatch, cities, rivers, is_first_load
):
    store, before = open_store(engine_location), [] if is_first_load else cities
    if before:
        store.add(before)

    def overtaken(*arguments):
        monkeypatch.setattr(index_module, "upload", upload.upload)
        store.add(rivers)
        upload.upload(*arguments)

    monkeypatch.setattr(index_module, "turn_to_publish", nullcontext)
    monkeypatch.setattr(index_module, "upload", overtaken)
    with pytest.raises(StoreError, match="another publisher came first"):
        store.add([PhraseList(["a", "b", "c"])])
    assert held(store) == before + rivers


@pytest.mark.slow
def test_an_engine_that_dies_mid_load_leaves_the_index_whole_and_a_rerun_completes_it(monkeypatch, cities):
    lists = [PhraseList(["Rome", f"a{number}", f"b{number}"]) for number in range(2000)]
    monkeypatch.setattr(upload, "BYTES_PER_REQUEST", 50_000)
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 1)
    with temporary_opensearch() as server:
        store = open_store(f"opensearch+{server.url}/lists")
        store.add(cities)
        before, actions = tiers(store.snapshot(), ["Rome"]), upload.bulk_actions

        def fatal(snapshot):
            for number, action in enumerate(actions(snapshot)):
                if number == 1500:
                    server.kill()
                yield action

        with monkeypatch.context() as patch, pytest.raises(StoreError, match="Cannot reach"):
            patch.setattr(upload, "bulk_actions", fatal)
            store.add(lists)
        server.start()
        assert (tiers(store.snapshot(), ["Rome"]), held(store)) == (before, cities)
        assert store.add(lists) == 2
        assert held(store) == cities + lists
