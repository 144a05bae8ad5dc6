import datetime
import gzip

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from luchs_corpus.errors import InputError
from luchs_corpus.json_records import parse_record
from luchs_corpus.problems import PATIENCE, Unusable
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions
from reading import json_lines, read, shards, write

GOOD = '{"text": "Fine."}\n'
quick = settings(derandomize=True, max_examples=50, deadline=None, database=None)
names = st.text(min_size=1, max_size=8).map(str.strip).filter(bool)
name_lists = st.lists(names, min_size=1, max_size=3)


def test_values_become_lists_of_text_as_written():
    line = b"""{"id": 0, "class": "Peak", "text": " T ", "other": {}, "title": null, "attributes":
        {"height": 1.50, "open": true, "In": ["Peru", null, " ", 7], "range": " Andes ", "none": null, "no": []}}"""
    attributes = {"height": ["1.50"], "open": ["true"], "In": ["Peru", "7"], "range": ["Andes"]}
    assert parse_record(line) == Record(id="0", class_="Peak", text=" T ", attributes=attributes)


@quick
@given(
    st.builds(
        Record,
        id=names,
        title=names,
        class_=st.none() | names,
        text=st.text().filter(str.strip),
        attributes=st.dictionaries(names, name_lists, max_size=3),
        synonyms=st.dictionaries(names, name_lists, max_size=2),
        headings=name_lists,
        categories=name_lists,
        ancestors=name_lists,
        links=st.dictionaries(names, names, max_size=2),
    )
)
def test_an_encoded_record_reads_back_equal(record):
    assert parse_record(msgspec.json.encode(record)) == record


@quick
@given(st.integers(0, 60), st.binary(max_size=4))
def test_a_damaged_line_is_a_record_or_unusable(position, noise):
    line = b'{"id": 1, "text": "Zug", "attributes": {"a": [1.5, "b", null]}}'
    try:
        record = parse_record(line[:position] + noise + line[position + 1 :])
    except Unusable as problem:
        assert problem.reason
    else:
        assert record.text.strip()


def test_missing_ids_name_the_line_across_shards(tmp_path):
    path = write(tmp_path / "big.jsonl", "\ufeff" + (json_lines({"text": "x" * 10_000}) + "\r\n") * 500)
    assert len(list(shards([path], ReadOptions()))) == 3
    assert [record.id for record in read(path)[0]] == [f"big.jsonl:{line}" for line in range(1, 1000, 2)]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b'{"text": "caf\xe9"}', "not UTF-8 text"),
        (b'{"text": 3}', "JSON of the wrong shape"),
        (b"[1]", "JSON of the wrong shape"),
        (b'{"text": " "}', "no text"),
        (b'{"items": ["a"]}', "a list, not a record"),
        (b'{"text": "T", "attributes": {"a": {"b": 1}}}', "a nested value where text or a number belongs"),
        pytest.param(b'{"id": ' + b"[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_a_bad_line_is_counted_named_and_skipped(tmp_path, line, reason):
    path = write(tmp_path / "r.jsonl", line + b"\n" + GOOD.encode() + line + b"\n")
    records, tally = read(path)
    assert [record.id for record in records] == ["r.jsonl:2"]
    assert tally.counts == {"records read": 1}
    assert tally.places == {reason: [f"{path}:1", f"{path}:3"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ('[{"text": "a"},\n{"text": "b"}]', "JSON array"),
        ('{\n  "text": "a"\n}', "indented JSON"),
        ('{"items": ["a"]}\n', "luchs lists add"),
        ('{"body": "a"}\n', "r.jsonl:1: no text"),
        (b"\x89PNG\r\n\x00\xff", "not valid JSON"),
        (GOOD.encode("utf-16-le"), "not UTF-8"),
        pytest.param("x\n" * PATIENCE + GOOD, "first 10,000", id="endless"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path / "r.jsonl", content))


def test_a_file_cut_anywhere_in_its_last_line_is_refused(tmp_path):
    last = '{"text": "Zürich \\u00e9\\n\\ud83d\\ude00", "id": -1.5e3, "title": null, "x": [true]}'.encode()
    for length in range(1, len(last)):
        with pytest.raises(InputError, match=r"r\.jsonl:2 is cut short"):
            read(write(tmp_path / "r.jsonl", GOOD.encode() + last[:length]))
    assert len(read(write(tmp_path / "r.jsonl", GOOD.encode() + last))[0]) == 2


def test_a_line_over_the_limit_is_refused(tmp_path):
    path = write(tmp_path / "r.jsonl.gz", gzip.compress(GOOD.encode()) + gzip.compress(b"x" * 10**6) * 70)
    with pytest.raises(InputError, match=":2 is over the limit of 64 MB"):
        read(path)


def test_dicts_and_records_are_batched_and_numbered():
    values = {"n": np.int64(3), "gap": float("nan"), "on": datetime.date(1999, 1, 2), "both": ("a", 2.5)}
    inputs = [{"text": "A", "attributes": values}, Record(id="b", text="B"), {"title": "?"}, 7, {"text": "C"}]
    records, tally = read(*inputs)
    assert len(list(shards(inputs, ReadOptions()))) == 1
    assert [record.id for record in records] == ["0", "b", "4"]
    assert records[0].attributes == {"n": ["3"], "on": ["1999-01-02"], "both": ["a", "2.5"]}
    assert tally.places == {"no text": ["document 2"], "JSON of the wrong shape": ["document 3"]}


def test_dicts_of_which_none_is_usable_are_refused():
    with pytest.raises(InputError, match="document 0: no text"):
        read({"body": "A"})
