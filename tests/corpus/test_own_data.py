"""Tables and dicts as people keep them: their spellings, their columns, and text that is kept apart."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from luchs_corpus.errors import InputError, SettingError
from luchs_corpus.inputs import Sources
from luchs_corpus.records import Record
from luchs_corpus.shards import Columns, ReadOptions
from reading import read, write


def column(tmp_path, cells):
    content = io.StringIO()
    csv.writer(content).writerows([("text", "a"), *(("x", cell) for cell in cells)])
    records, tally = read(write(tmp_path / "t.csv", content.getvalue()))
    return [value for record in records for value in record.attributes.get("a", ())], tally.notes


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "1.234,5", "-0,5 kg", "€ 2 000,10", "7"], ["1234", "1234.5", "-0.5 kg", "€ 2000.10", "7"]),
        (["1,234", "12,5%"], ["1.234", "12.5%"]),
        (["1.234", "2.000.000"], ["1234", "2000000"]),
        (["1,234", "12.5"], ["1,234", "12.5"]),
        (["1,2", "1,2,3"], ["1,2", "1,2,3"]),
        (["192.168.100.200", "10.0.0.1"], ["192.168.100.200", "10.0.0.1"]),
        (["01.02.1990", "25.12.1990"], ["1990-02-01", "1990-12-25"]),
        (["1/2/1990 0:00", "12/25/1990", "3/3/1990"], ["1990-01-02", "1990-12-25", "1990-03-03"]),
        (["a; b|c\nd", "red,green", "['x', \"y's\"]", "[]"], ["a", "b", "c", "d", "red", "green", "x", "y's"]),
        (["Paris, Texas", "R&amp;B (a; b)"], ["Paris, Texas", "R&amp;B (a; b)"]),
    ],
)
def test_a_column_settles_how_its_cells_are_read(tmp_path, cells, values):
    assert column(tmp_path, cells) == (values, [])


@pytest.mark.parametrize("cells", [["1.234", "7"], ["01/02/1990"], ["1/2/1990", "25/12/1990", "12/25/1990"]])
def test_what_a_column_leaves_open_is_kept_and_mentioned(tmp_path, cells):
    values, [note] = column(tmp_path, cells)
    assert values[0] == cells[0]
    assert f'"{cells[0]}" in the column "a" can be read in two ways' in note


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
@pytest.mark.parametrize(
    ("name", "content"), [("t.csv", "text\r\nCafé"), ("t.txt", "Café"), ("t.jsonl", '{"text":"Café"}')]
)
def test_a_byte_order_mark_gives_the_encoding(tmp_path, encoding, name, content):
    [record], _ = read(write(tmp_path / name, f"\ufeff{content}".encode(encoding)), encoding="cp1252")
    assert record.text == "Café"


@pytest.mark.parametrize(("name", "content"), [("t.csv", "text\n£5 café"), ("t.txt", "£5 café")])
def test_another_encoding_has_to_be_named(tmp_path, name, content):
    path = write(tmp_path / name, content.encode("cp1252"))
    with pytest.raises(InputError, match="--encoding windows-1252"):
        read(path)
    assert read(path, encoding="windows-1252")[0][0].text == "£5 café"
    with pytest.raises(SettingError, match="no encoding 'zip'"):
        read(path, encoding="zip")


def test_an_attribute_has_one_name_across_files_and_with_a_model(tmp_path):
    files = write(tmp_path / "a.csv", "text,Net weight\nx,1\n"), write(tmp_path / "b.csv", "text,NET  WEIGHT\nx,1\n")
    assert [list(each.attributes) for each in read(*files)[0]] == [["Net weight"]] * 2
    assert [list(each.attributes) for each in read(*files, remembered=Columns(attributes=("net weight",)))[0]] == [
        ["net weight"]
    ] * 2


def test_text_columns_are_joined_and_remembered_ones_give_way(tmp_path):
    shop = write(tmp_path / "shop.csv", "SKU,About,Title\n1,Warm.,Acme coat\n2,,Zeta hat\n")
    remembered = Columns(texts=("title", "about"), id="sku")
    expected = [
        Record(id="1", title="Acme coat", text="Acme coat\n\nWarm."),
        Record(id="2", title="Zeta hat", text="Zeta hat"),
    ]
    assert read(shop, text_columns=["title", "about"], id_column="sku")[0] == expected
    assert read(shop, remembered=remembered)[0] == expected
    assert read(shop, remembered=remembered, text_columns="about")[0][0].text == "Warm."
    plain = write(tmp_path / "plain.csv", "text\nCold.\n"), {"title": "Hat", "text": "Cold."}
    assert [record.text for record in read(*plain, remembered=remembered)[0]] == ["Cold.", "Cold."]
    with pytest.raises(InputError, match='no column "about", which the model was trained on'):
        read(write(tmp_path / "half.csv", "title\nHat\n"), remembered=remembered)


def test_rows_are_joined_to_documents_by_id(tmp_path):
    for name in ("a.txt", "old/b.md", "c.txt", "c.md", "spare.txt", "../secret.txt"):
        write(tmp_path / "docs" / name, f"In {name}\r\n")
    table = write(tmp_path / "t.csv", "Stock\nID,kg\na,1\nb,2\nc,3\n../secret,4\n")
    records, tally = read(table, documents=tmp_path / "docs")
    assert [(each.id, each.text, each.attributes) for each in records] == [
        ("a", "In a.txt\r\n", {"kg": ["1"]}),
        ("b", "In old/b.md\r\n", {"kg": ["2"]}),
    ]
    assert tally.places == {
        "a row whose id names several documents": [f"{table}:5 (id c)"],
        "a row with no document": [f"{table}:6 (id ../secret)"],
        "a document that no row names": [str(tmp_path / "docs/spare.txt")],
    }
    assert read(pd.DataFrame({"id": ["a"], "kg": [1]}), documents=tmp_path / "docs")[0] == records[:1]

    options = ReadOptions(documents=str(tmp_path / "docs"))
    before = Sources([table]).fingerprint(options)
    write(tmp_path / "docs/a.txt", "Changed.")
    assert Sources([table]).fingerprint(options) != before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "sku,kg\na,1\n", "--id-column"),
        ("t.csv", "id\nz\n", 'no document.*"z"'),
        ("t.jsonl", "{}", "no table"),
    ],
)
def test_a_join_that_cannot_work_is_refused(tmp_path, name, content, cause):
    write(tmp_path / "docs/a.txt", "Text.")
    with pytest.raises((InputError, SettingError), match=cause):
        read(write(tmp_path / name, content), documents=tmp_path / "docs")


def test_a_data_frame_and_its_dicts_read_like_a_table():
    frame = pd.DataFrame(
        {
            "ID": [7.0, 8.0, 9.0],
            "Text": [" One. ", "Two.", None],
            "year": [1990.0, np.nan, 1.0],
            "born": pd.to_datetime(["1990-02-01", None, None]),
            "count": pd.array([3, None, None], dtype="Int64"),
            "kg": [1.234, None, None],
            "tags": [np.array(["a", "b"]), [], None],
        }
    )
    values = {"year": ["1990"], "born": ["1990-02-01"], "count": ["3"], "kg": ["1.234"], "tags": ["a", "b"]}
    expected = [Record(id="7", text=" One. ", attributes=values), Record(id="8", text="Two.")]
    for given in ([frame], [frame.set_index("ID")], [frame.astype({"kg": "float32"})], frame.to_dict("records")):
        records, tally = read(*given)
        assert (records, tally.places, tally.notes) == (expected, {"no text": ["document 2"]}, [])


def test_flat_dicts_with_no_text_are_told_how_to_name_it():
    with pytest.raises(InputError, match=r'"body", "kg".*text_columns'):
        read({"body": "Heavy.", "kg": 9})
    assert read({"body": "Heavy.", "kg": 9}, text_columns="body")[0][0].attributes == {"kg": ["9"]}
