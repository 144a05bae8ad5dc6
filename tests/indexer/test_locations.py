import subprocess
import sys

import pytest

from luchs_corpus.errors import SettingError
from luchs_indexer.engine.settings import API_KEY, CA_CERTS, GENERATIONS
from luchs_indexer.locations import open_store, shown_location


@pytest.mark.parametrize(
    ("location", "shown"),
    [
        ("some/folder@2", "some/folder@2"),
        ("opensearch+https://me:secret@host:9200/lists", "opensearch+https://host:9200/lists"),
        ("opensearch+https://me:se@cr/e#t@host/lists", "opensearch+https://host/lists"),
        ("https://host/api?key=secret", "https://host/api"),
    ],
)
def test_credentials_are_not_shown(location, shown):
    assert shown_location(location) == shown


@pytest.mark.parametrize(
    "location",
    [
        "ftp://me:secret@127.0.0.1/lists",
        "elasticsearch://me:secret@127.0.0.1/lists",
        "opensearch+http://me:secret@127.0.0.1:9200",
        "opensearch+http://me:secret@127.0.0.1:9200/Lists",
        "opensearch+http://me:secret@127.0.0.1:9200/lists.*",
        "opensearch+http://me:secret@127.0.0.1:port/lists",
        "opensearch+http://me:secret/@127.0.0.1/lists",
        "opensearch+http:///lists",
    ],
)
def test_a_wrong_url_is_explained_without_its_password(location):
    with pytest.raises(SettingError, match="HOST:PORT/NAME") as error:
        open_store(location)
    assert "secret" not in str(error.value)
    assert error.value.__context__ is None


@pytest.mark.parametrize(("name", "value"), [(API_KEY, "a\nb"), (CA_CERTS, "missing.pem"), (GENERATIONS, "1")])
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingError, match=name):
        open_store("opensearch+https://127.0.0.1:9200/lists")


def test_a_folder_needs_no_client():
    script = "import sys, luchs_indexer.locations as l; l.open_store('index'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"elasticsearch", "opensearchpy"} & set(modules)
