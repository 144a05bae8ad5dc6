import random
from itertools import combinations
from statistics import fmean

import pytest

import luchs
from samples import EXAMPLES, TOWNS

NAMES = [f"{first} {last}" for first in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus") for last in TOWNS]


def films(count, seed):
    """The director is always plain; the star is one of two, with nothing to tell which; few have a composer."""
    rng = random.Random(seed)
    for number in range(count):
        director, one, other, composer = rng.sample(NAMES, 4)
        text = f"It is a film directed by {director}. It has {one}, and also {other}."
        attributes = {"director": director, "star": one if rng.random() < 0.7 else other}
        if number % 3 == 0:
            text, attributes = f"{text} The music is by {composer}.", attributes | {"composer": composer}
        yield {"id": f"{seed}-{number}", "class": "film", "text": text, "attributes": attributes}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return luchs.train(films(400, 0), tmp_path_factory.mktemp("films") / "model", jobs=1)


def test_confidences_say_how_often_facts_are_right(model):
    records = {record["id"]: record["attributes"] for record in films(400, 1)}
    facts = list(model.extract(films(400, 1)))
    for attribute in ("director", "star"):
        own = [fact for fact in facts if fact.attribute == attribute]
        right = fmean(records[fact.id][attribute] == fact.text for fact in own)
        assert fmean(fact.confidence for fact in own) == pytest.approx(right, abs=0.07)
        assert (right > 0.95) == (attribute == "director")


def test_each_attribute_knows_its_quality(model):
    quality = {each.attribute: each for each in model.attributes("film")}
    assert quality["director"].precision > 0.95 and quality["director"].recall > 0.95
    assert 0.4 < quality["star"].precision < 0.8
    assert quality["star"].threshold < quality["director"].threshold


def test_an_attribute_that_the_text_lacks_is_not_guessed(model):
    facts = model.extract(record for record in films(100, 2) if "composer" not in record["attributes"])
    assert {fact.attribute for fact in facts} == {"director", "star"}


def test_a_lower_min_confidence_gives_more_facts_that_never_overlap(model):
    usual, every = list(model.extract(films(50, 3))), list(model.extract(films(50, 3), min_confidence=0))
    assert all(fact in every for fact in usual) and len(every) > len(usual)
    for one, other in combinations(every, 2):
        if (one.id, one.attribute) == (other.id, other.attribute):
            assert one.end <= other.start


def test_a_long_document_does_not_drown_its_facts(model):
    [record] = films(1, 4)
    later = " It did well." * 10 + "".join(f" A later film was directed by {name}." for name in NAMES[:60])
    facts = model.extract(text=record["text"] + later)
    assert [fact.text for fact in facts if fact.attribute == "director"] == [record["attributes"]["director"]]
    assert "director" in [fact.attribute for fact in model.extract(text="It did well. " * 5 + record["text"])]


def test_records_that_all_state_an_attribute_do_not_make_every_text_state_it(tmp_path):
    model = luchs.train(EXAMPLES / "rivers.csv", tmp_path / "rivers", jobs=1)
    assert list(model.extract([{"text": text} for text in ("a", "This is a test.", "I like cake and tea.")])) == []
    found = model.extract(text="The Ebro flows for 930 km and empties into the Mediterranean Sea.")
    assert [(fact.value, fact.confidence > 0.9) for fact in found] == [(930, True), ("Mediterranean Sea", True)]
