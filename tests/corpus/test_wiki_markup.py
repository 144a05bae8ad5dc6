import time
import timeit
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dumps import page
from luchs_corpus.shards import ReadOptions
from luchs_corpus.wiki.batch import read_batch
from luchs_corpus.wiki.site import Site

FRENCH = Site({"fichier": 6, "modèle": 10, "catégorie": 14})


def read(wikitext, site=None, **options):
    return read_batch([page("Topic (film)", wikitext).encode()], site or Site(), ReadOptions(**options), "test")


def article(wikitext, site=None, **options):
    (record,) = read(wikitext, site, **options).records
    return record


def lists(wikitext):
    return [(found.heading, found.items) for found in read(wikitext, lists=True).lists]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("At {{convert|1300|mi|km}}, the river", "At 1300 mi, the river"),
        ("It is {{cvt|5|to|9|km|mi}} wide", "It is 5 to 9 km wide"),
        ("He is {{convert|6|ft|2|in|m}} tall", "He is 6 ft 2 in tall"),
        ("It runs {{km to mi|410|abbr=yes}} north", "It runs 410 km north"),
        ("{{formatnum:-10}}&nbsp;°C", "-10 °C"),
        ("The {{nihongo|'''Nadeshiko League'''|なでしこリーグ}} is", "The Nadeshiko League is"),
        ("a [[File:x.jpg|135px]] b", "a b"),
        ("a [[Image:x.jpg|thumb|A [[cat]]\n\nby [http://x.org me]]] b [[Category:C]] [[de:A]]", "a b"),
        ("See [[:Category:Cats|cats]] and [[wikt:dog|dog]]s", "See cats and dogs"),
        ("''Britannica'''s article", "Britannica's article"),
        ("'''''Both''''' and ''''quoted''''", "Both and 'quoted'"),
        ("By {{sortname|Ada|Lovelace}} alone", "By Ada Lovelace alone"),
        ("Paris<ref>Smith</ref><ref name=a/> is<!-- not\n\nso --> big<br>and old", "Paris is big and old"),
        ("One<ref>open. Two<ref>closed</ref> three", "Oneopen. Two three"),
        ("Al ({{IPA-en|æl}}; born 1950) sang", "Al (born 1950) sang"),
        ("Al (pronounced {{IPA|æl}}), a man {{cn}}, sang ({{audio|a.ogg}}).", "Al, a man, sang."),
        ("Al (Greek: {{IPA|æl}}; {{lang-ru|Эл}}) sang", "Al (Эл) sang"),
        (
            "Use <nowiki>[[x]] {{y}}</nowiki> or [http://x.org this] if a < b > c",
            "Use [[x]] {{y}} or this if a < b > c",
        ),
        ("Al ({{IPA|æl}} or {{IPA|al}}) sang", "Al sang"),
        ("R&reg &amp; A&ndash;Z", "R&reg & A–Z"),
        ("'''{{PAGENAME}}''' is a film.{{unheard of|Smith}}", "Topic is a film."),
        ("He won in {{unheard of|1990}} at {{stnlnk|Banbury}}.", "He won in 1990 at Banbury."),
        ("{{hatnote of sorts|Other}}\n:''For x, see y.''\nOne\nline.\n\n* item\nTwo.", "One line.\nTwo."),
        ("One.\n{| class=x\n| a\n{|\n| b\n|}\nmore\n|}\nTwo.\n==See also==\nThree.", "One.\nTwo."),
        ("{{notice|Words}}[[File:a.jpg]]\nOne.", "One."),
        ("{{Infobox x\n| a = b\nOne.", "One."),
    ],
)
def test_prose_is_what_a_reader_sees(wikitext, text):
    assert article(wikitext).text == text


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("{{birthdate|1950|6|15}}", ["June 15, 1950"]),
        ("{{b-da|15 June 1950}}", ["15 June 1950"]),
        ("{{death date and age|df=yes|1993|2|24|1941|4|12}}", ["24 February 1993"]),
        ("{{death year and age|1993|1941}}", ["1993"]),
        ("{{start date|1993|02}}", ["February 1993"]),
        ("{{dts|1993-02-24}}", ["February 24, 1993"]),
        ("{{Br list|Deputy|from Cochabamba}}", ["Deputy", "from Cochabamba"]),
        ("{{plainlist|\n* [[A]]\n* {{nowrap|B}}\n}}", ["A", "B"]),
        ("{{ubl|A|[[B|C]]|class=x}}", ["A", "C"]),
        ("A,<br />B<BR>(1990)<br>A", ["A", "B"]),
        ("<li>Mac<li>iPod", ["Mac", "iPod"]),
        ("{{circa}} 1900", ["c. 1900"]),
        ("{{flagicon|Peru}} {{flag|Chile}}", ["Chile"]),
        ("[[Akron]], {{USA}}", ["Akron, United States"]),
        ("{{height|ft=6|in=2}}", ["6 ft 2 in"]),
        ("{{duration|m=3|s=5}}", ["3:05"]),
        ("{{vgrelease|JP|May 1, 1995|NA|1996}}", ["May 1, 1995", "1996"]),
        ("Cabinet{{!}}Minister", ["Minister"]),
        ("a = b<ref>c|d</ref>", ["a = b"]),
        ("x.jpg", None),
        ("<!-- unknown -->", None),
    ],
)
def test_values_are_clean(source, values):
    record = article(f"{{{{Infobox thing\n| value = {source}\n| next = 1}}}}")
    assert record.attributes.get("value") == values
    assert record.attributes["next"] == ["1"]


