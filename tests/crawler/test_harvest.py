import random
import time
import timeit

import pytest

from luchs_corpus.tally import Tally
from luchs_corpus.web.parsing_cost import TOO_COSTLY
from luchs_corpus.web.responses import MAX_PAGE_SIZE, OVERSIZE
from luchs_crawler.harvest import drops, harvest

URL = "https://example.org/fruit"
FRUIT = ["fig", "plum", "pear"]


def ul(items=FRUIT, attributes=""):
    return f"<ul {attributes}>{''.join(f'<li>{item}</li>' for item in items)}</ul>"


def links(items, attributes=""):
    return [f'<a href="/{number}" {attributes}>{item}</a>' for number, item in enumerate(items)]


def found(html, truncated=False):
    return [(each.heading, each.items) for each in harvest(html, URL, Tally(), truncated)]


def test_a_list_has_its_heading_and_url():
    tally = Tally()
    (only,) = harvest(f"<h1>Food</h1><h2>Fruit <span>[edit]</span></h2><p>Ripe.</p><div>{ul()}</div>", URL, tally)
    assert (only.items, only.heading, only.url) == (FRUIT, "Fruit", URL)
    assert tally.counts == {"pages read": 1}


def test_a_list_of_links_alone_is_kept():
    languages = ["Python", ".NET", "JavaScript", "Java"]
    assert found(f"<article>{ul(links(languages))}</article>") == [("", languages)]


def test_items_in_spans_directly_under_body_are_a_list():
    assert found(f"<html><body>{ul(f'<span>{item}</span>' for item in FRUIT)}</body></html>") == [("", FRUIT)]


def test_loose_text_is_a_caption_and_not_an_item():
    assert found("<ul>Fruit:<li>fig</li><li>plum</li></ul>") == [("Fruit:", ["fig", "plum"])]


def test_an_introducing_line_beats_the_section_heading():
    assert found(f"<h2>Food</h2><p>We grow:</p>\n{ul()}") == [("We grow:", FRUIT)]


def test_a_list_in_a_box_is_named_by_its_row_and_not_by_the_section_above():
    html = f"<h2>External links</h2><table><tr><th>Fruit<td>{ul()}</table><table><tr><td>{ul()}</table>"
    assert found(html) == [("Fruit", FRUIT), ("", FRUIT)]


def test_nested_lists_come_apart_in_page_order():
    html = f"<h2>Food</h2><ol><li><a>Fruit</a>{ul()}<li>Nuts{ul(['pecan', 'almond'])}<li>Grain</ol>"
    assert found(html) == [("Food", ["Fruit", "Nuts", "Grain"]), ("Fruit", FRUIT), ("Nuts", ["pecan", "almond"])]


@pytest.mark.parametrize(
    ("item", "text"),
    [
        ('Oslo<sup class="reference"><a href="#1">[1]</a></sup>', "Oslo"),
        ('Oslo<a href="#1"><sup>1</sup></a>', "Oslo"),
        ("Oslo<sup>[citation needed]</sup>", "Oslo"),
        ("Oslo [12][note 3]", "Oslo"),
        ("Oslo †", "Oslo"),
        ("Oslo<sup>*</sup>", "Oslo"),
        ("4<sup>th</sup> Avenue", "4th Avenue"),
        ("Rome<sup>1</sup>", "Rome"),
        ("<a>Rome</a><sup>1, 2</sup>", "Rome"),
        ("Bern<sup>a</sup>", "Bern"),
        ("UK<sup><small>2</small></sup>", "UK"),
        ("Apollo 11<sup>3</sup>", "Apollo 11"),
        ("Riga*", "Riga"),
        ("Riga **,", "Riga"),
        ("Rome¹", "Rome"),
        ("Sagittarius A*", "Sagittarius A*"),
        ("1<sup><small>st</small></sup> Army", "1st Army"),
        ("km<sup>2</sup>", "km2"),
        ("km²", "km²"),
        ("Ca<sup>2+</sup>", "Ca2+"),
        ("<sup>14</sup>C dating", "14C dating"),
        ("M<sup>c</sup>Donald", "McDonald"),
        ('apple<a style="display:none">X</a>', "apple"),
        ("apple<b hidden><i hidden>X</i></b>", "apple"),
        ("<b>O</b>slo", "Oslo"),
        ("New<br>York", "New York"),
        ("<p>New</p><p>York</p>", "New York"),
        ('<span style="display:none">key</span>Oslo<script>x()</script><!-- note -->', "Oslo"),
        ("Trinidad &amp;\n&nbsp;Tobago,", "Trinidad & Tobago"),
    ],
)
def test_an_item_is_what_a_reader_sees(item, text):
    assert found(ul([item, *FRUIT])) == [("", [text, *FRUIT])]


