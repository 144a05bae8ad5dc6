"""crfsuite's own tagger is the oracle for the stacked weights."""

import numpy as np
import pytest

import luchs
from luchs_extractor.documents import Documents
from luchs_extractor.labels import LABELS
from luchs_extractor.lanes import LANES
from luchs_extractor.lexicons import Marker
from luchs_trainer.crfs import CrfTrainer, sequences, weights_of
from luchs_trainer.cross_training import learn_by_fold
from luchs_trainer.examples import find_examples
from luchs_trainer.fitting import Fitter
from luchs_trainer.settings import RECIPES, Settings
from luchs_trainer.stacking import stack
from samples import EXAMPLES


@pytest.mark.parametrize("recipe", RECIPES)
def test_labels_and_marginals_equal_crfsuites(recipe, sample_index):
    mountains = [each for each in luchs.read(EXAMPLES / "records.jsonl") if each.class_ == "mountain"]
    documents, settings = Documents([*mountains, *luchs.read(EXAMPLES / "unseen.jsonl")]), Settings(recipe=recipe)
    tokens, fitter = documents.tokens, Fitter(documents, sample_index.lexicons(), settings)
    crfs, taggers = [], []
    for examples in find_examples("mountain", documents, settings):
        by_fold = learn_by_fold(documents, fitter.folds, examples, fitter.lexicons, settings)
        taggers.append(fitter.trainer(examples, by_fold).fit())
        crfs.append(fitter.crf(examples, by_fold[-1], weights_of(taggers[-1])))
    assert {type(source).__name__ for crf in crfs for source in crf.sources} == {"Lexicon", "Gaussian"}

    crfs, taggers = crfs * 5, taggers * 5
    assert len(crfs) > LANES and len(crfs) % LANES
    lattice = stack(crfs, recipe).lattice(tokens, fitter.featuriser.keys(documents))
    for attribute, (crf, tagger) in enumerate(zip(crfs, taggers, strict=True)):
        features = fitter.features(np.arange(len(tokens.words)), tokens.bounds, Marker.of(crf.sources).mark(tokens))
        labels, marginals = [], []
        for sentence in sequences(tokens.bounds, features):
            labels += tagger.tag(sentence)
            marginals += [
                [tagger.marginal(label, at) if label in tagger.labels() else 0 for label in LABELS]
                for at in range(len(sentence))
            ]
        assert len(set(labels)) > 1
        assert [LABELS[label] for label in lattice.best_labels()[:, attribute]] == labels
        np.testing.assert_allclose(lattice.marginals()[:, :, attribute], marginals, atol=1e-5)


def test_sentences_with_no_value_are_refused():
    with pytest.raises(luchs.LuchsError, match="nothing to train on"):
        CrfTrainer(np.array([0, 1]), np.ones((1, 1), int), np.zeros(1, np.uint8), np.array([0]), RECIPES["paper"]).fit()
