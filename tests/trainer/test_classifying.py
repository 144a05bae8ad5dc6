import random

import numpy as np

from luchs import Record
from luchs_extractor.documents import Documents
from luchs_trainer import classifying

CLASSES = 40


def records(class_, count, rng):
    """Each class shares half of its words with the next."""
    for number in range(count):
        words = [f"topic{4 * class_ + rng.randrange(8)}" for _ in range(8)] + [f"any{rng.randrange(30)}"]
        yield Record(id=f"{class_}-{number}", title="", text=" ".join(words))


def test_the_nearest_rivals_teach_as_much_as_all_documents(monkeypatch):
    rng, numbers = random.Random(0), range(CLASSES)
    samples = [classifying.sample_of(list(records(each, 12, rng)), "default", None, None) for each in numbers]
    vectors = classifying.vectorise(samples, numbers, "default")
    unseen = Documents([record for each in numbers for record in records(each, 10, rng)])

    def guesses():
        boundaries = [classifying.fit_boundaries(vectors, numbers)]
        classifier = classifying.assemble(list(map(str, numbers)), vectors, boundaries)
        return np.array([each.class_ for each in classifier.classify(unseen)])

    from_all = guesses()
    monkeypatch.setattr(classifying, "LEAST_RIVALS", 30)
    monkeypatch.setattr(classifying, "RIVALS_PER_MEMBER", 0)
    assert np.mean(from_all == np.repeat(numbers, 10).astype(str)) > 0.9
    assert np.mean(guesses() == from_all) > 0.97
