"""The paper's tables 1 and 2: what lexicons, Gaussians and cross-training add to the `paper` recipe.

    python benchmarks/paper_tables.py TRAIN DEV INDEX [--attributes N] [--seed S]

As in the paper, an example is a record in which the attribute is matched, the matches are taken as the truth, and
tokens are scored. Each figure is a mean over attributes. All rows of a kind rest on the same attributes, which have
at least 40 examples; one with fewer than 100 uses all that it has, as in the paper.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

import luchs
from luchs_corpus.arrays import ranges
from luchs_extractor.documents import Documents
from luchs_trainer.crfs import weights_of
from luchs_trainer.cross_training import learn_by_fold
from luchs_trainer.examples import Examples, find_examples
from luchs_trainer.fitting import Fitter
from luchs_trainer.settings import Settings
from luchs_trainer.stacking import stack

LUCHS = Settings(recipe="paper")
BASELINE = Settings(recipe="paper", lexicons=False, gaussians=False)
SIZES = 10, 25, 100
LEAST_EXAMPLES = 40
FEATURES = {"text": "lexicons", "numeric": "Gaussians"}

PAPER_WITHOUT_CROSS_TRAINING = {"text": 0.367, "numeric": 0.623}
# The baseline's F1, the F1 with the features, and the changes in F1, precision and recall.
PAPER = {
    ("text", 10): (0.379, 0.439, 0.16, 0.10, 0.20),
    ("text", 25): (0.447, 0.504, 0.13, 0.07, 0.20),
    ("text", 100): (0.491, 0.545, 0.11, 0.05, 0.17),
    ("numeric", 10): (0.484, 0.531, 0.10, 0.04, 0.13),
    ("numeric", 25): (0.552, 0.596, 0.08, 0.04, 0.10),
    ("numeric", 100): (0.586, 0.627, 0.07, 0.05, 0.08),
}


class Matches(NamedTuple):
    documents: Documents
    examples: Examples

    @property
    def owners(self):
        return self.documents.document_of_token[self.examples.starts]

    def first(self, count):
        """The examples of so many records."""
        kept = np.isin(self.owners, np.unique(self.owners)[:count])
        return structs.replace(self.examples, starts=self.examples.starts[kept], ends=self.examples.ends[kept])


def matches_in(path, rng):
    by_class = defaultdict(list)
    for record in luchs.read(path, jobs=1):
        by_class[record.class_].append(record)
    matches = {}
    for class_, records in by_class.items():
        documents = Documents(rng.sample(records, len(records)))
        for examples in find_examples(class_, documents, LUCHS):
            if not examples.summary.skipped:
                matches[class_, examples.summary.attribute] = Matches(documents, examples)
    return matches


def token_scores(extractor, test, keys):
    """F1, precision and recall, on the records that have a match."""
    tokens = test.documents.tokens
    spans = extractor.spans_among(tokens, keys, np.flatnonzero(np.isin(tokens.texts, test.owners)))
    found, wanted = ranges(spans.starts, spans.ends), ranges(test.examples.starts, test.examples.ends)
    right = len(np.intersect1d(found, wanted))
    return 2 * right / (len(found) + len(wanted)), right / max(len(found), 1), right / len(wanted)


def trials(train, test, lexicons):
    """One attribute's scores, by variant and number of examples."""
    fitter = Fitter(train.documents, lexicons, LUCHS)
    keys = fitter.featuriser.keys(test.documents)
    for size in SIZES:
        examples = train.first(size)
        by_fold = learn_by_fold(train.documents, fitter.folds, examples, lexicons, LUCHS)
        variants = {
            "baseline": learn_by_fold(train.documents, fitter.folds, examples, None, BASELINE),
            "luchs": by_fold,
        }
        if size == max(SIZES):
            # Every fold is marked by what all the folds give, its own mentions included.
            variants["not cross-trained"] = by_fold[-1:] * len(by_fold)
        for variant, learnt in variants.items():
            crf = fitter.crf(examples, learnt[-1], weights_of(fitter.trainer(examples, learnt).fit()))
            yield (variant, size), token_scores(stack([crf], LUCHS.recipe), test, keys)


def measure(arguments):
    """By kind of attribute, variant and number of examples: an array with each attribute's scores."""
    rng, lexicons = random.Random(arguments.seed), luchs.open_index(arguments.index).lexicons()
    train, dev = matches_in(arguments.train, rng), matches_in(arguments.dev, rng)
    eligible = {kind: [] for kind in FEATURES}
    for name in sorted(train.keys() & dev.keys()):
        if (summary := train[name].examples.summary).records_matched >= LEAST_EXAMPLES:
            eligible["numeric" if summary.numeric else "text"].append(name)
    scores = defaultdict(list)
    for kind, names in eligible.items():
        sample = rng.sample(names, min(arguments.attributes, len(names)))
        if sample:
            most = np.mean([min(train[name].examples.summary.records_matched, max(SIZES)) for name in sample])
            print(
                f"{len(sample)} of {len(names)} {kind} attributes, with a mean of {most:.0f} examples for {max(SIZES)}."
            )
        for name in sample:
            for (variant, size), of_trial in trials(train[name], dev[name], lexicons):
                scores[kind, variant, size].append(of_trial)
    return {key: np.array(rows) for key, rows in scores.items()}


def gain(scores, baseline):
    """The mean change in F1, and its standard error over attributes."""
    changes = scores[:, 0] - baseline[:, 0]
    return f"{changes.mean():+.3f} ± {changes.std() / max(len(changes) - 1, 1) ** 0.5:.3f}"


def table_1(scores):
    yield "Attributes", "Features", "F1 (paper)", "Gain ± standard error"
    size = max(SIZES)
    for kind, features in FEATURES.items():
        baseline = scores.get((kind, "baseline", size))
        if baseline is None:
            continue
        for variant, label, paper in [
            ("baseline", "baseline", PAPER[kind, size][0]),
            ("not cross-trained", f"{features} without cross-training", PAPER_WITHOUT_CROSS_TRAINING[kind]),
            ("luchs", features, PAPER[kind, size][1]),
        ]:
            ours = scores[kind, variant, size]
            f1 = f"{ours[:, 0].mean():.3f} ({paper:.3f})"
            yield f"{len(ours)} {kind}", label, f1, "" if ours is baseline else gain(ours, baseline)


def table_2(scores):
    figures = "Baseline F1", "F1 with features", "Δ F1", "Δ precision", "Δ recall"
    yield "Attributes", "Examples", *(f"{name} (paper)" for name in figures), "Gain ± standard error"
    for (kind, size), paper in PAPER.items():
        if (kind, "luchs", size) in scores:
            before, after = scores[kind, "baseline", size], scores[kind, "luchs", size]
            ours = before[:, 0].mean(), after[:, 0].mean(), *(after.mean(axis=0) / before.mean(axis=0) - 1)
            styles = ".3f", ".3f", "+.0%", "+.0%", "+.0%"
            cells = [f"{our:{style}} ({their:{style}})" for our, their, style in zip(ours, paper, styles, strict=True)]
            yield f"{len(after)} {kind}", str(size), *cells, gain(after, before)


def markdown(head, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("train", "dev", "index"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--attributes", type=int, default=40, help="how many of each kind to sample")
    parser.add_argument("--seed", type=int, default=0)
    measured = measure(parser.parse_args())
    print(f"\nTable 1\n\n{markdown(*table_1(measured))}\n\nTable 2\n\n{markdown(*table_2(measured))}")
