"""Each limit of docs/limits.md on files: past it comes a refusal or a counted skip, soon and in little memory."""

import bz2
import gzip
import zipfile
import zlib

import brotli
import pytest
from openpyxl import load_workbook

from dumps import FOOTER, header, page, write_dump
from limits.capped import run
from luchs import open_index
from luchs_corpus.files import SIZE_LIMIT
from luchs_corpus.web.parsing_cost import TOO_COSTLY
from luchs_corpus.web.prose import MAX_TAGS
from luchs_corpus.web.responses import MAX_PAGE_SIZE, OVERSIZE
from luchs_corpus.wiki.markup import MAX_TEMPLATE_DEPTH
from luchs_corpus.wiki.pages import MAX_PAGE_BYTES, MAX_TITLE
from reading import json_lines, workbook, write
from web_archives import response

MEGABYTE = 10**6
CITIES = b"<ul><li>Oslo<li>Rome<li>Riga<li>Bern<li>Kyiv</ul>"
GOOD_PAGE = page("Inn", "The Inn is a river.")
ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def bomb(path, before, unit, after=b"", megabytes=1000):
    """A small gzip file in which `unit` is repeated to fill many megabytes."""
    middle = gzip.compress(unit * (MEGABYTE // len(unit))) * megabytes
    return write(path, gzip.compress(before) + middle + gzip.compress(after))


def added(source, tmp_path):
    """What `lists add` says, if it keeps exactly one list."""
    done = run("lists", "add", source, "--index", tmp_path / "index", megabytes=800)
    assert done.status == 0, done.messages[-2000:]
    assert len(list(open_index(tmp_path / "index").export())) == 1
    return done.messages


@pytest.mark.parametrize(
    ("name", "before", "unit"),
    [
        ("a.jsonl.gz", b'{"text": "', b"a"),
        ("a.txt.gz", b"", b"a "),
        ("line.csv.gz", b"text\n", b"a"),
        ("cell.csv.gz", b'text\n"', b"a" * 999 + b"\n"),
    ],
    ids=["line", "document", "row", "cell"],
)
def test_an_endless_line_document_or_cell_is_refused(tmp_path, name, before, unit):
    assert "limit of 64 MB" in run("read", bomb(tmp_path / name, before, unit), megabytes=800).refusal()


@pytest.mark.slow
def test_a_document_may_reach_the_limit_but_not_pass_it(tmp_path):
    [record] = run("read", write(tmp_path / "a.txt", "a" * SIZE_LIMIT), megabytes=800).lines()
    assert len(record["text"]) == SIZE_LIMIT
    assert "limit of 64 MB" in run("read", write(tmp_path / "a.txt", "a" * (SIZE_LIMIT + 1))).refusal()


def test_a_command_that_is_denied_memory_says_so(tmp_path):
    document = bomb(tmp_path / "a.txt.gz", b"", b"a", megabytes=60)
    assert "not enough memory" in run("read", document, megabytes=120).refusal()


def test_json_that_nests_without_end_is_skipped(tmp_path):
    deep = '{"text": "a", "attributes": {"a": ' + "[" * MEGABYTE + "]" * MEGABYTE + "}}\n"
    done = run("read", write(tmp_path / "a.jsonl", json_lines({"text": "Good."}) + deep))
    assert len(done.lines()) == 1 and "a.jsonl:2" in done.messages


def with_sheet(path, change):
    plain = workbook(path.with_name("plain.xlsx"), Sheet=[["text"], ["Good."]])
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet1.xml") else old.read(name))
    return path


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    path = with_sheet(tmp_path / "a.xlsx", lambda xml: xml + b" " * SIZE_LIMIT)
    assert "unpacks to more" in run("read", path).refusal()


@pytest.mark.slow
def test_a_sheet_that_spans_too_many_cells_is_refused(tmp_path):
    rows = "".join(f'<row r="{row}"><c r="XFD{row}"/></row>' for row in range(3, 4000)).encode()
    path = with_sheet(tmp_path / "a.xlsx", lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))
    assert "unpacks to more" in run("read", path, seconds=30).refusal()


def test_entities_in_a_workbook_are_refused(tmp_path):
    declaration = f"<!DOCTYPE worksheet [{ENTITIES}]><worksheet".encode()
    path = with_sheet(
        tmp_path / "a.xlsx",
        lambda xml: (
            xml.replace(b"<worksheet", declaration).replace(b">Good.<", b">&e10;<").replace(b"<v>1<", b"<v>&e10;<")
        ),
    )
    assert "damaged" in run("read", path).refusal()


def test_a_workbooks_odd_cells_give_text_and_no_warning(tmp_path):
    book = load_workbook(workbook(tmp_path / "a.xlsx", Sheet=[["text", "day"], ["_xD83D__xDE00_ _xD800_", 10**20]]))
    book.active["B2"].number_format = "yyyy-mm-dd"
    book.save(tmp_path / "a.xlsx")
    done = run("read", tmp_path / "a.xlsx")
    assert [each["text"] for each in done.lines()] == ["😀 \ufffd"] and "Warning" not in done.messages


def test_a_chain_of_redirects_is_followed_only_so_far(tmp_path):
    pages = [page(f"Template:Infobox a{n}", ns=10, redirect=f"Template:Infobox a{n + 1}") for n in range(2000)]
    pages += [page(f"River {n}", f"{{{{Infobox a{n}|length=1}}}} It is.") for n in range(2000)]
    records = run("read", write_dump(tmp_path / "a.xml", pages)).lines()
    assert (records[0]["class"], records[-1]["class"]) == ("a20", "a2000")


@pytest.mark.slow
def test_prose_is_read_up_to_a_number_of_tags(tmp_path):
    html = "<p>The Inn is a river.</p>" + "<!---->" * MAX_TAGS + "<p>The Po is another.</p>" * 150_000
    done = run("read", write(tmp_path / "a.html", html))
    assert [each["text"] for each in done.lines()] == ["The Inn is a river."] and TOO_COSTLY in done.messages.lower()


def test_entities_in_a_dump_are_never_expanded(tmp_path):
    body = header() + GOOD_PAGE + page("Bad", "TEXT").replace("TEXT", "&e10;") + FOOTER
    assert "DTD" in run("read", write(tmp_path / "a.xml", f"<!DOCTYPE mediawiki [{ENTITIES}]>{body}")).refusal()
    done = run("read", write(tmp_path / "a.xml", body.replace("</page>", f"</page><!DOCTYPE page [{ENTITIES}]>")))
    assert [each["title"] for each in done.lines()] == ["Inn"] and "malformed XML" in done.messages


def test_a_dumps_page_or_title_past_its_limit_is_skipped(tmp_path):
    pages = [page("Long", "a" * MAX_PAGE_BYTES), page("a" * (MAX_TITLE + 1), "{{PAGENAME}} is."), GOOD_PAGE]
    done = run("read", write_dump(tmp_path / "a.xml", pages))
    assert [each["title"] for each in done.lines()] == ["Inn"]
    assert "over 8 MiB" in done.messages and "malformed XML" in done.messages


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "unit"), [("<page><title>A</title>", b"a"), ("", b" " * 993 + b"</page>")], ids=["page", "end tags"]
)
def test_a_dump_that_unpacks_far_is_read_in_flat_memory(tmp_path, before, unit):
    start, end = header() + page("First") + before, "</page>" + GOOD_PAGE + FOOTER
    done = run("read", bomb(tmp_path / "a.xml.gz", start.encode(), unit, end.encode(), 300), megabytes=250)
    assert done.lines()[-1]["title"] == "Inn" and "Skipped 1 " in done.messages


