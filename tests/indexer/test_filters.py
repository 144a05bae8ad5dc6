import pytest

from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.filters import LONG_PHRASE, TOO_SHORT, sightings
from luchs_indexer.identity import host_of


@pytest.mark.parametrize(
    ("items", "reason"),
    [
        ([], TOO_SHORT),
        (["a", "b"], TOO_SHORT),
        (["a", "A.", "b"], TOO_SHORT),
        (["a", "b", "—", ""], TOO_SHORT),
        (["a", "b", "c", "word " * 13], LONG_PHRASE),
        (["a", "b", "c", "字" * 121], LONG_PHRASE),
    ],
)
def test_a_dropped_list_is_counted_and_placed(items, reason):
    assert list(sightings([PhraseList(items, "https://a.example/")], tally := Tally())) == []
    assert tally.skipped == {reason: 1}
    assert tally.places == {reason: ["https://a.example/"]}


@pytest.mark.parametrize("item", ["word , " * 12, "字" * 120, "c" + " " * 500])
def test_a_phrase_at_the_limit_passes(item):
    assert len(list(sightings([PhraseList(["a", "b", item])], Tally()))) == 1


def test_text_is_put_on_one_line_without_invisible_characters():
    messy = PhraseList(
        [" New\n York", "Ham\xadburg\u200e", "Os\ud800lo\x00", "می\u200cرود"], " //a.example\n", "A\r\nB"
    )
    [sighting] = sightings([messy], Tally())
    assert list(sighting.spellings.values()) == ["New York", "Hamburg", "Os lo", "می\u200cرود"]
    assert (sighting.url, sighting.heading) == ("//a.example", "A B")


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("HTTPS://WWW.A.example./x", "www.a.example"),
        ("http://user:word@a.example:8080/x@y", "a.example"),
        ("http://a.example?next=//b.example", "a.example"),
        ("http://[2001:db8::1]:80/", "[2001:db8::1]"),
        ("file:///lists.html", ""),
        ("lists.html", ""),
        ("", ""),
    ],
)
def test_a_urls_host(url, host):
    assert host_of(url) == host
