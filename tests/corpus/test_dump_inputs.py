"""A dump through the readers, where pages complete one another."""

import pytest

from dumps import page, write_dump
from luchs_corpus.inputs import Sources
from luchs_corpus.shards import ReadOptions
from luchs_corpus.streams import read_records
from luchs_corpus.tally import Tally
from luchs_crawler.sources import read_lists

EIGER = """{{Infobox peak|range=[[Bernese Alps]]}}
The '''Eiger''' is a mountain in the Bernese Alps, above the village of Grindelwald.
== Neighbours ==
* Jungfrau
* Mönch
* Schreckhorn
[[Category:Mountains of Bern]]"""


@pytest.fixture
def dump(tmp_path):
    pages = [
        page("Eiger", EIGER),
        page("Berner Alpen", redirect="Bernese Alps"),
        page("Template:Infobox peak", ns=10, redirect="Template:Infobox mountain"),
        page("Category:Mountains of Bern", "[[Category:Mountains of Switzerland]]", ns=14),
        page("Category:Mountains of Switzerland", "[[Category:Mountains]]", ns=14),
        page("Category:Mountains", "[[Category:Landforms]]", ns=14),
    ]
    return write_dump(tmp_path / "wiki-articles1.xml-p1p6.bz2", pages)


def test_later_pages_give_an_article_its_class_ancestors_and_synonyms(dump):
    [eiger] = read_records(Sources([dump]), ReadOptions(), Tally(), jobs=1)
    assert eiger.class_ == "mountain"
    assert eiger.ancestors == ["Mountains of Switzerland", "Mountains"]
    assert eiger.synonyms == {"Bernese Alps": ["Berner Alpen"]}


def test_a_dump_gives_its_own_lists(dump):
    assert [each.items for each in read_lists([dump], Tally(), jobs=1)] == [["Jungfrau", "Mönch", "Schreckhorn"]]
