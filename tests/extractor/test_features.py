from itertools import pairwise

import numpy as np
import pytest

from luchs import Record, read
from luchs_corpus.arrays import bounds_of
from luchs_corpus.tokens import tokenise
from luchs_extractor.document_features import KIND_BITS, document_features
from luchs_extractor.documents import Documents
from luchs_extractor.features import TEMPLATES, featuriser
from luchs_extractor.lexicons import BEGINS, ENDS, Gaussian, Lexicon, Marker
from luchs_extractor.phrases import key_phrases
from luchs_extractor.tables import ABSENT
from samples import EXAMPLES


def named_features(recipe, text, token, title=""):
    documents, features = Documents([Record(id="1", title=title, text=text)]), featuriser(recipe)
    keys = features.keys(documents)
    numbers = np.where(keys == 0, ABSENT, np.unique(keys, return_inverse=True)[1].reshape(keys.shape)).astype(np.int32)
    names = []
    for feature in features.features(documents.tokens.bounds, numbers)[:, token]:
        if feature != ABSENT:
            number, place = divmod(feature, features.stride)
            trait, holder = np.argwhere(numbers == number)[0]
            names.append(features.name(documents, trait, place, holder))
    return sorted(names)


def test_the_papers_features_are_boolean_and_stay_in_the_sentence():
    assert named_features("paper", "One two go go to the Rome. Next", 6) == [
        "capitalised",
        "in the first sentence",
        "within 5 words after 'go'",
        "within 5 words after 'the'",
        "within 5 words after 'to'",
        "within 5 words after 'two'",
        "within 5 words before '.'",
        "word 'rome'",
    ]


@pytest.mark.parametrize("recipe", TEMPLATES)
def test_a_sentence_has_the_same_features_whatever_stands_beside_it(recipe):
    rng, features = np.random.default_rng(0), featuriser(recipe)
    for _ in range(50):
        bounds = bounds_of(rng.integers(1, 8, rng.integers(1, 5)))
        numbers = rng.integers(ABSENT, 4, (len(features.traits), bounds[-1]), np.int32)
        alone = [features.features(np.array([0, b - a]), numbers[:, a:b].copy()) for a, b in pairwise(bounds)]
        assert np.array_equal(features.features(bounds, numbers), np.hstack(alone))


@pytest.mark.parametrize("recipe", TEMPLATES)
def test_sections_have_the_keys_of_the_whole(recipe):
    documents, keys_of = Documents(list(read(EXAMPLES / "unseen.jsonl"))), featuriser(recipe).keys
    starts, sections = zip(*documents.sections(20), strict=True)
    assert len(sections) > len(documents.records)
    assert list(starts) == bounds_of([len(each.tokens.words) for each in sections])[:-1].tolist()
    assert np.array_equal(np.hstack([keys_of(each) for each in sections]), keys_of(documents))


def test_the_default_features_know_dates_brackets_and_the_title():
    names = named_features("default", "It began. Ada (born June 1950) wrote.", 7, title="1950")
    assert {"just after shape 'month'", "shape 'dddd'", "in brackets", "in the title", "in about sentence '2'"} < {
        *names
    }
    assert "just after the pair 'born june'" in names


def test_lexicons_and_gaussians_mark_tokens():
    keyed = key_phrases(["St. Louis", "louis", "new york"])
    lexicon = Lexicon("cities", keyed.keys, np.array([2, 0, 3], np.uint8), keyed.beginnings)
    marks = Marker.of([lexicon, Gaussian(100, 10)]).mark(tokenise(["ST LOUIS is new at 125 or 500"]))
    assert marks[:, 0].tolist() == [0b1100 | BEGINS, 0b1111 | BEGINS | ENDS, 0, 0, 0, 0, 0, 0]
    assert marks[:, 1].tolist() == [0, 0, 0, 0, 0, 0b1100, 0, 0]


def test_the_classifier_sees_the_papers_six_kinds():
    record = Record(
        id="1",
        title="Blue Mill",
        text="It is a tall windmill in Kent. Other words.",
        headings=["History"],
        categories=["Mills in Kent", "Towers"],
        ancestors=["Mills", "Kent", "Buildings"],
    )
    kinds = document_features(Documents([record]), "paper", pages=True).keys & KIND_BITS
    assert np.bincount(kinds.astype(int)).tolist() == [2, 8, 3, 1, 2, 3]
