import csv
import io

import pytest
from selectolax.lexbor import LexborHTMLParser

import luchs
from luchs.fact_output import _marked
from samples import EXAMPLES, json_lines, refusal, run, write_jsonl

ASH = "Mount Ash is a mountain in Peru. It rises to 4,100 m."


def test_a_row_for_each_document_even_with_one_id_or_no_facts(sample_model, tmp_path):
    documents = [
        {"id": "=1", "class": "mountain", "text": ASH},
        {"id": "=1", "class": "mountain", "text": ASH.replace("Peru", "Nepal")},
        {"id": "3", "class": "pancake", "text": "Whisk."},
    ]
    arguments = "extract", write_jsonl(tmp_path / "in.jsonl", documents), "--model", sample_model, "--wide"
    rows = list(csv.DictReader(io.StringIO(run(*arguments, "--format", "csv").stdout)))
    assert [(row["id"], row["class"], row["country"], row["elevation"], row["author"]) for row in rows] == [
        ("'=1", "mountain", "Peru", "4,100 m", ""),
        ("'=1", "mountain", "Nepal", "4,100 m", ""),
        ("3", "pancake", "", "", ""),
    ]
    assert [row["attributes"].get("country") for row in json_lines(*arguments)] == [["Peru"], ["Nepal"], None]
    assert "no rows" in refusal(*arguments, "--format", "html")


def test_the_page_shows_hostile_text_as_text_with_its_facts_marked(sample_model, tmp_path):
    text = f'😀 {ASH} <script>alert(1)</script> &amp; "'
    documents = write_jsonl(tmp_path / "in.jsonl", [{"title": "<img src=x>", "class": "mountain", "text": text}])
    done = run(
        "extract", documents, EXAMPLES / "unseen.jsonl", "--model", sample_model, "--output", tmp_path / "f.html"
    )
    assert done.returncode == 0, done.stderr
    page = LexborHTMLParser((tmp_path / "f.html").read_text())
    assert (len(page.css("article")), page.css("script, img")) == (8, [])
    assert page.css_first("article p").text() == text
    assert {"Peru", "4,100 m"} <= {mark.text() for mark in page.css_first("article").css("mark")}


def test_overlapping_facts_share_their_marks():
    def fact(attribute, start, end):
        blank = dict.fromkeys(["id", "title", "class_", "text", "value", "sentence"], "")
        return luchs.Fact(attribute=attribute, start=start, end=end, confidence=1, **blank)

    assert "".join(_marked("abcd", [fact("x", 0, 2), fact("y", 1, 3)])) == (
        '<mark title="x 100%">a</mark><mark title="x 100%, y 100%">b</mark><mark title="y 100%">c</mark>d'
    )


@pytest.mark.parametrize("name", ["facts.xlsx", "facts.Parquet", "facts.jsonl.gz"])
def test_a_name_that_promises_another_format_is_refused(sample_model, tmp_path, name):
    assert ".csv or .jsonl" in refusal("extract", "--text", ASH, "--model", sample_model, "--output", tmp_path / name)
    assert not list(tmp_path.iterdir())
