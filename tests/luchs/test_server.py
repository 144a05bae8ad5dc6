import json
import shutil
import signal
import socket

import msgspec
import pytest
from starlette.responses import Response

import luchs
from luchs.server.listening import policy_for
from luchs_corpus.errors import SettingError
from luchs_lexicon_api.keys import Keys
from luchs_lexicon_api.limits import Limits
from samples import EXAMPLES, made_up_records, refusal, run
from serving import ADMIN_KEY, READ_KEY, error_of, eventually, luchs_serve, service

UNSEEN = [json.loads(line) for line in (EXAMPLES / "unseen.jsonl").read_text().splitlines()]
FRANCE = {"seeds": ["France"]}
NARNIA = luchs.PhraseList(["France", "Narnia", "Mordor", "Gondor", "Rohan"])


@pytest.fixture(scope="module")
def model_only(sample_model, tmp_path_factory):
    limits = Limits(documents=10, characters=5000)
    with service(tmp_path_factory.mktemp("nothing") / "index", sample_model, limits=limits) as server:
        yield server


def facts(model, *inputs, **options):
    found = json.loads(msgspec.json.encode(list(luchs.load(model).extract(*inputs, **options))))
    assert found
    return found


def test_facts_are_those_of_the_model(model_only, sample_model):
    assert model_only.post("/v1/extract", json={"documents": UNSEEN}).json()["facts"] == facts(sample_model, UNSEEN)
    options = {"text": UNSEEN[0]["text"], "min_confidence": 0.5}
    options["assume_class"] = facts(sample_model, UNSEEN[0])[0]["class"]
    assert model_only.post("/v1/extract", json=options).json() == {
        "facts": facts(sample_model, **options),
        "skipped": [],
    }


def test_a_bad_document_is_named_and_skipped(model_only, sample_model):
    answer = model_only.post("/v1/extract", json={"documents": [UNSEEN[0], {"text": " "}]}).json()
    assert answer["facts"] == facts(sample_model, UNSEEN[0])
    assert answer["skipped"] == [{"reason": "no text", "documents": 1, "first": ["document 1"]}]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 422),
        ({"text": "A", "documents": []}, 422),
        ({"text": ""}, 422),
        ({"documents": [str(EXAMPLES / "unseen.jsonl")]}, 422),
        ({"text": "A", "assume_class": "unheard of"}, 422),
        ({"text": "A", "min_confidence": 2}, 422),
        ({"text": "A" * 5001}, 413),
        ({"documents": [{"text": "A"}] * 11}, 413),
    ],
)
def test_bad_extractions_are_refused(model_only, body, status):
    assert error_of(model_only.post("/v1/extract", json=body))[0] == status


def test_a_model_alone_is_ready(model_only):
    assert model_only.get("/readyz").json() == {"generation": None, "model": True}
    assert error_of(model_only.post("/v1/expand", json=FRANCE)) == (503, "unavailable")


def test_what_is_published_is_picked_up(tmp_path):
    index, model = luchs.open_index(tmp_path / "index"), tmp_path / "model"
    with service(index.location, model) as server:

        def classes():
            documents = made_up_records("mill", 1, seed=1) + made_up_records("forge", 1, seed=1)
            return {fact["class"] for fact in server.post("/v1/extract", json={"documents": documents}).json()["facts"]}

        assert server.get("/healthz").is_success
        assert error_of(server.get("/readyz")) == (503, "unavailable")
        server.wait_for(generation=index.add(EXAMPLES / "lists.jsonl"), model=False)
        assert error_of(server.post("/v1/extract", json={"text": "A"})) == (503, "unavailable")
        server.wait_for(generation=index.add(NARNIA))
        assert "Narnia" in server.post("/v1/tiers", json=FRANCE | {"thresholds": [0]}).text
        server.wait_for(generation=index.rollback())
        assert "Narnia" not in server.post("/v1/tiers", json=FRANCE | {"thresholds": [0]}).text

        luchs.train(made_up_records("mill"), model, jobs=1)
        server.wait_for(model=True)
        assert classes() == {"mill"}
        luchs.train(made_up_records("forge"), model, jobs=1)
        eventually(lambda: classes() == {"forge"})


