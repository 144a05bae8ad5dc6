import subprocess
import time

import pytest

import luchs
from dumps import page, write_dump
from luchs_trainer import fitting
from samples import LUCHS, TOWNS, made_up_records, write_jsonl

MILL = "Old Smock is a mill in Ely. The mill was built in 1801. The road from Dover has passed the mill since 1950."


def values(model, **options):
    return {(fact.attribute, fact.value) for fact in model.extract(**options)}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("recipe", ["paper", "default"])
def test_records_with_no_index_train_without_lexicons_and_say_so(tmp_path, recipe):
    tally = luchs.Tally()
    model = luchs.train(made_up_records() + made_up_records("barn"), tmp_path / "m", recipe=recipe, tally=tally, jobs=1)
    assert values(model, text=MILL) == {("town", "Ely"), ("built", 1801)}
    assert any("without lexicons" in note for note in tally.notes)
    assert [(each.attribute, each.matches, each.skipped) for each in model.attributes("mill")] == [
        ("built", 30, None),
        ("town", 30, None),
        ("colour", 0, "fewer than 10 matches"),
    ]
    assert sorted(tally.places["attribute: fewer than 10 matches"]) == ["colour of barn", "colour of mill"]
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


@pytest.mark.parametrize("recipe", ["paper", "default"])
def test_the_model_depends_on_neither_order_nor_workers(tmp_path, recipe):
    records = made_up_records() + made_up_records("barn")
    luchs.train(records, tmp_path / "one", recipe=recipe, jobs=1)
    luchs.train(records[::-1], tmp_path / "two", recipe=recipe, jobs=2)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_narrowing_leaves_other_classes_as_negatives(tmp_path):
    records = made_up_records() + made_up_records("barn") + made_up_records("forge", 3)
    model = luchs.train(records, tmp_path / "m", classes=["mill"], attributes=["town"], max_records=20, jobs=1)
    assert [(each.class_, each.records_used, each.learnt, each.skipped) for each in model.classes()] == [
        ("barn", 0, 0, "not asked for"),
        ("mill", 20, 1, None),
        ("forge", 0, 0, "not asked for"),
    ]
    assert values(model, text=MILL) == {("town", "Ely")}
    assert [each.class_ for each in model.classify(text=MILL.replace("mill", "barn"))] == [None]


def test_records_with_no_class_are_one_class(tmp_path):
    model = luchs.train([each | {"class": None} for each in made_up_records()], tmp_path / "m", jobs=1)
    assert {fact.class_ for fact in model.extract(text=MILL)} == {"record"}
    documents = [{"text": MILL}, {"text": "Whisk two eggs with sugar until pale."}]
    assert [each.class_ for each in model.classify(documents)] == ["record", None]


def article(record, template, category=""):
    box = "".join(f"|{name}={value}" for name, value in record["attributes"].items())
    return page(record["id"], f"{{{{{template}{box}}}}}\n{record['text']}\n[[Category:{category}]]")


def test_a_dump_gives_its_own_lists_aliases_and_ancestors(tmp_path):
    pages = [article(each, "Infobox mill", "Mills") for each in made_up_records(count=15)]
    pages += [article(each, "Infobox windmill", "Mills") for each in made_up_records(count=15, seed=1)]
    pages += [article(each, "Infobox barn", "Barns") for each in made_up_records("barn")]
    pages += [
        page(
            "Template:Infobox windmill", "#REDIRECT [[Template:Infobox mill]]", ns=10, redirect="Template:Infobox mill"
        ),
        page("Category:Mills", "[[Category:Machines]]", ns=14),
        page("Towns", "Some towns.\n" + "".join(f"* [[{town}]]\n" for town in [*TOWNS, "Zennor"])),
    ]
    model = luchs.train(write_dump(tmp_path / "train.xml.bz2", pages), tmp_path / "m", jobs=1)
    assert [(each.class_, each.records) for each in model.classes()] == [("barn", 30), ("mill", 30)]
    assert "Zennor" in model.inspect("mill", "town").lexicons[0].tiers[0]

    misleading = page("Old Smock", "{{Infobox barn|town=Dover|built=1950}}\n" + MILL + "\n[[Category:Mills]]")
    facts = model.extract(write_dump(tmp_path / "new.xml", [misleading]))
    assert {(fact.class_, fact.attribute, fact.value) for fact in facts} == {
        ("mill", "town", "Ely"),
        ("mill", "built", 1801),
    }


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        (made_up_records(count=9), {}, "a class needs 10 records"),
        ([{"text": "No class."}] * 20 + made_up_records(count=1), {}, "20 records have no class"),
        ([{"text": "No values."}] * 20, {}, "have no attributes"),
        ([each | {"text": "Other words."} for each in made_up_records()], {}, "has 0 of its 30 values in the text"),
        (made_up_records(), {"attributes": ["colour"]}, "'colour' of 'mill', has 0 of its 15"),
        (made_up_records(), {"classes": ["Mill"]}, "no class 'Mill' .* nearest: mill"),
        (made_up_records(), {"attributes": ["twon"]}, "no attribute 'twon' .* nearest: town"),
        (made_up_records(), {"group_by": "maker"}, "No record has a value in 'maker'"),
        (made_up_records(), {"holdout": 20}, "a share such as 0.2"),
        (made_up_records(count=10), {"holdout": 0.2}, "--holdout leaves no class 10 records"),
        ([each | {"title": "One"} for each in made_up_records()], {"group_by": "title"}, "too few groups"),
        (made_up_records(), {"recipe": "best"}, "no recipe 'best'"),
        (made_up_records(), {"index": "no-such-index"}, "no-such-index"),
    ],
)
def test_a_failed_run_says_why_and_leaves_the_model_whole(tmp_path, records, options, message):
    luchs.train(made_up_records(count=12), tmp_path / "m", recipe="paper", jobs=1)
    before = contents(tmp_path / "m")
    with pytest.raises(luchs.LuchsError, match=message):
        luchs.train(records, tmp_path / "m", jobs=1, **options)
    assert contents(tmp_path / "m") == before
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_a_killed_run_resumes(tmp_path, monkeypatch):
    classes = [f"kind{number}" for number in range(12)]
    source = write_jsonl(tmp_path / "records.jsonl", [each for name in classes for each in made_up_records(name, 200)])
    finished = lambda: list(tmp_path.glob(".killed.training/crfs-*"))  # noqa: E731
    with subprocess.Popen([*LUCHS, "train", source, "--model", tmp_path / "killed", "--jobs", "2"]) as process:
        while len(finished()) < 2 and process.poll() is None:
            time.sleep(0.005)
        with pytest.raises(luchs.LuchsError, match="Another run is training"):
            luchs.train(source, tmp_path / "killed")
        process.kill()
    time.sleep(0.5)
    assert not (tmp_path / "killed").exists()

    done, fitted, fit = len(finished()), set(), fitting.Fitter.fit
    monkeypatch.setattr(fitting.Fitter, "fit", lambda *given: fitted.add(given[1].summary.class_) or fit(*given))
    luchs.train(source, tmp_path / "killed", jobs=1)
    assert len(fitted) == len(classes) - done
    luchs.train(source, tmp_path / "whole", jobs=1)
    assert contents(tmp_path / "killed") == contents(tmp_path / "whole")
