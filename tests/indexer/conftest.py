import os
import secrets

import pytest

from engine_proxy import EngineProxy
from luchs_corpus.records import PhraseList
from luchs_indexer.embedded import EmbeddedIndex
from luchs_indexer.engine.connection import Connection
from luchs_indexer.engine.settings import API_KEY, CA_CERTS, Address

NAMED_SERVER = os.environ.get("LUCHS_TEST_INDEX_SERVER", "").rstrip("/")
STORES = ["embedded", "opensearch", "elasticsearch", *(["named"] if NAMED_SERVER else [])]


@pytest.fixture(scope="session")
def proxy(opensearch, tmp_path_factory):
    with EngineProxy(opensearch.url, tmp_path_factory.mktemp("proxy")) as proxy:
        yield proxy


@pytest.fixture(scope="module", params=STORES)
def new_location(request, tmp_path_factory):
    """Makes the locations of indexes that do not exist yet, in each kind of store in turn."""
    if request.param == "embedded":
        yield lambda: tmp_path_factory.mktemp("store") / "index"
        return

    if request.param == "opensearch":
        server, settings = f"opensearch+{request.getfixturevalue('opensearch').url}", {}
    elif request.param == "elasticsearch":
        proxy = request.getfixturevalue("proxy")
        server, settings = f"elasticsearch+{proxy.url}", {API_KEY: proxy.api_key, CA_CERTS: proxy.authority}
    else:
        server = NAMED_SERVER
        settings = {name: os.environ.get(name.replace("LUCHS_", "LUCHS_TEST_"), "") for name in (API_KEY, CA_CERTS)}
    prefix = f"luchs-test-{secrets.token_hex(4)}"
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        yield lambda: f"{server}/{prefix}-{secrets.token_hex(4)}"
        connection = Connection(Address.parse(f"{server}/{prefix}"))
        for index in connection.request("GET", f"/{prefix}-*/_alias"):
            connection.request("DELETE", f"/{index}")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def cities():
    return [
        PhraseList(["Rome", "Mantua", "Turin"], "https://a.example/italy", "Cities"),
        PhraseList(["Rome", "Paris", "Oslo", "Bern"], "https://b.example/capitals"),
    ]


@pytest.fixture
def rivers():
    return [PhraseList(["Po", "Tiber", "Arno"], "https://a.example/rivers")]


@pytest.fixture
def index(folder, cities):
    index = EmbeddedIndex(folder)
    index.add(cities)
    return index
