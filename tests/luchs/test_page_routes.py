"""What the server does for the page, with no browser."""

import msgspec
import pytest

import luchs
from luchs_lexicon_api.keys import Keys
from samples import made_up_records
from serving import READ_KEY, error_of, eventually, service


@pytest.fixture(scope="module")
def keyless(sample_index, sample_model):
    with service(sample_index, sample_model) as server:
        yield server


def test_the_page_needs_no_key_and_its_data_does(sample_index, sample_model):
    with service(sample_index, sample_model, keys=Keys([READ_KEY])) as server:
        for path, media_type in [("/", "text/html"), ("/page/main.js", "text/javascript")]:
            headers = server.get(path).raise_for_status().headers
            assert headers["content-type"].startswith(media_type)
            assert "default-src 'none'" in headers["content-security-policy"]
        assert error_of(server.get("/v1/model")) == (401, "unauthorized")


@pytest.mark.parametrize("name", ["missing.js", "%2E%2E", "..%2Fservice.py", "%00"])
def test_no_other_file_is_served(keyless, name):
    assert error_of(keyless.get(f"/page/{name}")) == (404, "not_found")


def test_the_models_quality_is_what_inspect_gives(keyless, sample_model):
    model = luchs.load(sample_model)
    attributes = [attribute for each in model.classes() for attribute in model.attributes(each.class_)]
    assert keyless.get("/v1/model").json() == msgspec.to_builtins(
        {"classes": model.classes(), "attributes": attributes}
    )


def test_the_quality_follows_the_model_that_is_served(tmp_path):
    with service(tmp_path / "index", tmp_path / "model") as server:
        assert error_of(server.get("/v1/model")) == (503, "unavailable")
        for class_ in ("mill", "forge"):
            luchs.train(made_up_records(class_), tmp_path / "model", jobs=1)
            eventually(lambda class_=class_: f'"class":"{class_}"' in server.get("/v1/model").text)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"sec-fetch-site": "same-origin", "origin": "https://proxy.example"}, 200),
        ({"host": "localhost:8000", "origin": "http://localhost:8000"}, 200),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"host": "localhost:8000", "origin": "http://localhost:3000"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_without_keys_only_the_servers_own_page_may_post(keyless, headers, status):
    assert keyless.post("/v1/expand", json={"seeds": ["France"]}, headers=headers).status_code == status
    assert keyless.get("/", headers=headers).is_success
