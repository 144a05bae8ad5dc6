"""Pages that are built to cost far more than their size, harvested under a cap."""

import pytest

from limits.capped import run
from luchs_corpus.web.parsing_cost import TOO_COSTLY
from reading import write

pytestmark = pytest.mark.slow

CITIES = "<ul><li>Oslo<li>Rome<li>Riga<li>Bern<li>Kyiv</ul>"
SHORT = "<ul><li>1<li>2</ul>"
TEXT = "é a " * 500_000
WIDE_ROWS = ("<tr>" + "<td>1" * 100) * 2


def numbered(pattern, count):
    return "".join(pattern % number for number in range(count))


def tree_of_lists(depth):
    """Each is only a few steps from whatever stands before the tree."""
    return f"<div>{tree_of_lists(depth - 1) * 2}</div>" if depth else SHORT


COSTLY_TO_PARSE = {
    "nested lists": "<ul><li>" * 100_000,
    "items that never close each other": "<li><dd>" * 200_000,
    "stray end tags": "<path>" * 100_000 + "</x>" * 100_000,
    "end tags in comments": "<div><!--</div>-->" * 200_000,
    "end tags out of scope": "<span><div></span></div>" * 200_000,
    "attributes of one tag": f"<p {numbered('a%x ', 140_000)}>",
    "names of attributes": numbered("<br a%d>", 400_000),
    "reopened formatting": "<p>" + numbered("<b id=%d><!--</b>-->", 900) + "<p>x" * 30_000,
    "a reopened long value": f"<p><b title={'x' * 500_000}>" + "<p>x" * 30_000,
    "reopened attributes in a small page": f"<p><a {numbered('a%x ', 9_000)}>" + "<p>x" * 3_000,
}
COSTLY_TO_READ = {
    "a heading over many lists": f"<h2>{TEXT}</h2>{tree_of_lists(12)}",
    "a label before many lists": f"<span>{TEXT}</span>{SHORT * 60}" * 2,
    "nested headings": "<summary>" * 3_000 + TEXT + f"</summary>{SHORT}" * 3_000,
    "nested labels": "<span>" * 3_000 + TEXT + f"</span>{SHORT}" * 3_000,
    "nested items": "<ul><div>" + "<li><section>" * 450 + TEXT,
    "nested marks": "<ul><li>" + "<sup>" * 15_000 + TEXT,
    "marks beside nested text": "<ul><li>" + "<span>" * 10_000 + TEXT + "</span><sup>1</sup>" * 10_000,
    "nested bold in a header": "<table><tr><td>" + "<b>" * 900 + TEXT + "<tr><td>1",
    "rows in a drawing": "<table><tr><td><svg>" + "<tr><g>" * 7_000 + TEXT + "</g><g/></tr>" * 7_000,
    "a caption over many columns": f"<table><caption>{TEXT * 2}{WIDE_ROWS}",
    "a header over many columns": f"<table><tr><th colspan=100>{TEXT * 2}{WIDE_ROWS}",
    "large spans": "<table>" + "<tr><td rowspan=9999 colspan=9999>1" * 30_000,
}


def summary_of_adding(html, tmp_path, seconds):
    path = write(tmp_path / "a.html", f"<meta charset=utf-8>{CITIES}{html}</table></ul></body>")
    done = run("lists", "add", path, "--index", tmp_path / "index", seconds=seconds, megabytes=800)
    assert done.status == 0, done.messages
    return done.messages.lower()


@pytest.mark.parametrize("shape", COSTLY_TO_PARSE)
def test_a_page_that_is_costly_to_parse_is_cut(tmp_path, shape):
    assert TOO_COSTLY in summary_of_adding(COSTLY_TO_PARSE[shape], tmp_path, seconds=6)


@pytest.mark.parametrize("shape", COSTLY_TO_READ)
def test_no_text_is_read_again_and_again(tmp_path, shape):
    assert "pages cut" not in summary_of_adding(COSTLY_TO_READ[shape], tmp_path, seconds=3)
