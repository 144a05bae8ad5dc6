import json
import os

import msgspec

import luchs
from samples import json_lines, refusal, run
from serving import error_of, service

TEXT = "Curie was born in Warsaw in 1867. The mayor took the money, the police said."


def test_the_command_and_the_route_give_what_python_does(sample_index):
    expected = json.loads(msgspec.json.encode(list(luchs.triples(text=TEXT))))
    assert len(expected) == 3
    assert json_lines("triples", "--text", TEXT) == expected
    with service(sample_index) as server:
        assert server.post("/v1/triples", json={"text": TEXT}).json() == {"triples": expected, "skipped": []}
        assert error_of(server.post("/v1/triples", json={"text": TEXT, "engine": "x"})) == (422, "invalid")


def test_tsv_has_a_column_for_each_argument_and_any_number_of_cores_gives_the_same(tmp_path):
    lines = ["Curie was born\tin Warsaw in 1867 .", "", "The mayor took the money , the police said ."] * 200
    (tmp_path / "lines.txt").write_text("\n".join(lines))
    one, two = (
        run("triples", tmp_path / "lines.txt", "--lines", "--format", "tsv", "--jobs", n).stdout for n in (1, 2)
    )
    assert one == two
    assert [row[:1] + row[2:] for row in (line.split("\t") for line in one.splitlines())] == 200 * [
        ["Curie was born in Warsaw in 1867 .", "was born in", "Curie", "Warsaw", "in 1867"],
        [lines[2], "took", "The mayor", "the money", "the police said"],
        [lines[2], "said", "the police", "The mayor took the money"],
    ]


def test_a_missing_parser_model_names_the_command_that_gets_one(sample_index, tmp_path, monkeypatch):
    monkeypatch.setenv("LUCHS_PARSER_MODEL", str(tmp_path))
    assert "luchs parser download spacy" in refusal("triples", "--text", TEXT, env=os.environ)
    with service(sample_index) as server:
        assert error_of(server.post("/v1/triples", json={"text": TEXT})) == (503, "unavailable")
