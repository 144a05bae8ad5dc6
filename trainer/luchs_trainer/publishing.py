"""The parts of a model, put together one class at a time."""

from collections.abc import Iterator

import numpy as np

from luchs_corpus.arrays import distinct
from luchs_extractor.classifier import Classifier
from luchs_extractor.judge import Judge
from luchs_extractor.reports import ClassReport, PhraseTable
from luchs_extractor.tables import KeyTable
from luchs_trainer.roster import Entry
from luchs_trainer.settings import Settings
from luchs_trainer.stacking import stack
from luchs_trainer.stages import Matched


def parts_of(
    classifier: Classifier, judge: Judge | None, entries: list[Entry], matched: list[Matched], settings: Settings
) -> Iterator[tuple[str, object]]:
    yield "classifier", classifier
    if judge:
        yield "judge", judge
    yield "fingerprints", KeyTable(distinct(np.concatenate([each.fingerprints.read() for each in matched])))
    spellings: dict[int, str] = {}
    for entry in entries:
        class_, fitted = entry.summary.class_, [each for fit in entry.fits for each in fit.piece.read()]
        if fitted:
            yield f"extractors/{class_}", stack([each.crf for each in fitted], settings.recipe, settings.parser)
        details = {each.crf.summary.attribute: each.details for each in fitted}
        yield f"report/{class_}", ClassReport(entry.attributes, details)
        for each in fitted:
            for lexicon, phrases in zip(each.details.lexicons, each.spellings, strict=True):
                spellings.update(zip(lexicon.keys.tolist(), phrases, strict=True))
    keys = sorted(spellings)
    yield "phrases", PhraseTable(np.array(keys, np.uint64), [spellings[key] for key in keys])
