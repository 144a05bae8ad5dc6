import bz2
import pickle
import random
import tracemalloc

import pytest

from dumps import FOOTER, header, page, write_dump
from luchs_corpus.errors import InputError
from luchs_corpus.shards import ReadOptions
from luchs_corpus.wiki.dump import StreamShard, dump_shards
from luchs_corpus.wiki.pages import MAX_PAGE_BYTES

FORMATS = ["wiki.xml", "wiki.xml.gz", "wiki.xml.bz2", "wiki-multistream.xml.bz2"]
PAGES = [page(f"Page {number}", f"Text & {number}.") for number in range(250)]


def read(path, **options):
    return [pickle.loads(pickle.dumps(shard)).read() for shard in dump_shards(path, ReadOptions(**options))]


def titles(path):
    return [record.title for batch in read(path) for record in batch.records]


@pytest.fixture(scope="module")
def bulky_pages():
    noise = random.Random(0)
    return [page(f"Page {number}", f"Text.<!--{noise.randbytes(10_000).hex()}-->") for number in range(130)]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_every_page_once_in_the_same_shards(tmp_path, name, bulky_pages):
    path = write_dump(tmp_path / name, bulky_pages, pages_per_stream=10)
    shards = list(dump_shards(path, ReadOptions()))
    assert len(shards) > 1
    assert shards == list(dump_shards(path, ReadOptions()))
    assert all(isinstance(shard, StreamShard) == ("multistream" in name) for shard in shards)
    assert [record.id for batch in read(path) for record in batch.records] == [str(n) for n in range(1, 131)]


def test_streams_that_cut_through_pages_are_read_in_order(tmp_path):
    xml = write_dump(tmp_path / "wiki.xml", PAGES).read_bytes()
    path = tmp_path / "wiki.xml.bz2"
    path.write_bytes(b"".join(bz2.compress(xml[start : start + 999]) for start in range(0, len(xml), 999)))
    assert len(titles(path)) == len(PAGES)


def test_each_kind_of_page_goes_to_its_place(tmp_path):
    pages = [
        page("Lynx", "An old text.", "A cat.\n* a\n* b\n[[Kategorie:Cats]]"),
        page("Luchs", "#WEITERLEITUNG [[Lynx]]", redirect="Lynx"),
        page("Vorlage:Infobox Movie", ns=10, redirect="Vorlage:Infobox film"),
        page("Vorlage:Picture", ns=10, redirect="Template:Infobox film"),
        page("Vorlage:Cn", ns=10, redirect="Vorlage:Citation needed"),
        page("Kategorie:Cats", "[[Category:Mammals]] [[Kategorie:Pets|C]]", ns=14),
        page("Diskussion:Lynx", "Talk.", ns=1),
    ]
    path = write_dump(tmp_path / "wiki.xml", pages, namespaces={10: "Vorlage", 14: "Kategorie"}, database="dewiki")
    (batch,) = read(path, lists=True)
    assert [(record.title, record.text, record.categories) for record in batch.records] == [
        ("Lynx", "A cat.", ["Cats"])
    ]
    assert batch.redirects == {"Luchs": "Lynx"}
    assert batch.class_aliases == {"movie": "film", "picture": "film"}
    assert batch.category_parents == {"Cats": ["Mammals", "Pets"]}
    assert [found.url for found in batch.lists] == ["https://de.wikipedia.org/wiki/Lynx"]
    assert batch.tally.counts == {"pages read": 7}
    assert "first 10 sentences" in batch.tally.notes[0]
    assert read(path, sentences=None)[0].tally.notes == []


def test_urls_follow_the_main_page(tmp_path):
    path = write_dump(tmp_path / "wiki.xml", [page("A b?", "* a")], base="https://example.org/w/Main_Page")
    assert read(path, lists=True)[0].lists[0].url == "https://example.org/w/A_b%3F"


def test_old_dumps_give_namespaces_in_titles_and_redirects_in_text(tmp_path):
    pages = [page("Category:A", "[[Category:B]]"), page("C", "#REDIRECT [[d#e]]").replace("<rev", "<redirect/><rev")]
    (batch,) = read(write_dump(tmp_path / "wiki.xml", [xml.replace("<ns>0</ns>", "") for xml in pages]))
    assert (batch.records, batch.category_parents, batch.redirects) == ([], {"A": ["B"]}, {"C": "D"})


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda xml: xml.replace("X", "&secret;"), "pages with malformed XML"),
        (lambda xml: xml.replace("</page>", ""), "pages with malformed XML"),
        (lambda xml: xml.replace("<ns>0", "<ns>zero"), "pages with malformed XML"),
        (lambda xml: xml.replace("X", "X" * MAX_PAGE_BYTES), "pages over 8 MiB"),
        (lambda xml: xml.replace("X", "X" * 2 * MAX_PAGE_BYTES), "pages over 8 MiB"),
    ],
)
def test_one_bad_page_is_counted_named_and_skipped(tmp_path, spoil, reason):
    path = write_dump(tmp_path / "wiki.xml", [page("A", "a"), spoil(page("Bad", "X")), page("C", "c")])
    assert titles(path) == ["A", "C"]
    assert [batch.tally.places for batch in read(path) if batch.tally.skipped] == [{reason: ["wiki.xml: Bad"]}]


def test_a_long_history_is_not_held_in_memory(tmp_path):
    path = write_dump(tmp_path / "wiki.xml", [page("A", *["x" * 1_000_000] * 60, "Last.")])
    tracemalloc.start()
    (batch,) = read(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert batch.records[0].text == "Last."
    assert peak < 5 * MAX_PAGE_BYTES


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.99])
def test_a_truncated_dump_is_refused(tmp_path, name, share):
    path = write_dump(tmp_path / name, PAGES)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size) - 3])
    with pytest.raises(InputError, match=f"{name} is truncated.*Download it again"):
        read(path)


def test_a_multistream_dump_cut_between_streams_is_refused_before_any_work(tmp_path):
    path = write_dump(tmp_path / "multistream.bz2", PAGES)
    path.write_bytes(path.read_bytes().removesuffix(bz2.compress(FOOTER.encode())))
    with pytest.raises(InputError, match="truncated"):
        next(dump_shards(path, ReadOptions()))


@pytest.mark.parametrize("name", FORMATS[1:])
def test_a_corrupt_dump_is_refused(tmp_path, name):
    path = write_dump(tmp_path / name, PAGES)
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"{name} is (corrupt|truncated)"):
        read(path)


def test_a_stream_with_a_damaged_opening_is_not_passed_over(tmp_path):
    path = write_dump(tmp_path / "multistream.bz2", PAGES, pages_per_stream=20)
    streams = path.read_bytes().split(b"BZh9")
    path.write_bytes(b"BZh9".join(streams[:6]) + b"XXXX" + b"BZh9".join(streams[6:]))
    with pytest.raises(InputError, match="corrupt"):
        read(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (bz2.compress(b""), "is empty"),
        (b"<html><page></page></html>", "not a MediaWiki dump"),
        (b"\x89PNG\0\xff", "not a MediaWiki dump"),
        ((header() + FOOTER).encode(), "holds no pages"),
        (bz2.compress(header().encode()) + bz2.compress(FOOTER.encode()), "holds no pages"),
        (('<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + header() + PAGES[0] + FOOTER).encode(), "declares a DTD"),
        (("<mediawiki><siteinfo>" + PAGES[0] + FOOTER).encode(), "<siteinfo> cannot be read"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, content, cause):
    path = tmp_path / "wrong.xml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"wrong.xml .*{cause}"):
        read(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.xml cannot be read"):
        read(tmp_path / "absent.xml")
