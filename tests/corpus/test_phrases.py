import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from luchs_corpus.phrases import phrase_key


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("mantua italy", ["mantua , italy", "Mantua, Italy", " MANTUA,ITALY\n", "Mantua\xa0(Italy)"]),
        ("strasse", ["Straße", "STRASSE", "Stra\xadsse", "\ufeffstrasse\u200e"]),
        ("café", ["Café", "Cafe\u0301", "cafe\xad\u0301", "ＣＡＦÉ"]),
        ("men s final", ["Men's final", "men 's final", "Men’s ﬁnal", "Men´s final"]),
        ("c + +", ["C++", "c + +", "Ｃ＋＋"]),
        ("salt", ["• Salt", "▢ salt", "salt*", "“Salt”", "✔\ufe0f salt", "salt\ud800"]),
        ("हिन्दी", ["हिन्दी", "(हिन्दी)"]),
        ("", ["", "  ", "—", "...", "\xad"]),
    ],
)
def test_spellings_of_one_phrase_share_a_key(key, spellings):
    assert {phrase_key(spelling) for spelling in spellings} == {key}


@pytest.mark.parametrize(
    "phrases",
    [["C", "C++", "C#"], ["1.5", "15"], ["$5", "£5", "5%", "5"], ["resume", "résumé"], ["दिन", "दान"], ["B", "B♭"]],
)
def test_different_phrases_stay_apart(phrases):
    assert len({phrase_key(phrase) for phrase in phrases}) == len(phrases)


@settings(derandomize=True, database=None)
@given(st.text(), st.text())
def test_a_key_is_its_parts_keys_joined(first, second):
    assert phrase_key(f"{first} {second}") == f"{phrase_key(first)} {phrase_key(second)}".strip()


@settings(derandomize=True, database=None)
@given(st.text(st.characters(codec="ascii")))
def test_the_ascii_shortcut_changes_nothing(text):
    assert phrase_key(text) == phrase_key(text + "\xad")
