"""The real stanza.Pipeline, on tiny models. They know only a few kinds of sentence, so this tests no accuracy."""

import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given

from luchs_corpus.errors import SettingError
from luchs_corpus.parallel import parallel_map
from luchs_corpus.parsing import MODEL_VARIABLE, load_parser
from parses import ODD_SENTENCES, assert_exact, assert_tree, edges_of
from samples import EXAMPLES, json_lines, made_up_records, refusal, run, write_jsonl
from workers import worker

pytestmark = pytest.mark.stanza
BORN = "Ann was born in Dover."


@pytest.fixture(scope="module", autouse=True)
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    command = [sys.executable, EXAMPLES.parent / "tests/tiny_stanza.py", folder]
    subprocess.run(command, check=True, cwd=folder, env=os.environ | {"OMP_NUM_THREADS": "1"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(MODEL_VARIABLE, str(folder))
        yield folder


def test_a_batch_gives_each_sentence_its_parse_in_the_scheme():
    born, blank, mill, two = load_parser("stanza").parse([BORN, " ", "Number 3 is a mill in Ely.", f"{BORN}\n\n{BORN}"])
    assert {"nsubjpass(born,ann)", "prep_in(born,dover)"} < set(edges_of(born))
    assert {"root(is)", "attr(is,mill)", "prep_in(mill,ely)"} < set(edges_of(mill))
    assert blank.words == []
    assert two.words == born.words * 2
    assert_tree(two)
    assert load_parser("stanza").parse([]) == []


def test_a_multi_word_token_gives_its_words():
    _, spelt, unspelt = load_parser("stanza").parse([BORN, "Bob  wasn't born in Ely.", "Bob gonna win."])
    assert spelt.words == ["bob", "was", "n't", "born", "in", "ely", "."]
    assert "neg(born,n't)" in edges_of(spelt)
    assert unspelt.words == ["bob", "gonna", "gonna", "win", "."]


def test_tags_come_without_a_parse():
    [parse] = load_parser("stanza", tags_only=True).parse([BORN])
    assert (parse.tags, parse.heads) == (["NNP", "VBD", "VBN", "IN", "NNP", "."], [])


@given(ODD_SENTENCES)
def test_offsets_are_exact(sentences):
    for parse, sentence in zip(load_parser("stanza").parse(sentences), sentences, strict=True):
        assert_exact(parse, sentence)


def test_children_parse_after_their_parent_has():
    batch, parser = [BORN] * 200, load_parser("stanza")
    here = parser.parse(batch)
    assert list(parallel_map(parser.parse, [batch] * 3, jobs=2)) == [here] * 3


def test_a_pool_and_workers_train_the_same_model_which_extracts(broker, tmp_path):
    records = write_jsonl(tmp_path / "records.jsonl", made_up_records() + made_up_records("barn"))
    with worker("--jobs", 2):
        for name, how in [("local", "--jobs=2"), ("queued", "--queue")]:
            done = run("train", records, "--model", tmp_path / name, "--parser", "stanza", how)
            assert done.returncode == 0, done.stderr
    assert (tmp_path / "local/model.json").read_bytes() == (tmp_path / "queued/model.json").read_bytes()
    [report] = json_lines("inspect", "--model", tmp_path / "local", "mill", "built")
    assert "is 'prep_in of built'" in [each["feature"] for each in report["features"]]
    text = "Number 7 is a mill in Ely. The mill was built in 1801."
    facts = json_lines("extract", "--text", text, "--model", tmp_path / "local")
    assert {(fact["class"], fact["value"]) for fact in facts} == {("mill", "Ely"), ("mill", 1801)}


@pytest.mark.parametrize("engine", ["parse", "pos"])
def test_triples(engine):
    triples = json_lines("triples", "--text", BORN, "--parser", "stanza", "--engine", engine)
    assert [" ".join([each["subject"], each["relation"], each["object"]]) + "." for each in triples] == [BORN]


@pytest.mark.parametrize(
    ("file", "content"),
    [("resources.json", None), ("resources.json", "[]"), ("en/pos/tiny.pt", None), ("en/depparse/tiny.pt", "")],
)
def test_a_missing_or_damaged_file_is_explained(models, file, content, monkeypatch, tmp_path):
    folder = shutil.copytree(models, tmp_path / "damaged")
    (folder / file).unlink() if content is None else (folder / file).write_text(content)
    monkeypatch.setenv(MODEL_VARIABLE, str(folder))
    with pytest.raises(SettingError, match=r"which is no stanza model .*`luchs parser download stanza`"):
        load_parser("stanza")


def test_only_the_download_command_fetches_a_model(models, monkeypatch, tmp_path):
    site = shutil.copytree(models, tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.delenv(MODEL_VARIABLE)
        settings = {"RESOURCES_URL": url, "RESOURCES_VERSION": "0", "RESOURCES_DIR": tmp_path / "cache"}
        for name, value in (settings | {"MODEL_URL": url + "/{lang}/{filename}"}).items():
            monkeypatch.setenv(f"STANZA_{name}", str(value))
        failed = run("parser", "download", "stanza")
        assert failed.returncode and "Stanza could not download (404" in failed.stderr
        (site / "resources.json").rename(site / "resources_0.json")
        train = ["train", write_jsonl(tmp_path / "r.jsonl", made_up_records()), "--model", tmp_path / "model"]
        assert "luchs parser download stanza" in refusal(*train, "--parser", "stanza")
        assert run("parser", "download", "stanza").returncode == 0
        server.shutdown()
    assert run(*train, "--parser", "stanza").returncode == 0
