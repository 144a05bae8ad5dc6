import pytest

from luchs_corpus.errors import InputError
from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_crawler.sources import read_lists
from reading import json_lines, write


def lists_in(path):
    tally = Tally()
    return list(read_lists([path], tally, jobs=1)), tally


def test_json_lists_need_only_items_and_bad_lines_are_named(tmp_path):
    lines = json_lines({"items": ["a", 2, None, " "]}, {"items": "a"}, {}, {"items": ["b"], "url": "u", "heading": "H"})
    path = write(tmp_path / "l.jsonl", lines)
    lists, tally = lists_in(path)
    assert lists == [PhraseList(["a", "2"]), PhraseList(["b"], "u", "H")]
    assert tally.places == {"JSON of the wrong shape": [f"{path}:2"], "no items": [f"{path}:3"]}


@pytest.mark.parametrize(
    "content",
    [
        'city,fruit\n"Ulm, DE",fig\nBern,\nBern,plum\n',
        "My lists\n\ncity;fruit\nUlm, DE;fig\nBern;\nBern;plum\n",
        'city,fruit\n"Ulm, DE",fig|plum\nBern,fig\n',
        "My lists\t\ncity\tfruit\nUlm, DE\tfig\nBern\tplum\n",
    ],
)
def test_a_tables_columns_are_lists(tmp_path, content):
    lists, _ = lists_in(write(tmp_path / "t.csv", content))
    assert lists == [PhraseList(["Ulm, DE", "Bern"], heading="city"), PhraseList(["fig", "plum"], heading="fruit")]


def test_a_row_that_groups_the_columns_is_not_the_header(tmp_path):
    lists, _ = lists_in(write(tmp_path / "t.csv", "Place,,Food,\ncity,land,fruit,nut\nBern,CH,fig,pecan\n"))
    assert [each.heading for each in lists] == ["city", "land", "fruit", "nut"]


def test_a_single_column_is_a_list(tmp_path):
    lists, _ = lists_in(write(tmp_path / "t.csv", 'city\n"Ulm, DE"\nBern\n'))
    assert lists == [PhraseList(["Ulm, DE", "Bern"], heading="city")]


def test_a_ragged_row_adds_nothing(tmp_path):
    path = write(tmp_path / "t.csv", "city,fruit\nUlm,DE,fig\nBern,plum\nZug,fig\n")
    lists, tally = lists_in(path)
    assert [each.items for each in lists] == [["Bern", "Zug"], ["plum", "fig"]]
    assert list(tally.places.values()) == [[f"{path}:2"]]


def test_blank_lines_part_the_lists_of_text_files_in_a_folder(tmp_path):
    write(tmp_path / "a.txt", "\ufeffUlm\r\n Bern \r\n \r\n\r\nfig")
    write(tmp_path / "b.txt", "")
    write(tmp_path / "c.png", "x")
    lists, tally = lists_in(tmp_path)
    assert lists == [PhraseList(["Ulm", "Bern"]), PhraseList(["fig"])]
    assert tally.skipped == {"an empty file": 1, "a file of unknown kind": 1}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("l.jsonl", '{"text": "A record."}\n', "a record, not a list"),
        ("l.jsonl", "", "is empty"),
        ("l.txt", "\n", "is empty"),
        ("l.csv", "city,fruit\n", "is empty"),
        ("l.txt", b"\xff\xd8\xff", "not UTF-8"),
    ],
)
def test_a_source_with_no_list_is_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        lists_in(write(tmp_path / name, content))


def test_a_missing_source_is_refused_before_any_list(tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        read_lists([write(tmp_path / "a.txt", "fig"), tmp_path / "b.txt"], Tally())
