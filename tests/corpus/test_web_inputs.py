import gzip
import random
import zlib

import brotli
import pytest

from luchs_corpus.errors import InputError
from luchs_corpus.files import find_files
from luchs_corpus.inputs import Sources
from luchs_corpus.shards import ReadOptions
from luchs_corpus.streams import read_records
from luchs_corpus.tally import Tally
from luchs_corpus.web.bundles import bundles
from luchs_corpus.web.responses import MAX_PAGE_SIZE, OVERSIZE, decode
from web_archives import response, warc_record

PROSE = "Tromsø is a city in northern Norway, and lies on an island well above the Arctic Circle. " * 4
HTML = f"<html><title>Tromsø</title><body><nav><a href=/>Home</a></nav><article><p>{PROSE}</p></article></body></html>"
BODY = HTML.encode()


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:20], body[20:], b""))


def pages(tmp_path, content, name="a.warc"):
    (tmp_path / name).write_bytes(content)
    tally = Tally()
    return [page for bundle in bundles(find_files(tmp_path / name)) for page in bundle.pages(tally)], tally


def test_pages_are_documents_of_their_prose(tmp_path):
    (tmp_path / "a.html").write_bytes(BODY)
    (tmp_path / "b.HTM").write_text(f"<p>{PROSE}</p>")
    (tmp_path / "c.html").write_text("")
    (tmp_path / "d.warc.gz").write_bytes(gzip.compress(response(BODY)))
    tally = Tally()
    records = list(read_records(Sources([tmp_path]), ReadOptions(), tally, jobs=2))
    assert [(each.id, each.title) for each in records] == [
        ("a.html", "Tromsø"),
        ("b.HTM", ""),
        ("http://example.org/", "Tromsø"),
    ]
    assert {each.text for each in records} == {PROSE.strip()}
    assert tally.places == {"a page with no prose": ["c.html"]}


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Transfer-Encoding: Chunked", chunked(BODY)),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: GZIP", chunked(gzip.compress(BODY))),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", BODY),
        ("Content-Encoding: deflate", zlib.compress(BODY)),
        ("Content-Encoding: deflate", zlib.compress(BODY, wbits=-15)),
        ("Content-Encoding: br", brotli.compress(BODY)),
    ],
    ids=["capital C", "chunked gzip", "already unpacked", "deflate", "raw deflate", "brotli"],
)
def test_bodies_are_unpacked(tmp_path, headers, body):
    (page,), _ = pages(tmp_path, response(body, headers=headers))
    assert page.html == HTML


@pytest.mark.parametrize(("encoding", "pack"), [("identity", bytes), ("gzip", gzip.compress), ("br", brotli.compress)])
def test_the_unpacked_size_is_capped(tmp_path, encoding, pack):
    (page,), tally = pages(tmp_path, response(pack(b"x" * 2 * MAX_PAGE_SIZE), headers=f"Content-Encoding: {encoding}"))
    assert (len(page.html), page.truncated, tally.counts) == (MAX_PAGE_SIZE, True, {OVERSIZE: 1})


def test_only_html_responses_are_pages(tmp_path):
    archive = [
        warc_record("warcinfo", b"software: none"),
        warc_record("request", b"GET / HTTP/1.1\r\n\r\n"),
        warc_record("resource", BODY, headers="Content-Type: text/html"),
        response(BODY, status="404 Not Found"),
        response(b"GIF89a", content_type="image/gif"),
        response(b"\0\1\2"),
        response(BODY, headers="Content-Encoding: zstd"),
        response(b"\x1f\x8bnonsense", headers="Content-Encoding: gzip"),
    ]
    found, tally = pages(tmp_path, b"".join(archive))
    assert [page.html for page in found] == [HTML]
    assert tally.skipped == {
        "a response with a status other than 200": 1,
        "a response that is not HTML": 1,
        "a page that is not text": 1,
        "a page in an unsupported compression": 1,
        "a page with damaged compression": 1,
    }


def test_the_header_beats_meta_and_latin_1_is_cp1252():
    assert decode(b"<meta charset=utf-8>\x80\xe9", "text/html; charset=latin-1").endswith("€é")
    assert decode("<meta charset=koi8-r>да".encode("koi8-r")).endswith("да")


def test_gzip_may_be_by_record_or_whole(tmp_path):
    whole, _ = pages(tmp_path, gzip.compress(response(BODY) * 3), "a.warc.gz")
    by_record, _ = pages(tmp_path, gzip.compress(response(BODY)) * 3, "a.warc.gz")
    assert whole == by_record
    assert len(whole) == 3


@pytest.mark.parametrize(("name", "pack"), [("a.warc", bytes), ("a.warc.gz", gzip.compress)])
def test_an_archive_cut_within_a_record_is_refused(tmp_path, name, pack):
    record = pack(response(BODY))
    for length in range(1, len(record) - 4, 3):
        with pytest.raises(InputError, match=r"cut short|damaged"):
            pages(tmp_path, record + record[:length], name)


@pytest.mark.parametrize(("content", "message"), [(b"", "empty"), (BODY, "not a WARC archive")])
def test_a_file_that_is_no_archive_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        pages(tmp_path, content)


def test_random_damage_gives_pages_or_one_message(tmp_path):
    generator = random.Random(0)
    outcomes = set()
    for _ in range(500):
        archive = bytearray(response(chunked(BODY[:40]), headers="Transfer-Encoding: chunked") * 2)
        for _ in range(3):
            archive[generator.randrange(len(archive))] = generator.choice(b"\0\n -9:x\xff")
        try:
            outcomes.add(len(pages(tmp_path, archive)[0]))
        except InputError:
            outcomes.add("refused")
    assert outcomes >= {1, 2, "refused"}


@pytest.mark.parametrize("layout", ["<article><p>{}</p>{}</article>", "<table><tr><td>Menu<td>{}{}</table>"])
def test_tables_of_data_are_not_prose(tmp_path, layout):
    table = "<table><tr><th>Peak<th>Height<tr><td>Ben Nevis<td>1,345 m<tr><td>Snowdon<td>1,085 m</table>"
    (tmp_path / "a.html").write_text(f"<html><body>{layout.format(PROSE, table)}</body></html>")
    [record] = read_records(Sources([tmp_path]), ReadOptions(), Tally(), jobs=1)
    assert record.text == PROSE.strip()
