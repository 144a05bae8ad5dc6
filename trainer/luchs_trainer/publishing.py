"""The parts of a model, put together one class at a time."""

from collections.abc import Iterable, Iterator

import numpy as np

from luchs_extractor.classifier import Classifier
from luchs_extractor.reports import AttributeSummary, ClassReport, PhraseTable
from luchs_trainer.stacking import stack
from luchs_trainer.stages import Fit


def parts_of(
    classifier: Classifier, classes: Iterable[tuple[str, list[AttributeSummary], list[Fit]]], recipe: str
) -> Iterator[tuple[str, object]]:
    yield "classifier", classifier
    spellings: dict[int, str] = {}
    for class_, attributes, fits in classes:
        crfs = [crf for fit in fits for crf in fit.piece.read()]
        if crfs:
            yield f"extractors/{class_}", stack(crfs, recipe)
        yield f"report/{class_}", ClassReport(attributes, {crf.summary.attribute: crf.details for crf in crfs})
        for crf in crfs:
            for lexicon, phrases in zip(crf.details.lexicons, crf.spellings, strict=True):
                spellings.update(zip(lexicon.keys.tolist(), phrases, strict=True))
    keys = sorted(spellings)
    yield "phrases", PhraseTable(np.array(keys, np.uint64), [spellings[key] for key in keys])
