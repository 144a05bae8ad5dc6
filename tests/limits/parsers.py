"""Each parser that Luchs has of its own: a way to feed it text, and the pieces that its syntax is made of.

A parser may refuse its text with a LuchsError. Any other exception is a fault. Characters from U+DC80 on stand for
bytes that are not UTF-8.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from dumps import FOOTER, header, page
from luchs_corpus.errors import LuchsError
from luchs_corpus.files import one_file
from luchs_corpus.parsing.treebank import read_treebank
from luchs_corpus.phrases import phrase_key
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tables.filling import fill_table
from luchs_corpus.tables.records import attribute_columns, numbered_records
from luchs_corpus.tally import Tally
from luchs_corpus.tokens import tokenise
from luchs_corpus.web.bundles import bundles
from luchs_crawler.harvest import harvest
from luchs_crawler.links import read_signposts
from luchs_crawler.robots import Robots
from luchs_crawler.sitemaps import read_sitemap
from luchs_crawler.urls import typed_url
from luchs_extractor.values import DATE, QUANTITY, amount, iso_dates, typed_value
from luchs_indexer.phrase_files import read_phrases
from reading import read, write
from web_archives import response

SITE = "http://site.test"
ODD = [*" \t\n\r\0\x1e\x85\xa0\u2028\ufeff\u200bİſK²٣½é中😀\u0301\u0316\u0f73ﷺ", "\udcff", "a", "Word", "1", "9" * 30]


class Parser(NamedTuple):
    parse: Callable
    openings: list[str]
    pieces: list[str]

    def feed(self, text, folder):
        with suppress(LuchsError):
            self.parse(text, folder)


def _bytes(text):
    return text.encode(errors="surrogateescape")


def _decoded(text):
    return _bytes(text).decode(errors="replace")


def _read(path, text, **options):
    msgspec.json.encode(read(write(path, _bytes(text)), **options))


def wikitext(text, folder):
    text = _decoded(text).replace("\0", "").replace("\x1e", "")
    _read(folder / "a.xml", header() + page("River", text) + FOOTER, lists=True, sentences=None)


def dump(text, folder):
    _read(folder / "a.xml", header() + text + FOOTER, lists=True)


def html_lists(text, folder):
    msgspec.json.encode(harvest(_decoded(text), SITE, Tally()))


def html_prose(text, folder):
    _read(folder / "a.html", text)


def html_links(text, folder):
    read_signposts(_decoded(text), SITE)


def warc(text, folder):
    _harvest_archive(write(folder / "a.warc", _bytes(text)))


def warc_body(text, folder):
    headers, _, body = text.partition("|")
    _harvest_archive(write(folder / "a.warc", response(_bytes(body), headers=_decoded(headers))))


def _harvest_archive(path):
    for bundle in bundles([one_file(path)]):
        for each in bundle.pages(tally := Tally()):
            msgspec.json.encode([harvest(each.html, each.url, tally), tally])


def robots(text, folder):
    rules = Robots(SITE, _bytes(text))
    rules.allows(f"{SITE}/{'a' * 1900}")
    assert rules.delay >= 0


def sitemap(text, folder):
    read_sitemap(_bytes(text))


def url(text, folder):
    if found := typed_url(text):
        assert found.isascii()


def table(text, folder):
    """Filling leaves every record's text and values as they were."""
    file, options = one_file(write(folder / "a.csv", _bytes(text))), ReadOptions()
    before = dict(numbered_records(file, options))
    fill_table(file, options, folder / "b.csv", {row: {"added": "x"} for row in before}, ["added"])
    after = dict(numbered_records(filled := one_file(folder / "b.csv"), options))
    assert "added" in attribute_columns(filled, options)
    assert [each.text for each in before.values()] == [after[row].text for row in before]


def json_lines(text, folder):
    _read(folder / "a.jsonl", text)


def phrase_file(text, folder):
    read_phrases(write(folder / "a.txt", _bytes(text)), Tally())


def phrase_column(text, folder):
    read_phrases(write(folder / "a.csv", _bytes(text)), Tally())


def values(text, folder):
    text = _decoded(text)
    found = [typed_value(text, True), *map(iso_dates, DATE.finditer(text)), *map(amount, QUANTITY.finditer(text))]
    msgspec.json.encode(found)


def tokens(text, folder):
    found = tokenise([text])
    assert (found.starts < found.ends).all() and (found.ends[:-1] <= found.starts[1:]).all()
    assert found.ends.max(initial=0) <= len(text)
    phrase_key(text)


def conllu(text, folder):
    list(read_treebank(write(folder / "a.conllu", _bytes(text))))


def _pieces(text):
    return [*(piece.replace("·", " ") for piece in text.split(" ")), *ODD]


def _word(number, head, label, tag="NN"):
    return f"{number}\tit\tit\tX\t{tag}\t_\t{head}\t{label}\t_\t_\n"


