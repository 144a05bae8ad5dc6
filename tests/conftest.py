import os
import secrets

import pytest
from hypothesis import settings

import luchs
from opensearch import temporary_opensearch
from redis_server import Redis
from samples import EXAMPLES

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_settings(tmp_path_factory):
    """No test sees the settings or the home of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("LUCHS_") and not name.startswith("LUCHS_TEST_")]:
            patch.delenv(name)
        patch.setenv("LUCHS_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    index = luchs.open_index(tmp_path_factory.mktemp("sample") / "index")
    index.add(EXAMPLES / "lists.jsonl")
    return index


@pytest.fixture(scope="session")
def sample_model(tmp_path_factory, sample_index):
    """The folder of a model trained on the sample, which no test may change."""
    folder = tmp_path_factory.mktemp("sample") / "model"
    luchs.train(EXAMPLES / "records.jsonl", folder, index=sample_index, jobs=1)
    return folder


@pytest.fixture(scope="session")
def opensearch():
    """One real server for the whole run, which no test may stop."""
    with temporary_opensearch() as server:
        yield server


@pytest.fixture
def engine_location(opensearch):
    """The URL of an index that does not exist yet."""
    return f"opensearch+{opensearch.url}/test-{secrets.token_hex(4)}"


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    """One real server for the whole run, which no test may stop."""
    with Redis(tmp_path_factory.mktemp("redis"), persistent=False) as server:
        yield server


@pytest.fixture
def broker(redis, tmp_path, monkeypatch):
    """The URL of an empty broker. It and a new home are set for this process and those that it starts."""
    redis.flush()
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("LUCHS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LUCHS_BROKER", redis.url)
    return redis.url
