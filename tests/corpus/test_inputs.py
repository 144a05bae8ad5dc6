import bz2
import gzip
import io
import itertools
import lzma
import os
from pathlib import Path

import pytest

from luchs_corpus.errors import InputError
from luchs_corpus.files import Kind, one_file
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally
from luchs_crawler.sources import read_lists
from reading import read, shards, write

EXAMPLES = Path(__file__).parents[2] / "examples"
FORMATS = {"d.jsonl": '{"text": "%s"}\n', "d.csv": "text\n%s\n", "d.TSV": "text\n%s\n", "d.txt": "%s", "d.md": "%s"}
COMPRESSORS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("name", FORMATS)
def test_compressed_files_are_read_whole_or_refused(tmp_path, name, suffix):
    path, plain = tmp_path / (name + suffix), (FORMATS[name] % "Zürich").encode()
    packed = COMPRESSORS[suffix](plain)
    assert [record.text for record in read(write(path, packed))[0]] == ["Zürich"]
    with pytest.raises(InputError, match="cut short"):
        read(write(path, packed[:-6]))
    with pytest.raises(InputError, match="not compressed as its name says"):
        read(write(path, plain * 5))


@pytest.mark.parametrize("name", ["d.jsonl", "d.csv", "d.txt"])
def test_a_document_of_ten_megabytes_is_read(tmp_path, name):
    [record], _ = read(write(tmp_path / name, FORMATS[name] % ("x" * 10**7)))
    assert len(record.text) == 10**7


@pytest.mark.parametrize("name", ["d.csv.gz", "d.txt.gz"])
def test_a_document_over_the_limit_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="over the limit"):
        read(write(tmp_path / name, gzip.compress(b"x" * 10**6) * 70))


def test_a_text_file_is_one_document_exactly_as_decoded(tmp_path):
    records, _ = read(write(tmp_path / "a.txt", "\ufeff One.\r\n\r\nTwo.\n"))
    assert records == [Record(id="a.txt", text=" One.\r\n\r\nTwo.\n")]


def test_a_folder_is_read_in_order_and_its_oddities_are_named(tmp_path):
    for name in ["z.txt", "b/a.txt", "a.txt", "b.png", ".git/HEAD.txt", "w-multistream-index.txt"]:
        write(tmp_path / name, "Text.")
    write(tmp_path / "c.txt", "")
    write(tmp_path / "d.txt", b"caf\xe9")
    (tmp_path / "b" / "up").symlink_to(tmp_path)
    records, tally = read(tmp_path)
    assert [record.id for record in records] == ["a.txt", "b/a.txt", "z.txt"]
    assert {reason: [Path(place).name for place in places] for reason, places in tally.places.items()} == {
        "no text": ["c.txt"],
        "not UTF-8 text": ["d.txt"],
        "a file of unknown kind": ["b.png", "w-multistream-index.txt"],
    }


def test_small_text_files_share_a_shard(tmp_path):
    for number in range(20):
        write(tmp_path / f"{number}.txt", "Text.")
    assert len(list(shards([tmp_path], ReadOptions()))) == 1


def test_stdin_and_pipes_are_json_lines(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "A"}\n')))
    reader, writer = os.pipe()
    os.write(writer, b'{"id": "b", "text": "B"}\n')
    os.close(writer)
    assert read("-", f"/dev/fd/{reader}")[0] == [Record(id="stdin:1", text="A"), Record(id="b", text="B")]
    os.close(reader)


@pytest.mark.parametrize("missing", ["nowhere.jsonl", "", "a long text mistaken for a path " * 20])
def test_a_missing_path_is_refused_before_any_work(tmp_path, missing):
    with pytest.raises(InputError, match="no file or folder"):
        shards(iter([write(tmp_path / "a.txt", "Text."), missing]), ReadOptions())


@pytest.mark.parametrize(
    ("name", "content", "file_cause", "folder_cause"),
    [
        ("a.pdf", "x", "unknown kind", "nothing to read"),
        ("a.txt", " \n", "no text", "no text"),
        ("a.txt", b"\x00\x01", "not UTF-8", "not UTF-8"),
    ],
)
def test_input_with_no_document_is_refused(tmp_path, name, content, file_cause, folder_cause):
    with pytest.raises(InputError, match=file_cause):
        read(write(tmp_path / name, content))
    with pytest.raises(InputError, match=folder_cause):
        read(tmp_path)


def test_a_stream_of_documents_is_not_read_ahead():
    first = next(shards(itertools.repeat({"text": "x" * 100_000}), ReadOptions()))
    assert len(first.read().records) == 20


def test_dumps_are_known_by_name(tmp_path):
    def is_dump(name):
        return one_file(write(tmp_path / name, "")).kind is Kind.DUMP

    assert all(map(is_dump, ["a.xml", "a.XML.gz", "a-multistream.xml.bz2", "enwiki-articles1.xml-p10p30302.bz2"]))
    assert not any(map(is_dump, ["a.xml.jsonl", "a.bz2", "a-multistream-index.txt.bz2"]))


def test_the_sample_reads_cleanly_and_keeps_unseen_documents_apart():
    (records, unseen, rivers), tallies = zip(
        *(read(EXAMPLES / name) for name in ["records.jsonl", "unseen.jsonl", "rivers.csv"]), strict=True
    )
    assert not any(tally.skipped for tally in tallies)
    assert (len(records), len(unseen), len(rivers)) == (72, 7, 25)
    assert not {record.id for record in records} & {record.id for record in unseen}
    assert len(list(read_lists([EXAMPLES / "lists.jsonl"], Tally()))) == 31
