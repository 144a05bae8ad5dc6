import csv

import msgspec

import luchs
from samples import json_lines, refusal, run


def test_the_command_gives_what_python_does(sample_model):
    clusters = json_lines("ontology", "--model", sample_model)
    assert clusters == msgspec.to_builtins(luchs.ontology(sample_model))
    model = luchs.load(sample_model)
    summaries = [each for summary in model.classes() for each in model.attributes(summary.class_)]
    members = [(each["class"], each["attribute"]) for cluster in clusters for each in cluster["members"]]
    assert sorted(members) == sorted((each.class_, each.attribute) for each in summaries if not each.skipped)


def test_a_spreadsheet_has_a_row_for_each_member(sample_model, tmp_path):
    assert "Attributes: 12" in run("ontology", "--model", sample_model, "--output", tmp_path / "ontology.csv").stderr
    rows = list(csv.DictReader((tmp_path / "ontology.csv").read_text().splitlines()))
    assert len(rows) == 12 and list(rows[0]) == ["cluster", "class", "attribute", "matches"]


def test_a_table_has_a_row_for_each_cluster(sample_model):
    table = run("ontology", "--model", sample_model, "--format", "table").stdout
    assert ["elevation", "1", "elevation", "mountain"] in [line.split() for line in table.splitlines()]


def test_a_missing_model_is_refused(tmp_path):
    assert "There is no model" in refusal("ontology", "--model", tmp_path)
