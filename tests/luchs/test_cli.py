import csv
import io
import json
import os
import subprocess
import sys

import pytest
import typer

from dumps import page, write_dump
from luchs.cli import app
from samples import EXAMPLES, json_lines, refusal, run, write_jsonl

UNSEEN = EXAMPLES / "unseen.jsonl"


def test_the_demo_prints_facts_from_text_that_it_did_not_train_on():
    facts = json_lines("demo")
    assert {"Stephen King", "Nepal", "1901-12-05"} < {fact["value"] for fact in facts}
    assert not {fact["id"] for fact in facts} & {each["id"] for each in json_lines("read", EXAMPLES / "records.jsonl")}


def test_help_imports_no_heavy_library():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "luchs", "--help"], capture_output=True, text=True)
    assert "extract" in done.stdout
    assert not {line.split()[-1] for line in done.stderr.splitlines()} & {"numpy", "rich", "numba"}


def test_extraction_does_not_import_scikit_learn(sample_model):
    done = run("extract", UNSEEN, "--model", sample_model, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "numba" in done.stderr and "sklearn" not in done.stderr and "crfsuite" not in done.stderr


def commands(group):
    for command in group.commands.values():
        yield from commands(command) if hasattr(command, "commands") else [command]


def test_every_option_has_a_variable_and_every_command_an_example():
    for command in commands(typer.main.get_command(app)):
        assert "Example: luchs " in command.help
        assert all(each.envvar.startswith("LUCHS_") for each in command.params if each.param_type_name == "option")


def test_a_table_from_training_to_facts(tmp_path):
    settings = os.environ | {"LUCHS_HOME": str(tmp_path), "LUCHS_MODEL": str(tmp_path / "m")}
    assert "lists added: 31" in run("lists", "add", EXAMPLES / "lists.jsonl", env=settings).stderr
    trained = run("train", EXAMPLES / "rivers.csv", "--ignore-column", "source", env=settings)
    assert f"the index {tmp_path / 'index'}, generation 1" in trained.stderr
    text = "The Ebro is a river in Spain. It flows for 930 km and empties into the Mediterranean Sea."
    facts = json_lines("extract", "--text", text, env=settings)
    assert {930, "Mediterranean Sea"} <= {fact["value"] for fact in facts}
    assert "source" not in [each["attribute"] for each in json_lines("inspect", "record", env=settings)]


def test_what_read_prints_is_input(sample_model):
    printed = run("read", UNSEEN).stdout
    assert json_lines("extract", "-", "--model", sample_model, input=printed) == json_lines(
        "extract", UNSEEN, "--model", sample_model
    )
    assert json_lines("read", EXAMPLES / "records.jsonl", "--stats")[0]["records"] == 24


def test_classify(sample_model):
    assert [each["class"] for each in json_lines("classify", UNSEEN, "--model", sample_model)][-2:] == [
        "scientist",
        None,
    ]


def test_formulas_and_terminal_codes_stay_text(sample_model, tmp_path):
    document = json.loads(UNSEEN.read_text().splitlines()[0]) | {"id": "[red]\x1b[2J", "title": "=SUM(A1)"}
    source = write_jsonl(tmp_path / "one.jsonl", [document])
    assert run("extract", source, "--model", sample_model, "--output", tmp_path / "facts.csv").returncode == 0
    assert {row["title"] for row in csv.DictReader(io.StringIO((tmp_path / "facts.csv").read_text()))} == {"'=SUM(A1)"}
    table = run("extract", source, "--model", sample_model, "--format", "table").stdout
    assert "[red]" in table and "\x1b" not in table


def test_a_bad_document_among_good_ones_is_named(sample_model):
    done = run("extract", "-", "--model", sample_model, input=UNSEEN.read_text() + "oops\n")
    assert done.returncode == 0 and done.stdout and "stdin:8" in done.stderr


def test_inspect_shows_each_level(sample_model):
    assert {each["class"] for each in json_lines("inspect", "--model", sample_model)} == {
        "novel",
        "mountain",
        "scientist",
    }
    shown = run("inspect", "--model", sample_model, "novel", "author", "--format", "table").stdout
    assert all(heading in shown for heading in ("matches", "sentence", "lexicon", "weight"))


@pytest.mark.parametrize(("arguments", "count"), [(["--tiers"], 4), (["--tiers", "2"], 2)])
def test_tiers_with_and_without_a_number(sample_index, arguments, count):
    [answer] = json_lines("expand", *arguments, "France", "Italy", "--index", sample_index.location)
    assert len(answer["tiers"]) == count and "France" in answer["tiers"][0]["phrases"]


def test_managing_lists(tmp_path):
    index = ["--index", tmp_path / "index"]
    lists = [{"items": ["a1", "b1", host], "url": f"http://{host}/"} for host in ("one.example", "two.example")]
    run("lists", "add", write_jsonl(tmp_path / "lists.jsonl", lists), *index)
    assert "removed: 1" in run("lists", "remove", "--host", "one.example", *index).stderr
    assert [each["url"] for each in json_lines("lists", "export", *index)] == ["http://two.example/"]
    run("lists", "rollback", *index)
    assert json_lines("lists", "stats", *index)[0]["lists"] == 2


def test_a_truncated_dump_leaves_no_model_and_no_output(sample_model, tmp_path):
    dump = write_dump(tmp_path / "dump.xml.bz2", [page(f"Page {n}", "Some text.") for n in range(50)])
    dump.write_bytes(dump.read_bytes()[:-20])
    assert "truncated" in refusal("train", dump, "--model", tmp_path / "m")
    assert "truncated" in refusal("extract", dump, "--model", sample_model, "--output", tmp_path / "facts.jsonl")
    assert list(tmp_path.iterdir()) == [dump]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["extract", "missing.jsonl"], "no file or folder 'missing.jsonl'"),
        (["extract"], "either inputs or one text"),
        (["extract", UNSEEN, "--assume-class", "novle"], "nearest: novel"),
        (["extract", UNSEEN, "--min-confidence", "90"], "from 0 to 1"),
        (["extract", UNSEEN, "--sentences", "few"], "or 'all'"),
        (["extract", UNSEEN, "--output", "no/such/facts.csv"], "no folder no/such"),
        (["inspect", "novel", "autor"], "nearest: author"),
        (["extract", UNSEEN, "--assume-class", "SCIENTIST"], "nearest: scientist"),
    ],
)
def test_a_mistake_gets_one_line(sample_model, arguments, message):
    assert message in refusal(*arguments, "--model", sample_model)