@pytest.mark.slow
def test_a_dumps_streams_that_unpack_too_far_are_refused(tmp_path):
    first, middle, last = (bz2.compress(xml.encode()) for xml in (GOOD_PAGE, " " * MEGABYTE + GOOD_PAGE, FOOTER))
    path = write(tmp_path / "a.xml.bz2", bz2.compress(header().encode()) + first + middle * 600 + last)
    assert "over 512 MiB" in run("read", path, seconds=30).refusal()


def test_templates_that_nest_too_deep_are_read_as_text(tmp_path):
    depths = [MAX_TEMPLATE_DEPTH, MAX_TEMPLATE_DEPTH + 1, 20_000]
    pages = [page("Inn", f"It is {'{{small|' * depth}long{'}}' * depth}.") for depth in depths]
    within, past, far_past = (each["text"] for each in run("read", write_dump(tmp_path / "a.xml", pages)).lines())
    assert (within, past) == ("It is long.", "It is small|long.") and far_past.startswith("It is small|small|")


@pytest.mark.parametrize(
    ("rest", "limit"),
    [
        (b"a" * MAX_PAGE_SIZE, OVERSIZE),
        (b"<ul><div>" * 500_000, TOO_COSTLY),
    ],
    ids=["size", "depth"],
)
def test_a_web_page_is_cut_at_a_limit(tmp_path, rest, limit):
    assert limit in added(write(tmp_path / "a.html", CITIES + rest), tmp_path).lower()


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["gzip", "deflate", "br"])
def test_an_archived_body_is_unpacked_only_to_the_limit(tmp_path, encoding):
    if encoding == "br":
        packer = brotli.Compressor(quality=3)
        pack, finish = packer.process, packer.finish
    else:
        packer = zlib.compressobj(1, wbits=31 if encoding == "gzip" else 15)
        pack, finish = packer.compress, packer.flush
    body = b"".join(map(pack, [CITIES, *[b" " * MEGABYTE] * 800])) + finish()
    archive = write(tmp_path / "a.warc", response(body, headers=f"Content-Encoding: {encoding}"))
    assert OVERSIZE in added(archive, tmp_path).lower()


@pytest.mark.parametrize("unit", [b"a", b"a: b\r\n"], ids=["one", "many"])
def test_an_archives_endless_headers_are_refused(tmp_path, unit):
    archive = bomb(tmp_path / "a.warc.gz", response(CITIES) + b"WARC/1.0\r\nX: ", unit)
    assert "damaged after record 1" in run("read", archive).refusal()


@pytest.mark.slow
@pytest.mark.parametrize("start", [b"X: ", b"Transfer-Encoding: chunked\r\n\r\n7fffffff\r\n"], ids=["header", "chunk"])
def test_an_archived_response_is_never_held_whole(tmp_path, start):
    http = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + start
    head = b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://site.test/\r\nContent-Length: %d\r\n\r\n"
    before = response(CITIES) + head % (len(http) + 800 * MEGABYTE) + http
    added(bomb(tmp_path / "a.warc.gz", before, b"a", b"\r\n\r\n", 800), tmp_path)


def test_a_record_of_an_impossible_length_is_refused(tmp_path):
    archive = write(tmp_path / "a.warc", response(CITIES).replace(b"Length: ", b"Length: " + b"9" * 30))
    assert "cut short" in run("read", archive).refusal()


def test_what_stands_between_records_is_noted_and_not_printed(tmp_path):
    messages = added(write(tmp_path / "a.warc", response(CITIES).rstrip() + b"junk" * 10_000 + b"\r\n\r\n"), tmp_path)
    assert "longer than they declare" in messages and "junk" not in messages
