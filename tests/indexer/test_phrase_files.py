import openpyxl
import pytest

from luchs.lexicon_output import as_file
from luchs_corpus.errors import InputError
from luchs_corpus.tally import Tally
from luchs_indexer.phrase_files import read_phrases
from luchs_indexer.queries import Query, RankedPhrase
from luchs_indexer.query_files import read_queries

PHRASES = ["France", "Côte d'Ivoire", "New Zealand"]


@pytest.fixture
def read(tmp_path):
    def read(name, text, tally=None):
        (tmp_path / name).write_bytes(text.encode())
        return read_phrases(tmp_path / name, tally or Tally())

    return read


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("seeds", "{}\n{}\n{}"),
        ("s.txt", "\ufeff{}\r\n\r\n  {} \r\n{}\r\n\r\n"),
        ("s.txt", "{}\r{}\r{}\rFrance\r"),
        ("s.md", "# Countries\n\n- {}\n* {}\n•\t{}\n---\n"),
        ("s.txt", "My countries:\n1. {}\n2) {}\n3.{}\n"),
        ("s.txt", '"{}",\n“{}”,\n{};\n'),
        ("s.txt", "{}, {}, {}\n"),
        ("s.txt", "{};{}; {}"),
        ("s.txt", "{}\t{}\t{}"),
        ("s.csv", "{}\n{}\n\n{}\n"),
        ("s.csv", "{};;\r\n{};;\r\n{};;\r\n"),
        ("s.csv", "{},{},{}\n"),
        ("s.csv", "Our list\n\nPhrase\n{}\n{}\n{}\n"),
        ("s.txt", "```text\n{}\n{}\n{}\n```\n"),
        ("s.csv", "Seeds\n{}\n{}\n{}\n"),
        ("s.csv", "Our list\n\nscore;Phrase\n0,9;{}\n0,8;{}\n0,7;{}\n"),
        ("s.tsv", "seeds\tphrase\nx\t{}\nx\t{}\nx\t{}\n"),
    ],
)
def test_every_way_of_typing_gives_the_same_phrases(read, name, form):
    assert read(name, form.format(*PHRASES)) == PHRASES


@pytest.mark.parametrize(
    "phrases",
    [
        ["San Remo, Italy", "Paris, Texas"],
        ["1. FC Köln", "1. FC Nürnberg", "1860 Munich"],
        ["1.5 litres", "2.5 litres", "-40", "#1 Dad", "C++", "=SUM(A1)", "@home"],
        ["Crosby, Stills, Nash & Young", "Cream", 'The "Band"'],
    ],
)
@pytest.mark.parametrize("format", ["txt", "csv"])
def test_what_luchs_writes_it_reads_back(read, phrases, format):
    written = as_file([RankedPhrase(each, 0.5, None) for each in phrases], format).decode()
    assert read(f"lexicon.{format}", written) == phrases
    assert format == "txt" or "\n=" not in written


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("s.txt", "\nParis, Texas\n", r"s\.txt:2: .* one phrase or several"),
        ("s.txt", "1,200,000", "one phrase or several"),
        ("s.txt", "France, Spain, Italy\nChad, Mali\n", r"s\.txt:1 seems to hold several"),
        ("s.txt", "France\t67\nSpain\t48\n", "several phrases or columns"),
        ("s.txt", "phrase,score,tier\nFrance,1.0,0\n", "name a table .csv"),
        ("s.csv", "country,people\nFrance,67\n", "several columns"),
        ("s.csv", "Rome\nMilan\nSan Remo, Italy\n", r"s\.csv:3 .* too many cells"),
        ("s.jsonl", '{"seeds": ["France"]}\n', "is JSON"),
        ("s.txt", "\n - \n", "no phrase"),
    ],
)
def test_what_is_ambiguous_is_refused(read, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(name, text)


def test_quotes_settle_a_comma_and_a_possible_header_is_pointed_out(read):
    assert read("s.txt", '"Paris, Texas"') == ["Paris, Texas"]
    assert read("s.txt", '"Paris, Texas", Rome') == ["Paris, Texas", "Rome"]
    assert read("s.csv", "Country\nFrance\n", tally := Tally()) == ["Country", "France"]
    assert "'Country' was read as a phrase" in "".join(tally.notes)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.txt", '\ufeff1. France, Spain\r\n\r\n2. "Paris, Texas", Rome\r\n'),
        ("q.txt", "- France; Spain\n- Paris, Texas; Rome\n"),
        ("q.csv", 'Seed 1,Seed 2,Seed 3\nFrance,Spain,\n"Paris, Texas",Rome,\n'),
        ("q.txt", '\n{"seeds": ["France", "Spain"]}\n{"seeds": ["Paris, Texas", "Rome"]}'),
    ],
)
def test_a_typed_batch_has_a_query_a_line(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    queries = read_queries(tmp_path / name, Query([], top=9), Tally())
    assert list(queries) == [Query(["France", "Spain"], 9), Query(["Paris, Texas", "Rome"], 9)]


def test_utf_16_and_workbooks_are_read_too(tmp_path):
    (tmp_path / "s.txt").write_text("\n".join(PHRASES), "utf-16")
    assert read_phrases(tmp_path / "s.txt", Tally()) == PHRASES
    book = openpyxl.Workbook()
    for row in [["Seed", "Seed 2"], *([each, "Chad"] for each in PHRASES)]:
        book.active.append(row)
    book.save(tmp_path / "s.xlsx")
    assert read_phrases(tmp_path / "s.xlsx", Tally()) == PHRASES
    assert [each.seeds for each in read_queries(tmp_path / "s.xlsx", Query([]), Tally())] == [
        [each, "Chad"] for each in PHRASES
    ]