_WIKITEXT = _pieces(
    "{{ }} {{{ }}} [[ ]] [ ] | = {| \n{|\n \n|} \n|- \n| \n! || !! \n* \n# \n== ==\n '' ''' < > <ref> </ref> <ref· "
    "<!-- --> <nowiki> </nowiki> <br> <b· & &#0; &#xD800; ; : , . ( ) (, __ [http:// [[File: [[Category: [[a|b]] "
    "{{a}} {{convert| {{birth·date| {{ubl| {{frac| {{sort| {{duration| {{PAGENAME}} {{!}} {{Infobox·a| colspan=99| \n\n"
)
_HTML = _pieces(
    "<ul> </ul> <li> <li>Oslo <table> </table> <tr> <td> <th> <td·colspan=99·rowspan=99> <caption> <div> </div> <p> "
    "</p> <b> </b> <b·id=1> <a·href=x> </a> <sup> </sup> <sup>1</sup> <span·hidden> <h2> </h2> <svg> <path> <dd> <dt> "
    '<select> <option> <template> <script> </script> <!-- --> <br> <nav> <frameset> <form> <body·a=1> < > " = &amp; '
    "& [1] (1) * : <p>It·is·a·long·river·in·the·north·of·the·old·land.</p> <meta·charset=utf-16> <base·href=//[> "
    "<meta·http-equiv=refresh·content=1;x> <ul><li>Oslo<li>Rome<li>Riga</ul>"
)
_HTML_OPENINGS = ["", "<ul><li>Bern<li>Kyiv<li>", "<table><tr><td>Bern<tr><td>Kyiv<tr><td>", "<html><body><article><p "]
_CELLS = _pieces(
    ", ; | \" \"\" ' \r\n text id class a,b\n \"a\nb\" 1,5 1.200 01/02/2024 % $ - = ( ) [ ] ['a', 'b'] "
    "&amp; sep=;\n phrase"
)
_HTTP = (
    "Content-Encoding:·gzip Content-Encoding:·br Content-Encoding:·deflate Transfer-Encoding:·chunked \r\n \r\n\r\n : "
    "| \x1f\udc8b 5\r\n 0\r\n -5\r\n ffffffffff\r\n <ul><li>Oslo<li>Rome<li>Riga</ul> <meta·charset= hex> utf-7> "
    "idna> utf-16> unicode_escape> +2AA- \\ud800"
)
_WARC = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://site.test/\r\n"

PARSERS = {
    "wikitext": Parser(wikitext, ["", "{{Infobox a|b=", "{|\n|", "* ", "{{"], _WIKITEXT),
    "dump": Parser(
        dump,
        ["", "<page><title>A</title>", "<page><title>A</title><revision><text>"],
        _pieces(
            "<page> </page> <title> </title> <ns> </ns> <id> </id> <revision> </revision> <text> </text> <redirect/> "
            "</text></revision></page> <![CDATA[ ]]> &amp; &a; &#0; <!DOCTYPE·a> Template: Category: [[ ]] <a> : -"
        ),
    ),
    "html lists": Parser(html_lists, _HTML_OPENINGS, _HTML),
    "html prose": Parser(html_prose, _HTML_OPENINGS, _HTML),
    "html links": Parser(html_links, ["", '<a href="', '<meta http-equiv=refresh content="'], _HTML),
    "warc": Parser(
        warc,
        ["", _WARC, _WARC + "Content-Length: 40\r\n\r\n", _WARC + "Content-Length: "],
        _pieces(f"{_HTTP} WARC/1.0\r\n WARC-Type:·response\r\n Content-Length:· HTTP/1.1·200·OK\r\n HTTP/1.1"),
    ),
    "warc body": Parser(warc_body, ["", "|", "Transfer-Encoding: chunked|", "|<meta charset="], _pieces(_HTTP)),
    "robots": Parser(
        robots,
        ["", "User-agent: *\n", "User-agent: *\nDisallow: /", "User-agent: *\nCrawl-delay: "],
        _pieces(
            "User-agent: \nDisallow: \nAllow: \nCrawl-delay: \nSitemap: \nRequest-rate: \nVisit-time: * *a $ / // [ % "
            "%2 # : - ? nan inf 1e999 1/0 http://"
        ),
    ),
    "sitemap": Parser(
        sitemap, ["", "<urlset><loc>"], _pieces("<loc> </loc> <![CDATA[ ]]> < > &amp; http:// \x1f\udc8b <sitemapindex")
    ),
    "url": Parser(url, ["", "http://", "http://site.test/"], _pieces("/ // . .. : @ [ ] :: % %2e ? # \\ - xn-- a.")),
    "table": Parser(table, ["", "text,a,b\n", "id;text;a\r\n1;It is.;", 'text,a\nIt is.,"'], _CELLS),
    "json lines": Parser(
        json_lines,
        ["", '{"text":"a"}\n', '{"text":"a","attributes":{"a":', '{"text":"'],
        _pieces('{ } }}\n "}\n [ ] " : , \\ \\ud800 \\u0000 "text": "id": "class": "items": "a" null true 1e999 - .5'),
    ),
    "phrase file": Parser(phrase_file, ["", "Oslo\n"], [*_CELLS, "1. ", "2) ", "- ", "• ", "# ", "“", "”", ":", "{"]),
    "phrase column": Parser(phrase_column, ["", "phrase\n"], [*_CELLS, "1. ", "2) ", "total"]),
    "values": Parser(
        values,
        [""],
        _pieces("0 00 12 31 2024 ,000 . , - / − $ US$ £ May sept. of st twenty -one million bn km 1/2"),
    ),
    "tokens": Parser(tokens, [""], _pieces(". .· ... ! ? \" ' ( ) [1] “ ” , - AB- Mr. A. e.g. a@b.c 1.5 \n\n 。 «")),
    "conllu": Parser(
        conllu,
        ["", "# text = it it it it\n", "# text = it it it it\n" + _word(1, 0, "root", "VBZ")],
        [
            *_pieces("#·text·=· 1-2 1.1 _ \n\n"),
            *(
                _word(number, head, label)
                for number, head in [(1, 0), (2, 1), (2, 3), (3, 2), (4, 9), (2, 0)]
                for label in ["root", "cop", "case", "conj", "cc", "obl", "mark", "fixed", "flat", ""]
            ),
        ],
    ),
}