@pytest.mark.parametrize(
    ("wikitext", "class_", "attributes"),
    [
        ("{{Infobox case|name=''[[X]]'}} '''''Y'''''", "case", {"name": ["X'"]}),
        ("{{infobox_Musical artist <!-- c -->\n|Birth Name=A|birth name=B}}", "musical artist", {"birth_name": ["A"]}),
        ("{{Infobox x|years1=1993|clubs1=[[PSV Eindhoven|PSV]]}}", "x", {"years1": ["1993"], "clubs1": ["PSV"]}),
        ("{{Infobox x|module={{Infobox officeholder|embed=yes|party=P}}}}", "x", {"party": ["P"]}),
        ("{{Infobox x|image=A|caption=B|map_size=9|color=red|eye_color=blue}}", "x", {"eye_color": ["blue"]}),
        ("{{Football player infobox|club=A}}{{Football player infobox|age=1}}", "football player", {"club": ["A"]}),
        (
            "{|{{Infobox ship begin}}\n{{Infobox ship career|Ship name=A}}\n{{Infobox ship characteristics|b=B}}\n|}",
            "ship",
            {"ship_name": ["A"], "b": ["B"]},
        ),
        (
            "{{Speciesbox|genus=Lynx|species=rufus}}",
            "taxobox",
            {"genus": ["Lynx"], "species": ["rufus"], "binomial": ["Lynx rufus"]},
        ),
        ("{{Geobox|River|length=9}}", "river", {"length": ["9"]}),
        ("{{Film\n|a=1\n|b=1\n|c=1\n|d=1\n|e=1}}", "film", {name: ["1"] for name in "abcde"}),
        ("Prose.{{Film\n|a=1\n|b=1\n|c=1\n|d=1\n|e=1}}", None, {}),
        ("Prose.\n==Soundtrack==\n{{Infobox album|a=1}}", None, {}),
    ],
)
def test_an_infobox_gives_a_class_and_attributes(wikitext, class_, attributes):
    record = article(wikitext)
    assert (record.class_, record.attributes) == (class_, attributes)


def test_piped_links_in_values_give_synonyms():
    record = article("{{Infobox x|a=[[PSV Eindhoven#Men|PSV]], [[Paris]], [[Mars (planet)|Mars]], [[Io (moon)|I]]}}")
    assert record.synonyms == {"PSV": ["PSV Eindhoven"], "I": ["Io"]}


def test_an_ignored_infobox_gives_nothing():
    assert article("{{Infobox x|a=[[B|C]]}}Prose.", attributes=False) == article("Prose.")


def test_links_come_from_the_kept_sentences_and_the_outline_from_the_whole_page():
    record = article(
        "The [[cat]]s sat in [[Paris_(city)#Parks|town]]. They left.\n\nIt was late. [[Rome]] slept.\n"
        "== ''Later'' life ==\n<!--[[Category:No]]-->[[category: big_cats|key]][[:Category:Nor]]",
        sentences=3,
    )
    assert record.text == "The cats sat in town. They left.\nIt was late."
    assert record.links == {"cats": "Cat", "town": "Paris (city)"}
    assert (record.headings, record.categories) == (["Later life"], ["Big cats"])


def test_french_reads_by_the_general_rules():
    record = article(
        "{{Infobox Commune|superficie={{unité|12|km|2}}|pays={{drapeau|Italie}} [[Italie]]|lieu=Lyon, {{France}}}}\n"
        "{{Voir homonymes|A}}\n[[Fichier:a.jpg|vignette]]L'''Iliade'' parut le {{date|3|mai|1990}}, "
        "au {{XXe siècle}}, pour la 2{{e}} fois{{refnec}}.[[Catégorie:Poème]]",
        FRENCH,
    )
    assert record.text == "L'Iliade parut le 3 mai 1990, au XXe siècle, pour la 2e fois."
    assert record.attributes == {"superficie": ["12 km2"], "pays": ["Italie"], "lieu": ["Lyon, France"]}
    assert (record.class_, record.categories) == ("commune", ["Poème"])


