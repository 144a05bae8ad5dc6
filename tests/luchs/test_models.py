import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import luchs
from samples import EXAMPLES

UNSEEN = list(luchs.read(EXAMPLES / "unseen.jsonl"))
MANASLU = next(each for each in UNSEEN if each.title == "Manaslu")


@pytest.fixture(scope="module")
def model(sample_model):
    return luchs.load(sample_model)


def test_facts_are_typed(model):
    facts = {(fact.title, fact.attribute): (fact.value, fact.unit) for fact in model.extract(UNSEEN)}
    assert facts["Manaslu", "elevation"] == (8163, "metres")
    assert facts["Werner Heisenberg", "birth_date"] == ("1901-12-05", None)
    assert facts["Carrie", "author"] == ("Stephen King", None)


def test_the_classifier_abstains_on_a_stranger(model):
    classes = [each.class_ for each in model.classify(UNSEEN)]
    assert classes == ["novel", "novel", "mountain", "mountain", "scientist", "scientist", None]


def test_extract_trusts_a_given_class_and_classify_does_not(model):
    document, tally = {"text": MANASLU.text, "class": "novel"}, luchs.Tally()
    assert {fact.class_ for fact in model.extract(document)} <= {"novel"}
    assert {fact.class_ for fact in model.extract(document, assume_class="mountain")} == {"mountain"}
    assert [each.class_ for each in model.classify(document)] == ["mountain"]
    assert not list(model.extract(document | {"id": "x", "class": "ship"}, tally=tally))
    assert tally.places == {"a class without extractors": ["x (ship)"]}


def test_a_value_mentioned_twice_is_one_fact(model):
    facts = model.extract(text=f"{MANASLU.text} {MANASLU.text}", assume_class="mountain")
    assert [fact.value for fact in facts].count("Nepal") == 1


def test_inspecting_takes_names_in_any_case(model):
    assert model.attributes("NOVEL") == model.attributes("novel")
    assert model.inspect("Novel", "AUTHOR") == model.inspect("novel", "author")


def test_min_confidence(model):
    facts = list(model.extract(UNSEEN))
    cut = sorted(fact.confidence for fact in facts)[5]
    assert (
        list(model.extract(UNSEEN, min_confidence=cut)) == [fact for fact in facts if fact.confidence >= cut] != facts
    )


@settings(max_examples=50)
@given(st.text(max_size=20), st.sampled_from([" ", "\u00a0", "  ", " 😀 "]))
def test_offsets_are_exact(model, prefix, space):
    text = f"{prefix}\n\n{MANASLU.text.replace(' in ', f'{space}in ')}"
    facts = list(model.extract(text=text, assume_class="mountain"))
    assert facts
    for fact in facts:
        assert text[fact.start : fact.end] == fact.text
        assert fact.text in fact.sentence and fact.sentence in text and 0 <= fact.confidence <= 1


def test_facts_depend_on_neither_batches_nor_workers(model):
    alone = [fact for record in UNSEEN for fact in model.extract(record)]
    assert list(model.extract(UNSEEN * 1500, jobs=2)) == alone * 1500


def test_an_endless_stream_gives_facts(model):
    assert next(model.extract(itertools.repeat(MANASLU))).title == "Manaslu"


def test_text_with_no_words_has_no_facts(model):
    assert not list(model.extract(text="\u200b", assume_class="novel"))
    assert [each.class_ for each in model.classify(text="\u200b")] == [None]


def test_inspecting_an_attribute(model):
    report = model.inspect("mountain", "country")
    assert all(each.text in each.sentence for each in report.sentences) and len(report.sentences) > 10
    assert "Nepal" in report.lexicons[0].seeds
    assert {phrase for tier in report.lexicons[0].tiers for phrase in tier} - set(report.lexicons[0].seeds)
    assert any("lexicon" in each.feature for each in report.features)
    assert 1000 < model.inspect("mountain", "elevation").gaussian["mean"] < 9000


def test_extraction_is_not_troubled_by_attributes(model, tmp_path):
    (tmp_path / "notes.csv").write_text(f'text,note,note\n"{MANASLU.text}",a,b\n')
    for source in (tmp_path / "notes.csv", {"text": MANASLU.text, "attributes": {"place": {"latitude": 28}}}):
        assert "Nepal" in [fact.value for fact in model.extract(source)]


def test_facts_do_not_depend_on_how_the_work_is_cut(model, monkeypatch):
    whole = list(model.extract(UNSEEN, min_confidence=0))
    monkeypatch.setattr("luchs_extractor.model.TOKENS_AT_ONCE", 20)
    monkeypatch.setattr("luchs_extractor.extractors.CELLS", 100)
    assert whole and list(model.extract(UNSEEN, min_confidence=0)) == whole