def test_counts_after_all_items_are_removed():
    assert found(ul(["fig (12)", "plum (1,300)", "pear (7)"])) == [("", FRUIT)]


def test_columns_follow_spans_and_take_the_lowest_header():
    html = """<table>
        <tr><th rowspan=2>Country<th colspan=2>Places
        <tr><th>City<th>River
        <tr><td rowspan=2>France<td>Paris<td>Seine
        <tr><td>Lyon<td>Rhône<br>Saône
        <tr><td colspan=3>Further south
        <tr><td>Italy<td colspan=x>Rome<td rowspan=0>Tiber</table>"""
    assert found(html) == [
        ("Country", ["France", "Italy"]),
        ("City", ["Paris", "Lyon", "Rome"]),
        ("River", ["Seine", "Rhône", "Saône", "Tiber"]),
    ]


def test_hidden_rows_and_cells_are_not_read():
    html = """<table><tr><th>City<th>Land<tr style="display:none"><td>Atlantis<td>Sea
        <tr><td hidden>key<td>Rome<td>Italy<tr><td style="visibility:hidden">Bergen<td>Norway
        <tr><td>Bern<td>Switzerland</table>"""
    assert found(html) == [("City", ["Rome", "Bern"]), ("Land", ["Italy", "Norway", "Switzerland"])]


def test_a_heading_loses_hidden_text_and_marks():
    assert found(f"<h2>Fruit<sup>1</sup><a hidden>link</a></h2>{ul()}") == [("Fruit", FRUIT)]


@pytest.mark.parametrize("title", ["", "<tr><td colspan=2>Places"])
def test_a_bold_first_row_is_the_header_and_a_footer_is_left_out(title):
    html = f"""<table>{title}<tr><td><b>City</b><td> <strong>Land</strong>
        <tr><td><b>Rome</b><td>Italy<tr><td>Oslo<td>Norway<tfoot><tr><td>Total<td>Both</table>"""
    assert found(html) == [("City", ["Rome", "Oslo"]), ("Land", ["Italy", "Norway"])]


def test_a_table_that_is_bold_throughout_has_no_header():
    assert found(f"<table>{''.join(f'<tr><td><b>{item}</b>' for item in FRUIT)}</table>") == [("", FRUIT)]


def test_a_table_within_a_layout_table_is_kept():
    inner = "<table><caption>Fruit</caption><tr><td>fig<tr><td>plum<tr><td>pear</table>"
    assert found(f"<table><tr><td>Welcome<tr><td>{inner}<tr><td>Goodbye</table>") == [("Fruit", FRUIT)]


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (f"<nav><div><div>{ul()}</div></div></nav>", drops.NAVIGATION),
        (f"<div role=navigation>{ul()}</div>", drops.NAVIGATION),
        (f"<div id=mainMenu>{ul()}</div>", drops.NAVIGATION),
        (ul(links(["Home", "Shop", "Contact us"])), drops.NAVIGATION),
        (f"<aside>{ul()}</aside>", drops.SIDEBAR),
        (ul(attributes="class=tag-cloud"), drops.TAG_CLOUD),
        (ul(links(FRUIT, "rel=tag")), drops.TAG_CLOUD),
        (ul(f'<a style="font-size: {size}pt">{item}</a>' for size, item in enumerate(FRUIT, 8)), drops.TAG_CLOUD),
        (f"<h2>External links</h2>{ul()}", drops.REFERENCES),
        (f'<div style="position:absolute; left:-9999px">{ul()}</div>', drops.HIDDEN),
        (ul(links(["cheap viagra", "online casino", "payday loans"])), drops.SPAM),
        (ul(["1", "2 km", "3 May 2020"]), drops.NO_WORDS),
        (ul("ABC"), drops.NO_WORDS),
        ("<table><tr><td><form>Name</form><tr><td>Send</table>", drops.LAYOUT),
        ("<table><tr><th>Born<td>Oslo<tr><th>Job<td>Cook</table>", drops.PROPERTIES),
    ],
)
def test_each_drop_is_counted_by_reason(html, reason):
    tally = Tally()
    assert harvest(html, URL, tally) == []
    assert (tally.skipped, tally.places) == ({reason: 1}, {reason: [URL]})