def test_a_box_of_one_template_a_row_is_one_infobox():
    record = article("{{Taxobox début|animal|Lynx|a.jpg}}{{Taxobox|ordre|Carnivora}}{{Taxobox|famille|Felidae}}")
    assert (record.class_, record.attributes) == ("taxobox", {"ordre": ["Carnivora"], "famille": ["Felidae"]})


def test_nested_lists_stand_apart_and_sources_are_left_out():
    assert lists(
        "==Fruit==\n* [[fig]]\n*# a\n*# b\n\n* plum<ref>x</ref>\n* [http://x.org site]\nOr:\n"
        "{{columns-list|2|\n* c\n* d}}\n"
        "==References==\n* book\n===Web===\n* page\n==More==\n# e"
    ) == [("Fruit", ["a", "b"]), ("Fruit", ["fig", "plum"]), ("Fruit", ["c", "d"]), ("More", ["e"])]


def test_table_columns_follow_spans():
    assert lists(
        '{| class="wikitable"\n|+ Caption\n! rowspan=2 | Year !! colspan="2" | Film\n|-\n! Title\n! Role\n'
        '|-\n| rowspan="2" | 1990 || [[A (film)|A]] || style="x" | Al\n|-\n| B\n| {{sortname|Bo|Li}}\n'
        "|-\n| colspan=3 | A remark\n|-\n! scope=row | 1991\n| C || Cy\n|}"
    ) == [("Year", ["1990", "1991"]), ("Title", ["A", "B", "C"]), ("Role", ["Al", "Bo Li", "Cy"])]


MARKUP = [
    *["{{", "}}", "{{{", "[[", "]]", "[", "]", "{|", "|}", "|", "||", "|-", "!", "=", "==", "\n", "\n\n", "*", ":"],
    *["''", "'''", "<ref>", "</ref>", "<!--", "-->", "<br>", "<", ">", "&#0;", "(", ")", ",", ";", ". ", " ", "²"],
    *["{{Infobox x|a=", "{{convert|", "{{birth date|", "{{ubl|", "{{frac|", "{{duration|", "{{x|", "{{geobox|"],
    *["{{!}}", "[[File:", "[[Category:", "[http://x ", "colspan=9", "Word", "1", "12", "1990", "to"],
]
markup = st.lists(st.sampled_from(MARKUP), max_size=60).map("".join)


def check_cleanliness(wikitext):
    batch = read(wikitext, lists=True)
    (record,) = batch.records
    values = [value for values in record.attributes.values() for value in values]
    items = [item for found in batch.lists for item in found.items]
    for text in [*record.text.splitlines(), *values, *items, *record.headings]:
        assert text
        assert text == " ".join(text.split())
    assert all(anchor in record.text for anchor in record.links)
    assert article(wikitext, sentences=None).text.startswith(record.text)
    assert article(wikitext, attributes=False).text == record.text


@settings(derandomize=True, deadline=None, max_examples=200)
@given(markup)
def test_any_markup_gives_a_tidy_record(wikitext):
    check_cleanliness(wikitext)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=10_000)
@given(markup)
def test_any_markup_gives_a_tidy_record_at_length(wikitext):
    check_cleanliness(wikitext)


words = st.text("abc", min_size=1, max_size=5)
nested = st.recursive(
    words,
    lambda inner: st.tuples(st.sampled_from(["{{nowrap|%s}}", "{{lang|fr|%s}}", "%s<ref>|x=}}</ref>"]), inner).map(
        lambda pair: pair[0] % pair[1]
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None)
@given(st.lists(nested, min_size=1, max_size=5))
def test_parameters_split_only_at_top_level_bars(sources):
    record = article("{{Infobox x" + "".join(f"|p{n}=[[T|{source}]]" for n, source in enumerate(sources)) + "}}")
    assert list(record.attributes) == [f"p{n}" for n in range(len(sources))]
    assert all(set(value) <= set("abc") for (value,) in record.attributes.values())


def seconds_to_read(wikitext):
    """The better of two runs, with the garbage collector off."""
    work = partial(read, wikitext, lists=True, sentences=None)
    return min(timeit.repeat(work, timer=time.process_time, repeat=2, number=1))


@pytest.mark.parametrize("piece", ["{{a|", "[[a|", "<ref>a", "{{a|[[", "\n{|", "( ,", "{{a|{{b}}\n"])
def test_unbalanced_markup_takes_linear_time(piece):
    assert seconds_to_read(piece * 16_000) < 24 * seconds_to_read(piece * 2_000) + 0.05


@pytest.mark.slow
@pytest.mark.parametrize("frame", ["%s", "{{Infobox x|a=%s}}", "{|\n|%s\n|}", "a {{%s}}", "[[%s]]"])
@pytest.mark.parametrize("piece", MARKUP)
def test_any_repeated_markup_takes_linear_time(frame, piece):
    assert seconds_to_read(frame % (piece * 16_000)) < 24 * seconds_to_read(frame % (piece * 2_000)) + 0.05
