import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from luchs_corpus.errors import InputError
from luchs_corpus.records import Record
from reading import read, write

CLEAN = 'id,text,Mouth\npo,"Long, slow",Adriatic\nexe,Short,\n'
RIVERS = [Record(id="po", text="Long, slow", attributes={"Mouth": ["Adriatic"]}), Record(id="exe", text="Short")]
RAGGED = "a row with more or fewer cells than the header"
quick = settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("id,text", " ID , Text"),
        "\n,,\n" + CLEAN.replace("\nexe", "\n\n,,\nexe"),
        "Rivers,,\nExported,2024\n\n" + CLEAN,
        "sep=;\nid;text;Mouth\npo;Long, slow;Adriatic\nexe;Short;\n",
        "id\ttext\tMouth\npo\tLong, slow\tAdriatic\nexe\tShort\t\n",
        'id, text, Mouth\npo, "Long, slow", Adriatic\nexe, Short, \n',
        ',id,text,Mouth\n0,po,"Long, slow",Adriatic\n1,exe,Short,\n',
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    records, tally = read(write(tmp_path / "t.csv", content))
    assert (records, tally.skipped) == (RIVERS, {})


@quick
@given(
    st.lists(st.tuples(*[st.text("aé \n\",;\t|'\u2028", min_size=1).map(str.strip).filter(bool)] * 2), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_wrote_reads_back(tmp_path, rows, delimiter, quoting):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter, quoting=quoting).writerows([("text", "title"), *rows])
    records, _ = read(write(tmp_path / "t.csv", content.getvalue()))
    assert [(record.text, record.title) for record in records] == rows


@quick
@given(st.lists(st.sampled_from(["text", "id", "a", ",", ";", "\t", '"', "\n", "\r", " "])).map("".join))
def test_any_jumble_gives_records_or_an_input_error(tmp_path, content):
    try:
        records, _ = read(write(tmp_path / "t.csv", content))
    except InputError as error:
        assert "t.csv" in str(error)
    else:
        assert records
        assert all(record.text for record in records)


def test_columns_can_be_renamed_and_ignored(tmp_path):
    path = write(tmp_path / "t.csv", "Name,Kind,Body,text,SKU,sku\nPo,river,Slow.,x,1,2\n")
    names = {"id_column": "name", "title_column": "NAME", "class_column": "kind", "text_columns": "body"}
    records, tally = read(path, **names, ignore_columns=("sku", "price"))
    assert records == [Record(id="Po", title="Po", class_="river", text="Slow.", attributes={"text": ["x"]})]
    assert tally.notes == [f'{path} has no column "price" to ignore.']


def test_a_renamed_column_must_exist(tmp_path):
    with pytest.raises(InputError, match=r'no column "kind".*--class-column'):
        read(write(tmp_path / "t.csv", CLEAN), class_column="kind")


def test_what_is_not_read_is_noted(tmp_path):
    _, tally = read(write(tmp_path / "t.csv", "Rivers\n,text\n0,Slow.\n"))
    title, unnamed = tally.notes
    assert "line 2 was taken as the header" in title
    assert "columns with no name" in unnamed


def test_ids_and_places_count_the_lines_of_the_file(tmp_path):
    path = write(tmp_path / "t.csv", 'text,a\n"two\nlines",1\n\nx,y,\nshort\n"a"b,1\n,1\ntext,a\nlast,1\n')
    records, tally = read(path)
    assert [record.id for record in records] == ["t.csv:2", "t.csv:10"]
    assert tally.places == {
        RAGGED: [f"{path}:5", f"{path}:6"],
        "a row with a stray quote": [f"{path}:7"],
        "no text": [f"{path}:8"],
        "a repeated header": [f"{path}:9"],
    }


def test_tsv_without_quoting_keeps_its_quotes(tmp_path):
    records, _ = read(write(tmp_path / "t.tsv", 'text\tid\n"Yesterday" is a song\t1\n'))
    assert records == [Record(id="1", text='"Yesterday" is a song')]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("id,text\n", "is empty"),
        ("id;body\n1;x\n", 'no column "text".*"id", "body".*--text-column'),
        ("id,type,body\n1,text,x\n2,image,y\n", 'no column "text"'),
        ("text,size,Size\nx,1,2\n", '2 columns named "Size"'),
        ("id,text\n1,a,b\n", "t.csv:2: a row with more or fewer cells"),
        ('id,text\n1,ok\n2,"open\n3,more\n', "t.csv:3 opens a quote"),
        ('id,text\n1,"open\n2,"closed"\n', "t.csv:2 opens a quote"),
        ('"id,text\n1,a\n', "t.csv:1 opens a quote"),
        pytest.param(b"text\n" + b"fine\n" * 5000 + b"caf\xe9\n", "t.csv:5002 is not UTF-8", id="latin-1"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_wrong_table_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path / "t.csv", content))