@pytest.mark.parametrize(
    "html",
    [
        f"<body class=menu-open>{ul()}",
        f"<div class=has-sidebar>{ul()}</div>",
        f"<div class=naval-history>{ul()}</div>",
        f"<div class=nav-wrapper><main>{ul()}</main></div>",
        f"<div class=header>{'<div>' * 6}{ul()}",
        ul(["May", "June", "July"]),
        ul(["C", "R", "Go"]),
        ul(["Aspirin", "Viagra", "Cialis", "Lipitor", "Prozac"]),
    ],
)
def test_near_misses_are_kept(html):
    assert len(found(html)) == 1


@pytest.mark.parametrize("end", ["<ul><li>ash<li>oak<li>el", "<ul><li>ash<li>oak<li><a hr", "<table><tr><td>ash<tr>"])
def test_a_list_still_open_in_a_truncated_page_is_dropped(end):
    tally = Tally()
    assert [each.items for each in harvest(ul() + end, URL, tally, truncated=True)] == [FRUIT]
    assert tally.skipped == {drops.STILL_OPEN: 1}


def test_a_list_closed_at_the_very_cut_is_kept():
    assert found(ul(), truncated=True) == [("", FRUIT)]


@pytest.mark.parametrize(
    ("rest", "limit"),
    [
        ("<p><a href=" + "x" * 100_000 + ">" + "<p>x" * 30_000, TOO_COSTLY),
        ("<ul><li>ash<li>oak<li>" + "x" * MAX_PAGE_SIZE, OVERSIZE),
    ],
    ids=["markup", "size"],
)
def test_a_page_is_read_up_to_a_limit(rest, limit):
    tally = Tally()
    assert [each.items for each in harvest(ul() + rest, URL, tally)] == [FRUIT]
    assert tally.counts[limit] == 1


def test_a_large_page_of_sound_markup_is_read_whole():
    assert found("<br>" * 100_000 + ul()) == [("", FRUIT)]


def test_wrapped_items_within_one_another_have_only_their_own_text():
    assert found("<ul><div><li>fig<section><li>plum</li></section></li><li>pear</div></ul>") == [("", FRUIT)]


def test_random_markup_gives_tidy_items():
    tags = ["ul", "ol", "li", "table", "tr", "td", "th", "sup", "a", "b", "p", "h2", "svg", "template", "frameset"]
    pieces = [*(f"<{tag}>" for tag in tags), *(f"</{tag}>" for tag in tags), "<td rowspan=9 colspan=9999>", "<br>"]
    pieces += ["<li>fig", "<li>plum", "<tr><td>oak", "ash", " ", "[1]", "\0", "\ud800", "<!--", "-->", "<"] * 3
    generator = random.Random(0)
    items = []
    for _ in range(1500):
        html = "".join(generator.choices(pieces, k=generator.randrange(60)))
        items += [item for _, some in found(html, generator.random() < 0.5) for item in some]
    assert len(items) > 100
    assert all(item and item == " ".join(item.split()) for item in items)


@pytest.mark.slow
@pytest.mark.parametrize("piece", [ul(), "<li>fig", "<h2>Fruit</h2>" + ul(), "<table><tr><td>fig<tr><td>oak</table>"])
def test_time_is_linear(piece):
    def seconds(times):
        return min(timeit.repeat(lambda: found("<ul>" + piece * times), timer=time.process_time, repeat=3, number=1))

    assert seconds(40_000) < 25 * seconds(4_000)
