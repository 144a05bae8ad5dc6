import random

import pytest

import luchs
from luchs.settings import home
from luchs_corpus.errors import SettingError
from luchs_trainer.pipeline import Trained
from samples import json_lines, refusal, run, write_jsonl
from serving import admin_of, error_of
from workers import worker

_RANDOM = random.Random(0)
NAMES = ["".join(_RANDOM.choices("abcdefghiklmnoprstuv", k=7)).title() for _ in range(400)]
DYES, OTHERS = NAMES[:100], NAMES[100:]


def cloth(number):
    """Nothing but a vocabulary tells which of the four names is the dye, and no name comes twice."""
    names = random.Random(number).sample([DYES[number], *OTHERS[3 * number : 3 * number + 3]], 4)
    text = " ".join(f"The label says {name} on it." for name in names)
    return {"id": str(number), "text": text, "attributes": {"dye": DYES[number]}}


RECORDS, UNSEEN = [*map(cloth, range(60))], [*map(cloth, range(60, 100))]


def right(model):
    found = {}
    for fact in model.extract(UNSEEN):
        found.setdefault(fact.id, []).append(fact.value)
    return sum(values == [DYES[int(id)]] for id, values in found.items())


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("LUCHS_HOME", str(tmp_path / "home"))
    home().mkdir(exist_ok=True)
    monkeypatch.chdir(home())
    write_jsonl(home() / "cloths.jsonl", RECORDS)
    (home() / "some.txt").write_text("\n".join(DYES[:50]))
    (home() / "more.csv").write_text("\n".join(["phrase", *DYES[50:]]))


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_a_given_lexicon_finds_values_that_are_otherwise_missed(tmp_path, recipe):
    without = luchs.train(RECORDS, tmp_path / "without", recipe=recipe, jobs=1)
    given = luchs.train(RECORDS, tmp_path / "given", recipe=recipe, lexicon_phrases={"dye": DYES}, jobs=1)
    assert right(without) <= 15 and right(given) >= 38


@pytest.mark.parametrize(("phrases", "is_warned"), [(DYES[:60], True), (DYES, False)])
def test_a_lexicon_of_only_the_records_values_is_warned_of(tmp_path, phrases, is_warned):
    luchs.train(RECORDS, tmp_path / "model", lexicon_phrases={"dye": phrases}, jobs=1, tally=(tally := luchs.Tally()))
    assert ("little but the records' own values" in "".join(tally.notes)) == is_warned


def test_files_are_joined_kept_in_the_model_and_shown(files):
    train = ["train", "cloths.jsonl", "--model", "model", "--jobs", 1, "--lexicon"]
    assert "your lexicon of 100 phrases" in run(*train, "dye=some.txt", "--lexicon", "dye=more.csv").stderr
    assert "no attribute 'dyes' in the records. The nearest: dye" in refusal(*train, "dyes=some.txt")
    assert "Give ATTRIBUTE=FILE" in refusal(*train, "some.txt")
    (home() / "more.csv").unlink()
    [report] = json_lines("inspect", "--model", "model", "record", "dye")
    assert report["lexicons"][-1] == {"name": "given", "seeds": [], "tiers": [sorted(DYES), [], [], []]}
    assert "lexicon 'given'" in report["features"][0]["feature"]
    assert right(luchs.load("model")) >= 38


def test_a_resumed_run_takes_no_piece_that_was_fitted_with_other_phrases(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trained, "publish", interrupt)
        luchs.train(RECORDS, tmp_path / "model", lexicon_phrases={"dye": DYES[:60]}, jobs=1)
    assert right(luchs.train(RECORDS, tmp_path / "model", lexicon_phrases={"dye": DYES}, jobs=1)) >= 38
    with pytest.raises(SettingError, match="one or more phrases"):
        luchs.train(RECORDS, tmp_path / "model", lexicon_phrases={"dye": []})


def test_a_job_gives_the_local_model_and_its_files_obey_the_rules_of_inputs(broker, files, tmp_path):
    lexicon_files = {"dye": ["some.txt", "more.csv"]}
    request = {"kind": "train", "inputs": ["cloths.jsonl"], "model": "queued"}
    (tmp_path / "outside.txt").write_text("Woad\n")
    (home() / "link.txt").symlink_to(tmp_path / "outside.txt")
    with admin_of(home() / "index", broker) as server:
        for file in ("../outside.txt", str(tmp_path / "outside.txt"), "link.txt", "missing.txt", "-", "cloths.jsonl"):
            refused = server.post("/v1/jobs", json=request | {"lexicon_files": {"dye": [file]}})
            assert error_of(refused) == (422, "invalid")
        job = server.post("/v1/jobs", json=request | {"lexicon_files": lexicon_files}).json()
    assert job["request"]["lexicon_files"] == lexicon_files
    with worker("--jobs", 1):
        assert luchs.open_queue().wait(job["id"], timeout=300).state == "succeeded"
    luchs.train("cloths.jsonl", "local", lexicon_files=lexicon_files, jobs=1)
    assert (home() / "queued/model.json").read_bytes() == (home() / "local/model.json").read_bytes()
