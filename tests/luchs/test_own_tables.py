"""A model keeps to the columns that it was trained on, however it is applied."""

import csv
import subprocess
import sys

import pandas as pd
import pytest

import luchs
from luchs.settings import home
from reading import workbook, write
from samples import json_lines, made_up_records, run
from serving import admin_of, error_of, eventually
from workers import worker

HEADER = ["No", "Name", "About", "Town", "Built"]
COLUMNS = ["--text-column", "name", "--text-column", "about", "--id-column", "no"]


def mills(seed):
    """The town is only in the name."""
    return [
        [each["id"], *each["text"].split(". ", 1), each["attributes"]["town"], each["attributes"]["built"]]
        for each in made_up_records(seed=seed)
    ]


def table(path, rows):
    with path.open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mills")
    source = workbook(folder / "mills.xlsx", Mills=[["Our mills"], HEADER, *mills(0)])
    done = run("train", source, "--model", folder / "model", "--no-lexicons", "--jobs", 1, *COLUMNS)
    assert done.returncode == 0, done.stderr
    return folder / "model"


def test_the_columns_need_not_be_named_again(model, tmp_path):
    source = table(tmp_path / "new.csv", [[name.upper() for name in HEADER], *mills(1)])
    texts = {record["id"]: record["text"] for record in json_lines("read", source, *COLUMNS)}
    facts = json_lines("extract", source, "--model", model)
    assert all(texts[fact["id"]][fact["start"] : fact["end"]] == fact["text"] for fact in facts)
    towns = {(fact["id"], fact["value"]) for fact in facts if fact["attribute"] == "Town"}
    assert towns == {(row[0], row[3]) for row in mills(1)}
    assert {each.attribute: each.f1 for each in luchs.evaluate(source, model, jobs=1).attributes} == {
        "Town": 1,
        "Built": 1,
    }

    frame, loaded = pd.DataFrame(mills(1), columns=HEADER), luchs.load(model)
    assert list(loaded.extract(frame)) == list(loaded.extract(source))
    assert [each.id for each in loaded.classify(frame)] == list(texts)


def test_workers_know_the_columns_and_find_the_documents(model, broker, tmp_path):
    source = table(tmp_path / "new.csv", [HEADER, *mills(1)])
    table(tmp_path / "ids.csv", [["no"], *(row[:1] for row in mills(1))])
    for id, name, about, *_ in mills(1):
        write(tmp_path / "docs" / f"{id}.txt", f"{name}\n\n{about}")
    expected = json_lines("extract", source, "--model", model)
    with worker():
        assert json_lines("extract", source, "--model", model, "--queue") == expected
        assert (
            json_lines("extract", "ids.csv", "--documents", "docs", "--model", model, "--queue", cwd=tmp_path)
            == expected
        )


def test_over_http_the_documents_must_be_in_luchs_home(broker, tmp_path):
    records = made_up_records()
    write(home() / "ids.csv", "id,town\n" + "".join(f"{each['id']},{each['attributes']['town']}\n" for each in records))
    for each in records:
        write(home() / "docs" / f"{each['id']}.txt", each["text"])
    outside = write(tmp_path / "outside/a.txt", "Private.").parent
    (home() / "link").symlink_to(outside)
    request = {"kind": "train", "inputs": ["ids.csv"], "model": "models/new", "lexicons": False}
    with admin_of(home() / "index", broker) as server, worker():
        for place in (str(outside), "../outside", "link"):
            response = server.post("/v1/jobs", json=request | {"reading": {"documents": place}})
            assert error_of(response) == (422, "invalid") and "LUCHS_HOME" in response.text
        job = server.post("/v1/jobs", json=request | {"reading": {"documents": "docs"}}).json()
        assert job["request"]["reading"]["documents"] == "docs"
        eventually(lambda: server.get(f"/v1/jobs/{job['id']}").json()["ended"])
    assert luchs.load(home() / "models/new").classes()[0].records == len(records)


def test_reading_dicts_imports_neither_pandas_nor_openpyxl():
    code = "import luchs, sys; list(luchs.read({'text': 'a', 'b': 1}))\n"
    code += "assert not {'pandas', 'openpyxl'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
