import numpy as np

import luchs
from luchs_extractor.documents import Documents
from luchs_trainer.cross_training import cross_marks, learn_by_fold, seed_sets
from luchs_trainer.examples import find_examples
from luchs_trainer.folds import FOLDS
from luchs_trainer.settings import RECIPES, Settings
from samples import TOWNS

PAPER = Settings(recipe="paper")


def learn(values, lexicons=None):
    records = [luchs.Record(id=str(n), text=f"In {value}", attributes={"a": [value]}) for n, value in enumerate(values)]
    documents = Documents(records)
    [examples] = find_examples("thing", documents, PAPER)
    folds = np.arange(len(values)) % FOLDS
    by_fold = learn_by_fold(documents, folds, examples, lexicons, PAPER)
    return by_fold[-1], cross_marks(documents.tokens, folds, by_fold, RECIPES["paper"])[examples.starts, 0]


def test_seeds_with_parts_also_give_prefixes_and_postfixes():
    assert seed_sets(["San Remo, Italy", "Paris", "Brooklyn, New York, US"]) == {
        "values": ["Brooklyn, New York, US", "Paris", "San Remo, Italy"],
        "prefixes": ["Brooklyn", "San Remo"],
        "postfixes": ["Italy", "New York, US"],
    }


def test_a_document_is_not_marked_by_its_own_seed(tmp_path):
    index = luchs.open_index(tmp_path / "index")
    index.add([luchs.PhraseList(["Loner", "Hermit", "Recluse"]), luchs.PhraseList(TOWNS)])
    learnt, marks = learn(["Loner", *TOWNS], index.lexicons())
    assert marks[0] == 0 and all(marks[1:])
    assert "Loner" in learnt.vocabularies[0].seeds


def test_a_gaussian_comes_from_the_other_folds():
    numbers = [5000, *range(100, 120)]
    learnt, marks = learn([str(number) for number in numbers])
    assert learnt.gaussian.mean == np.mean(numbers)
    assert marks[0] == 0
    assert all(mark == 0b1111 for n, mark in enumerate(marks) if n % FOLDS)
