import csv
import io
import os
from collections import Counter

import pytest
from msgspec import structs
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

import luchs
from browser import chromium
from dumps import page, write_dump
from luchs_corpus.errors import InputError, SettingError
from luchs_extractor.model import LoadedModel
from samples import EXAMPLES, json_lines, made_up_records, refusal, run, write_jsonl

TRAINING = made_up_records("mill", 40) + made_up_records("forge", 40)
UNSEEN = made_up_records("mill", 10, seed=1)
HOSTILE = "</script></svg><img src=x onerror=\"document.title='run'\"> $\\frac{ 山"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluating") / "model"
    luchs.train(TRAINING, folder, jobs=1)
    return folder


def altered(record, **attributes):
    return record | {"attributes": record["attributes"] | attributes}


def with_road_as_town(record):
    return altered(record, town=record["text"].split("road from ")[1].split()[0])


def by_name(evaluation):
    return {each.attribute: each for each in evaluation.attributes}


def test_wrong_missed_unstated_and_unfilled_values_each_count_their_own_way(model):
    disputed, unstated, blank = (
        with_road_as_town(UNSEEN[0]),
        altered(UNSEEN[1], town="York"),
        altered(UNSEEN[2], town=[]),
    )
    evaluation = luchs.evaluate([disputed, unstated, blank, *UNSEEN[3:]], luchs.load(model))
    town, built = by_name(evaluation)["town"], by_name(evaluation)["built"]
    assert (town.stated, town.extracted, town.unfilled, town.examples) == (8, 9, 1, 40)
    assert (town.precision, town.recall, town.strict_precision) == (0.7778, 0.875, 0.7)
    assert (town.token_precision, town.token_recall) == (0.875, 0.875)
    assert built.f1 == evaluation.values.numeric_f1 == 1
    assert evaluation.values.macro_f1 == pytest.approx((town.f1 + 1) / 2, abs=1e-4)
    assert evaluation.values.precision == round(17 / 19, 4)
    assert evaluation.values.sparse_f1 is None
    assert sum(bin.facts for bin in evaluation.calibration.bins) == 19

    sentences = {(each.kind, each.id): (each.before, each.text, each.after) for each in evaluation.mistakes}
    assert len(sentences) == 3
    assert sentences["wrong", disputed["id"]] == ("Number 0 is a mill in ", UNSEEN[0]["attributes"]["town"], ".")
    assert sentences["missed", disputed["id"]][:2] == ("The road from ", disputed["attributes"]["town"])


def test_extraction_never_sees_the_values(model, monkeypatch):
    seen, extract = [], LoadedModel.extract

    def watched(self, records, *more, **options):
        seen.extend(records)
        return extract(self, records, *more, **options)

    monkeypatch.setattr(LoadedModel, "extract", watched)
    luchs.evaluate([record | {"synonyms": {"Ely": ["Isle of Ely"]}} for record in UNSEEN], model, jobs=1)
    assert len(seen) == 10
    assert not any(record.attributes or record.synonyms for record in seen)


@pytest.mark.parametrize("least", [None, 0.0, 0.9])
def test_the_facts_scored_are_those_that_extract_gives(sample_model, least):
    model = luchs.load(sample_model)
    known = {"author": ["Stephen King"]}
    records = [structs.replace(record, attributes=known) for record in luchs.read(EXAMPLES / "unseen.jsonl")]
    evaluation = luchs.evaluate(records, model, min_confidence=least)
    extracted = Counter(fact.attribute for fact in model.extract(records, min_confidence=least))
    assert Counter({each.attribute: each.extracted + each.unfilled for each in evaluation.attributes}) == extracted


def test_records_that_trained_the_model_are_left_out_and_counted(model):
    tally = luchs.Tally()
    strangers = [*made_up_records("kiln", 2), {"text": "No values."}]
    evaluation = luchs.evaluate([*TRAINING, TRAINING[0] | {"id": "copy"}, *UNSEEN, *strangers], model, tally=tally)
    assert (evaluation.records, evaluation.trained_on) == (10, 81)
    assert tally.skipped == {
        "a record that the model trained on": 81,
        "a class without extractors": 2,
        "a record with no values": 1,
    }


def test_repeated_ids_keep_their_own_facts(model):
    assert luchs.evaluate([record | {"id": "same"} for record in UNSEEN], model).values.micro_f1 == 1


def test_a_predicted_class_replaces_the_given_one(model):
    records = [record | {"class": "forge"} for record in UNSEEN[:2]] + UNSEEN[2:]
    assert luchs.evaluate(records, model).class_accuracy is None
    assert luchs.evaluate(records, model, predict_class=True).class_accuracy == 0.8


def test_a_record_with_no_class_is_scored_under_the_predicted_one(model):
    evaluation = luchs.evaluate([record | {"class": None} for record in UNSEEN], model)
    assert {each.class_ for each in evaluation.attributes} == {"mill"}


