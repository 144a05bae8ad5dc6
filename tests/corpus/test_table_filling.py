import gzip
from datetime import datetime
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from openpyxl.styles import Font

from luchs_corpus.errors import LuchsError
from luchs_corpus.files import one_file
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tables.filling import fill_table
from luchs_corpus.tables.records import attribute_columns, numbered_records
from reading import read, workbook, write

PLAIN = ReadOptions()


def filled(source, cells, added=(), options=PLAIN):
    destination = source.with_name(f"filled-{source.name}")
    fill_table(one_file(source), options, destination, cells, added)
    return destination


@pytest.mark.parametrize(
    ("bom", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "cp1252")]
)
def test_all_but_the_blanks_stays_byte_for_byte(tmp_path, bom, encoding):
    before = 'sep=;\r\nCafés;;\r\nText;kg;Born\r\n"a\r\n""b""";1,5;\r\n'
    before += ';;\r\n c ; ;25.12.1990\r\n;1;\r\nx;y;z;more\r\n"d";"";'
    after = 'sep=;\r\nCafés;;\r\nText;kg;Born;why\r\n"a\r\n""b""";1,5;01.02.1990;"\'=1;2"\r\n'
    after += ';;\r\n c ;-2,25;25.12.1990;\r\n;1;;\r\nx;y;z;more;\r\n"d";3;;é'
    source, options = write(tmp_path / "t.csv", (bom + before).encode(encoding)), ReadOptions(encoding=encoding)
    assert [row for row, _ in numbered_records(one_file(source), options)] == [4, 7, 10]
    assert attribute_columns(one_file(source), options) == ["kg", "Born"]
    cells = {4: {"kg": 9, "born": "1990-02-01", "why": "=1;2"}, 7: {"kg": -2.25}, 10: {"kg": 3.0, "why": "é"}}
    assert filled(source, cells, ["why"], options).read_bytes() == (bom + after).encode(encoding)


def test_no_byte_order_mark_is_added(tmp_path):
    source = write(tmp_path / "t.csv", "text,a\nx,\n")
    assert filled(source, {2: {"a": 1}}, options=ReadOptions(encoding="utf-8-sig")).read_bytes() == b"text,a\nx,1\n"


def test_a_packed_tsv_with_no_quoting_stays_one(tmp_path):
    source = write(tmp_path / "t.tsv.gz", gzip.compress(b'text\tyear\n"Help" is a song\t\n'))
    assert gzip.decompress(filled(source, {2: {"year": 1965}}).read_bytes()) == b'text\tyear\n"Help" is a song\t1965\n'


def test_a_workbook_keeps_its_other_parts_styles_and_formulas(tmp_path):
    rows = [["Stock"], ["text", "kg", "share"], ["a", None, None, "remark"], [], ["b", '=""', 2], ["c", " "]]
    source = workbook(tmp_path / "t.xlsx", Notes=[["Read me"]], Stock=rows)
    book = load_workbook(source)
    book["Stock"]["B3"].font, book["Stock"]["C3"].number_format = Font(bold=True), "0%"
    book.save(source)
    cells = {3: {"kg": 1.5, "share": 45, "why": "=A1\x01"}, 5: {"kg": 7, "share": 7}, 6: {"kg": "heavy"}}
    result = filled(source, cells, ["why"])
    sheet = load_workbook(result)["Stock"]
    assert list(sheet.values)[1:] == [
        ("text", "kg", "share", None, "why"),
        ("a", 1.5, 0.45, "remark", "=A1 "),
        (None,) * 5,
        ("b", '=""', 2, None, None),
        ("c", "heavy", None, None, None),
    ]
    assert (sheet["B3"].font.bold, sheet["E3"].data_type) == (True, "s")
    with ZipFile(source) as old, ZipFile(result) as new:
        assert [name for name in old.namelist() if old.read(name) != new.read(name)] == ["xl/worksheets/sheet2.xml"]
    assert read(result)[0][0].attributes["share"] == ["45%"]


def test_values_are_written_as_their_columns_hold_them(tmp_path):
    source = workbook(tmp_path / "t.xlsx", Sheet=[["text", "born"], ["a", datetime(1985, 12, 25)], ["b"], ["c"]])
    sheet = load_workbook(filled(source, {3: {"born": "1990-02-01"}, 4: {"born": "1850-02-01"}})).active
    assert (sheet["B3"].value, sheet["B4"].value) == (datetime(1990, 2, 1), "1850-02-01")
    source = write(tmp_path / "t.csv", "text;weight\na;1,5 kg\nb;\n")
    assert filled(source, {3: {"weight": "1,234.5 kg"}}).read_text().endswith('b;"1234,5 kg"\n')


@pytest.mark.parametrize(
    ("name", "cells", "added", "cause"),
    [
        ("out.xlsx", {}, [], r"ends in \.csv"),
        ("nowhere/out.csv", {}, [], "a folder that exists"),
        ("out.csv", {}, ["KG"], 'already has a column "KG"'),
        ("out.csv", {2: {"kg": "Łódź"}}, [], "t.csv:2 would get 'Ł'"),
    ],
)
def test_what_cannot_be_written_leaves_nothing(tmp_path, name, cells, added, cause):
    source = write(tmp_path / "t.csv", "text,kg\na,\n")
    with pytest.raises(LuchsError, match=cause):
        fill_table(one_file(source), ReadOptions(encoding="cp1252"), tmp_path / name, cells, added)
    assert list(tmp_path.iterdir()) == [source]
