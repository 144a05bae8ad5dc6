from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import load_workbook

from luchs_corpus.errors import InputError
from luchs_corpus.files import one_file
from luchs_corpus.list_sources import file_lists
from luchs_corpus.records import Record
from luchs_corpus.tables import workbooks
from luchs_corpus.tally import Tally
from reading import read, workbook, write


@pytest.mark.parametrize(
    ("value", "shown", "expected"),
    [
        (date(1990, 2, 1), "dd.mm.yy", ["1990-02-01"]),
        (datetime(1990, 2, 1, 8, 30), "m/d/yy h:mm", ["1990-02-01 08:30:00"]),
        (1.234, "#,##0.0", ["1.234"]),
        (0.1 + 0.2, "General", ["0.3"]),
        (12.0, "0.0", ["12"]),
        (0.07, "0%", ["7%"]),
        (7, '0"%"', ["7"]),
        (2134, "00000", ["02134"]),
        (False, "General", ["false"]),
        ("#N/A", "General", None),
        ("red_x000D_\nblue", "General", ["red", "blue"]),
    ],
)
def test_a_cell_is_read_as_what_it_shows(tmp_path, value, shown, expected):
    book = load_workbook(path := workbook(tmp_path / "t.xlsx", Sheet=[["text", "a"], ["x", value]]))
    book.active["B2"].number_format = shown
    book.save(path)
    [record], tally = read(path)
    assert (record.attributes.get("a"), tally.notes) == (expected, [])


def test_the_sheet_with_the_text_is_read_unless_another_is_named(tmp_path):
    old, new = [["Rivers"], [], ["ID", "Text"], [], [7, "Slow."]], [["text"], ["Fast."]]
    path = workbook(tmp_path / "t.xlsx", Cover=[["Our rivers"]], Old=old, Empty=[], New=new)
    records, tally = read(path)
    assert records == [Record(id="7", text="Slow.")]
    assert 'only the sheet "Old"' in tally.notes[-1]
    assert read(path, sheet="new")[0] == [Record(id="t.xlsx:2", text="Fast.")]
    assert [each.items for each in file_lists(one_file(path), Tally(), 1, True)] == [["7"], ["Slow."], ["Fast."]]
    with pytest.raises(InputError, match=r'no sheet "Newer".*"Cover", "Old"'):
        read(path, sheet="Newer")


def test_a_formula_with_no_result_is_mentioned(tmp_path):
    _, tally = read(workbook(tmp_path / "t.xlsx", Sheet=[["text", "a"], ["x", "=1+1"]]))
    assert "no stored result, as in B2" in tally.notes[0]


def test_what_is_no_workbook_is_refused(tmp_path):
    whole = workbook(tmp_path / "t.xlsx", Sheet=[["text"], ["x"]]).read_bytes()
    for content in (b"", b"text\nx\n", whole[:-100]):
        with pytest.raises(InputError, match="not an Excel workbook"):
            read(write(tmp_path / "t.xlsx", content))


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Sheet=[["text"], ["x"]])
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(70_000_000))
    with pytest.raises(InputError, match="unpacks to more"):
        read(path)


def test_the_gaps_between_cells_count_against_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_CELLS", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        read(workbook(tmp_path / "t.xlsx", Sheet=[["text"], {"A": "x", "XFD": "far"}]))