def test_another_index_in_the_same_folder_is_picked_up(sample_index, tmp_path):
    folder = shutil.copytree(sample_index.location, tmp_path / "index")
    with service(folder) as server:
        folder.rename(tmp_path / "old")
        assert luchs.open_index(folder).add(NARNIA) == server.get("/v1/stats").json()["generation"]
        eventually(lambda: server.get("/v1/stats").json()["lists"] == 1)


def test_a_damaged_publication_leaves_the_last_good_one_in_use(sample_index, sample_model, tmp_path, caplog):
    index = shutil.copytree(sample_index.location, tmp_path / "index")
    model = shutil.copytree(sample_model, tmp_path / "model")
    with service(index, model) as server:
        (index / "luchs-index.json").write_text("{")
        (model / "model.json").write_text("{")
        eventually(lambda: str(index) in caplog.text and f"{model} is damaged" in caplog.text)
        assert server.post("/v1/tiers", json=FRANCE).json()["similar_lists"]
        assert server.post("/v1/extract", json={"documents": UNSEEN}).json()["facts"]


def test_the_command_takes_keys_and_hosts_and_ends_quietly(sample_index):
    keys = {"LUCHS_READ_KEYS": f"other-{READ_KEY}, {READ_KEY}", "LUCHS_ADMIN_KEYS": ADMIN_KEY}
    with luchs_serve("--index", sample_index.location, "--allow-host", "Luchs.example", "--rate", 99, **keys) as server:
        assert server.url.startswith("http://127.0.0.1:")
        server.wait_for(generation=1)
        assert server.get("/v1/stats").status_code == 401
        server.headers["authorization"] = f"Bearer {READ_KEY}"
        assert server.get("/v1/stats", headers={"host": "luchs.example"}).json()["limits"]["rate"] == 99
        assert server.get("/v1/stats", headers={"host": "other.example"}).status_code == 421
        server.process.send_signal(signal.SIGINT)
        server.process.wait()
        assert not any(word in server.log.read_text() for word in ("Traceback", READ_KEY, "/v1/stats"))


def test_a_taken_port_gives_one_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in refusal("serve", "--port", taken.getsockname()[1])


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.7"])
def test_an_address_beyond_loopback_needs_keys(address):
    with pytest.raises(SettingError, match="needs API keys"):
        policy_for(address, ["luchs.example"], Keys(), Limits())
    assert policy_for(address, [], Keys([READ_KEY]), Limits()).hosts is None
    assert "luchs.example" in policy_for(address, ["luchs.example"], Keys([READ_KEY]), Limits()).hosts


def test_training_over_http_gives_the_same_facts(sample_index, sample_model, tmp_path):
    with luchs_serve("--index", sample_index.location) as server:
        server.wait_for(generation=1)
        done = run("train", EXAMPLES / "records.jsonl", "--model", tmp_path / "m", "--index", server.url, "--jobs", 2)
        assert 'route="/v1/tiers/batch",status="200"' in server.get("/metrics").text
    assert f"Lexicons come from the lexicon API at {server.url}, generation 1." in done.stderr
    assert facts(tmp_path / "m", UNSEEN) == facts(sample_model, UNSEEN)


@pytest.mark.parametrize("failing", ["/v1/stats", "/v1/tiers/batch"], ids=["at the start", "midway"])
def test_training_fails_rather_than_go_without_lexicons(sample_index, tmp_path, monkeypatch, failing):
    def around(app):
        async def down(scope, receive, send):
            await (Response(status_code=503) if scope["path"] == failing else app)(scope, receive, send)

        return down

    monkeypatch.setenv("LUCHS_API_PATIENCE", "0.1")
    with service(sample_index, around=around) as server:
        said = refusal("train", EXAMPLES / "records.jsonl", "--model", tmp_path, "--index", server.url, "--jobs", 2)
    assert "still unavailable" in said
    assert not (tmp_path / "model.json").exists()
