"""How well the default recipe's confidences are calibrated, by five-fold cross-validation on a treebank.

python benchmarks/triple_confidences.py TREEBANK.conllu
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold, cross_val_predict

from luchs_corpus.parsing import load_parser
from luchs_corpus.parsing.treebank import read_treebank
from luchs_extractor.triples.model import ENGINES, load_triple_model
from luchs_trainer.triples.calibration import judged_drafts, regression

EDGES = [0.25, 0.5, 0.7, 0.9]
TENTHS = np.arange(1, 10) / 10


def bins(confidences, right, edges):
    which = np.digitize(confidences, edges)
    return [
        ((which == each).sum(), confidences[which == each].mean(), right[which == each].mean())
        for each in np.unique(which)
    ]


if __name__ == "__main__":
    true = list(read_treebank(Path(sys.argv[1])))
    guessed = load_parser("spacy").parse([parse.text for parse in true])
    for engine in ENGINES:
        clues, right = judged_drafts(load_triple_model(), engine, true, guessed)
        # Unshuffled, so that a sentence's triples stay together, but for those at a fold's edge.
        confidences = cross_val_predict(regression(), clues, right, cv=KFold(5), method="predict_proba")[:, 1]
        error = sum(number * abs(mean - share) for number, mean, share in bins(confidences, right, TENTHS)) / len(right)
        print(f"{engine}: {len(right)} triples, {right.mean():.3f} right; calibration error {error:.3f} over ten bins")
        for number, mean, share in bins(confidences, right, EDGES):
            print(f"  {number:5} with a mean confidence of {mean:.2f}: {share:.2f} right")
