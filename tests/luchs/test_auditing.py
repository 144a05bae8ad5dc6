import csv

import pytest

import luchs
from luchs_trainer.agreement import form_of
from luchs_trainer.auditing import _is_within
from samples import json_lines, made_up_records, refusal, run

MILL = "Number 99 is a mill in Ely. The mill was built in 1801. The road from Dover has passed the mill since 1950."


@pytest.fixture(scope="module")
def mills(tmp_path_factory):
    luchs.train(made_up_records(count=80), folder := tmp_path_factory.mktemp("mills") / "model", jobs=1)
    return folder


def findings(model, **attributes):
    found = luchs.audit([{"text": MILL, "attributes": attributes}], model)
    return [(each.finding, each.attribute, each.value, each.recorded, each.sentence) for each in found]


def test_blanks_and_contradictions_come_with_their_sentences(mills):
    assert findings(mills, town="ELY", built=1801) == []
    assert findings(mills, town="Ely, Cambridgeshire", built="1801-05-01") == []
    assert findings(mills, town="Ely") == [("blank", "built", 1801, [], "The mill was built in 1801.")]
    assert findings(mills, town="Leek", built=1801) == [
        ("contradicted", "town", "Ely", ["Leek"], "Number 99 is a mill in Ely.")
    ]
    assert [each[:3] for each in findings(mills, town="Ely", built=1800)] == [("contradicted", "built", 1801)]


@pytest.mark.parametrize(
    ("rough", "exact", "agrees"),
    [
        ("1990", "5 May 1990", True),
        ("May 1990", "5 May 1990", True),
        ("199", "5 May 1990", False),
        ("1.2 million", "1,234,567", True),
        ("1.3 million", "1,234,567", False),
        ("1900", "1901", False),
        ("Leeds", "Leeds United", True),
        ("Lee", "Leeds", False),
    ],
)
def test_a_less_exact_value_is_no_contradiction(rough, exact, agrees):
    assert _is_within(form_of(rough), form_of(exact)) == agrees


def test_fill_gives_the_table_back_with_only_its_blanks_changed(mills, tmp_path):
    lines = [
        "Our mills;;;",
        "Text;Town;built;note",
        f"{MILL};ELY;1801;=1+1",
        "",
        f"{MILL};;;",
        f"{MILL};Leek;;x",
        ";;;y",
    ]
    (table := tmp_path / "mills.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    found = json_lines("audit", table, "--model", mills, "--fill", tmp_path / "filled.csv")
    assert sorted(each["finding"] for each in found) == ["blank"] * 3 + ["contradicted"]
    assert found == json_lines("audit", table, "--model", mills)

    filled = (tmp_path / "filled.csv").read_bytes()
    assert filled.startswith("Our mills;;;\r\nText;Town;built;note;".encode("utf-8-sig"))
    _, header, *rows = csv.reader(filled.decode("utf-8-sig").split("\r\n"), delimiter=";")
    assert [name.lower() for name in header[4:]] == [
        f"{a} {b}" for a in ("town", "built") for b in ("confidence", "evidence")
    ]
    assert [row[1:4] for row in rows] == [
        ["ELY", "1801", "=1+1"],
        [],
        ["ELY", "1801", ""],
        ["Leek", "1801", "x"],
        ["", "", "y"],
    ]
    assert 0.7 <= float(rows[2][6].replace(",", ".")) <= 1
    assert (rows[0][4:], rows[2][7]) == ([""] * 4, "The mill was built in 1801.")


def test_fill_needs_one_table(mills, tmp_path):
    (tmp_path / "a.txt").write_text(MILL)
    assert "not a table" in refusal("audit", tmp_path / "a.txt", "--model", mills, "--fill", tmp_path / "b.csv")
    assert "one table" in refusal("audit", tmp_path, "--model", mills, "--fill", tmp_path / "b.csv")
    assert run("audit", tmp_path / "a.txt", "--model", mills).stdout.count('"blank"') == 2


def test_filling_names_the_attributes_that_have_no_column(mills, tmp_path):
    (table := tmp_path / "new.csv").write_text(f"text,Town\n{MILL},\n")
    summary = run("audit", table, "--model", mills, "--fill", tmp_path / "filled.csv").stderr
    assert "cells filled: 1" in summary and "no column for built." in summary