def test_batches_and_processes_change_nothing(model, tmp_path):
    records = list(map(with_road_as_town, made_up_records("mill", 90, seed=2)))
    files = [write_jsonl(tmp_path / f"{part}.jsonl", records[part::3]) for part in range(3)]
    assert luchs.evaluate(files, model, jobs=2) == luchs.evaluate(records, model, jobs=1)


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_a_table_with_no_class_is_scored_on_the_groups_held_out(tmp_path, recipe):
    rows = [{"text": record["text"], **record["attributes"]} for record in made_up_records(count=60)]
    with (table := tmp_path / "mills.csv").open("w") as file:
        writer = csv.DictWriter(file, ["text", "town", "built", "colour"])
        writer.writeheader()
        writer.writerows(rows)
    trained = luchs.Tally()
    luchs.train(table, tmp_path / "model", recipe=recipe, holdout=0.2, group_by="town", jobs=1, tally=trained)
    evaluation = luchs.evaluate(table, tmp_path / "model", predict_class=True)
    assert evaluation.records == trained.counts["records held out"] == 60 - evaluation.trained_on
    assert by_name(evaluation)["built"].f1 > 0.8


def test_a_dumps_infoboxes_are_the_gold(model, tmp_path):
    infobox = "{{{{Infobox mill|town=[[{town}]]|built={built}}}}}\n"
    pages = [page(each["id"], infobox.format(**each["attributes"]) + each["text"]) for each in UNSEEN]
    evaluation = luchs.evaluate(write_dump(tmp_path / "dump.xml", [*pages, page("Bare", "A page with no box.")]), model)
    assert (evaluation.records, evaluation.values.recall) == (10, 1)


@pytest.mark.parametrize(
    ("records", "options", "error", "message"),
    [
        (made_up_records("kiln"), {}, InputError, "class that the model learnt"),
        ([UNSEEN[0] | {"attributes": {"city": "Ely"}}], {}, InputError, "attributes' names"),
        (UNSEEN, {"min_confidence": 2}, SettingError, "from 0 to 1"),
        (UNSEEN, {"report": "no/such/folder/report.html"}, SettingError, "folder that exists"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(model, records, options, error, message):
    with pytest.raises(error, match=message):
        luchs.evaluate(records, model, **options)


def test_the_command_says_how_to_hold_records_out(model, tmp_path):
    assert "--holdout 0.2" in refusal("evaluate", write_jsonl(tmp_path / "seen.jsonl", TRAINING), "--model", model)


def test_the_command_prints_json_tables_or_csv_and_imports_no_learner(model, tmp_path):
    command = "evaluate", write_jsonl(tmp_path / "unseen.jsonl", UNSEEN), "--model", model
    (evaluation,) = json_lines(*command)
    assert evaluation["values"]["macro_f1"] == evaluation["tokens"]["macro_f1"] == 1
    rows = csv.DictReader(io.StringIO(run(*command, "--format", "csv").stdout))
    assert [(row["attribute"], row["f1"]) for row in rows] == [("built", "1.0"), ("town", "1.0")]
    done = run(*command, "--format", "table", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "macro F1" in done.stdout and "town" in done.stdout
    assert [name for name in ("numba", "sklearn", "crfsuite", "matplotlib") if name in done.stderr] == ["numba"]


def test_a_report_is_written_even_with_no_facts_and_no_means(model, tmp_path):
    evaluation = luchs.evaluate(
        UNSEEN[0] | {"text": "Ely.", "attributes": {"town": "Ely"}}, model, min_confidence=1, report=tmp_path / "r.html"
    )
    assert (evaluation.values.macro_f1, evaluation.values.recall) == (None, 0)
    assert "<mark>Ely</mark>" in (tmp_path / "r.html").read_text()


def test_in_a_browser_the_report_sorts_by_keyboard_and_shows_hostile_text_as_text(tmp_path):
    def hostile(record):
        text, known = record["text"].replace("Number", HOSTILE), record["attributes"]
        return record | {
            "title": HOSTILE,
            "text": text,
            "attributes": {HOSTILE: known["town"], "built": known["built"]},
        }

    model = luchs.train(map(hostile, made_up_records(HOSTILE, 40)), tmp_path / "model", jobs=1)
    unseen = made_up_records(HOSTILE, 10, seed=1)
    luchs.evaluate(map(hostile, [with_road_as_town(unseen[0]), *unseen[1:]]), model, report=tmp_path / "report.html")

    with chromium() as browser:

        def texts(selector):
            return [each.text for each in browser.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

        browser.set_window_size(500, 900)
        browser.get((tmp_path / "report.html").as_uri())
        assert len(browser.find_elements(By.TAG_NAME, "svg")) == 5
        assert browser.title == "Evaluation of model" and not browser.find_elements(By.TAG_NAME, "img")
        assert HOSTILE in texts(".wrong blockquote")[0]
        assert texts(".wrong mark") == [unseen[0]["attributes"]["town"]]
        assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")

        names = "#by-attribute td:nth-child(2)"
        browser.find_element(By.ID, "filter").send_keys(Keys.TAB * 4, Keys.ENTER)
        assert (texts("[aria-sort=descending]"), texts(names)) == (["F1"], ["built", HOSTILE])
        browser.switch_to.active_element.send_keys(Keys.SPACE)
        assert (texts("[aria-sort=ascending]"), texts(names)) == (["F1"], [HOSTILE, "built"])
        browser.find_element(By.ID, "filter").send_keys("BUI")
        assert texts(names) == ["built"]
        assert browser.get_log("browser") == []
