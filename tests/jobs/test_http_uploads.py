import shutil
import socket
import sqlite3
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from luchs.jobs.uploads import Upload, store, uploads_folder
from luchs.settings import home
from luchs_lexicon_api import operations
from luchs_lexicon_api.limits import Limits
from serving import ADMIN_KEY, admin_of, error_of, eventually

LIMIT = 1 << 20


@pytest.fixture
def server(broker):
    with admin_of(home() / "index", broker, limits=Limits(body_bytes=1000, upload_bytes=LIMIT)) as server:
        yield server


def stored():
    return [path for path in uploads_folder().glob("*/*") if path.is_file()]


@contextmanager
def half_sent(server):
    head = f"PUT /v1/uploads/a.txt HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {ADMIN_KEY}\r\n"
    with socket.create_connection(("127.0.0.1", server.base_url.port)) as connection:
        connection.sendall(f"{head}Content-Length: {LIMIT}\r\n\r\n".encode() + bytes(LIMIT // 2))
        yield connection


def test_the_same_file_gets_the_same_path(server):
    content = bytes(range(256)) * (LIMIT // 256)
    whole, chunked = (server.put("/v1/uploads/März 1.txt", content=body) for body in (content, iter([content])))
    assert (whole.status_code, whole.json()["size"], whole.json()) == (201, LIMIT, chunked.json())
    assert stored() == [home() / whole.json()["path"]] == [store("März 1.txt", [content])]
    assert stored()[0].read_bytes() == content
    assert server.put("/v1/uploads/März 1.txt", content=b"other").json()["path"] != whole.json()["path"]


def test_a_name_must_be_plain(server):
    for name in ["%2E%2E", ".hidden.txt", "a%00.txt", "a%0A.txt", "é" * 101]:
        assert error_of(server.put(f"/v1/uploads/{name}", content=b"A")) == (422, "invalid"), name
    assert error_of(server.put("/v1/uploads/..%2Fa.txt", content=b"A")) == (404, "not_found")
    assert not any(home().iterdir())


def test_a_file_past_the_limit_leaves_nothing(server):
    for body in [bytes(LIMIT + 1), iter([bytes(LIMIT), b"A"])]:
        assert error_of(server.put("/v1/uploads/a.txt", content=body)) == (413, "too_large")
    assert not any(uploads_folder().iterdir())


def test_a_file_reaches_the_disk_as_it_comes_and_a_cut_one_leaves_nothing(server):
    with half_sent(server):
        eventually(lambda: any(path.stat().st_size > LIMIT // 4 for path in stored()))
        assert server.get("/v1/jobs").is_success
    eventually(lambda: not any(uploads_folder().iterdir()))


def test_a_file_that_stalls_is_given_up(server, monkeypatch):
    monkeypatch.setattr(operations, "SECONDS_OF_SILENCE", 0.5)
    with half_sent(server) as connection:
        assert connection.makefile("rb").readline().startswith(b"HTTP/1.1 408")
    assert not any(uploads_folder().iterdir())


def test_a_file_that_cannot_fit_is_refused_at_once(server, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=LIMIT - 1))
    with half_sent(server) as connection:
        assert connection.makefile("rb").readline().startswith(b"HTTP/1.1 507")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_disk_that_fills_during_an_upload_is_named(server, monkeypatch):
    monkeypatch.setattr(Upload, "write", lambda upload, chunk: Path("/dev/full").write_bytes(chunk))
    assert error_of(server.put("/v1/uploads/a.txt", content=b"A")) == (507, "disk_full")
    assert not any(uploads_folder().iterdir())


def test_a_ledger_without_room_is_named(server, monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")
        return db

    monkeypatch.setattr(sqlite3, "connect", cramped)
    assert error_of(server.get("/v1/jobs")) == (507, "disk_full")
