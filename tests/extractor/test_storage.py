import json
import shutil

import pytest

import luchs
from samples import EXAMPLES, made_up_records


@pytest.fixture
def folder(sample_model, tmp_path):
    return shutil.copytree(sample_model, tmp_path / "model")


def parts_file(folder):
    [path] = folder.glob("luchs-parts-*.bin")
    return path


def flip_bytes(folder):
    content = bytearray(parts_file(folder).read_bytes())
    content[100] ^= 1
    parts_file(folder).write_bytes(content)


def set_version(folder):
    manifest = folder / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: parts_file(folder).unlink(), "is damaged"),
        (lambda folder: parts_file(folder).write_bytes(b""), "is damaged"),
        (
            lambda folder: parts_file(folder).write_bytes(parts_file(folder).read_bytes()[:-9]),
            "is damaged: luchs.* has",
        ),
        (flip_bytes, "fails its checksum"),
        (lambda folder: (folder / "model.json").write_text("{"), "is damaged"),
        (lambda folder: (folder / "model.json").write_text("[]"), "is damaged"),
        (lambda folder: (folder / "model.json").unlink(), "no model in"),
        (set_version, "format version 99"),
    ],
)
def test_damage_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(luchs.LuchsError, match=message):
        list(luchs.load(folder).extract(EXAMPLES / "unseen.jsonl"))
    assert luchs.train(made_up_records(count=12), folder, recipe="paper", jobs=1).classes()


def test_an_open_model_outlives_its_replacement(folder, sample_model):
    old = luchs.load(folder)
    luchs.train(made_up_records(), folder, jobs=1)
    assert list(old.extract(EXAMPLES / "unseen.jsonl")) == list(
        luchs.load(sample_model).extract(EXAMPLES / "unseen.jsonl")
    )
    assert [each.class_ for each in luchs.load(folder).classes()] == ["mill"]
    assert len(list(folder.glob("[!.]*"))) == 2


def test_a_folder_of_other_things_is_not_overwritten(tmp_path):
    (tmp_path / "model.json").write_text("mine")
    (tmp_path / "parts-2024.bin").write_text("mine")
    with pytest.raises(luchs.LuchsError, match="is not a model"):
        luchs.train(made_up_records(), tmp_path)
    assert (tmp_path / "model.json").read_text() == "mine"
