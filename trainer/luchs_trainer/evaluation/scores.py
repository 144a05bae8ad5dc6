"""From evidence to the figures that users read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import Any

from msgspec import Struct

from luchs_extractor.reports import AttributeSummary
from luchs_trainer.evaluation.counts import Counts
from luchs_trainer.evaluation.evidence import CALIBRATION_BINS, CURVE_STEPS, Evidence, step_of
from luchs_trainer.evaluation.mistakes import Mistake
from luchs_trainer.evaluation.trial import Trial

LEAST_STATED = 3
"""With fewer values to find, an attribute's F1 is too coarse to be averaged."""
SPARSE = 20
"""The most training examples of a sparse attribute."""
CONFIDENT = 0.9


class AttributeScores(Struct, kw_only=True, rename={"class_": "class"}):
    class_: str
    attribute: str
    numeric: bool
    examples: int
    """How many training records stated a value."""
    threshold: float
    stated: int
    extracted: int
    unfilled: int
    precision: float
    recall: float
    f1: float
    strict_precision: float
    token_precision: float
    token_recall: float
    token_f1: float


class Scores(Struct, kw_only=True):
    """An average over no attributes is None."""

    macro_f1: float | None
    text_f1: float | None
    numeric_f1: float | None
    sparse_f1: float | None
    micro_f1: float
    precision: float
    recall: float


class ValueScores(Scores, kw_only=True):
    strict_precision: float


class Bin(Struct):
    facts: int
    confidence: float
    precision: float


class Calibration(Struct, kw_only=True):
    expected_error: float | None
    confident_share: float | None
    confident_precision: float | None
    bins: list[Bin]


class CurvePoint(Struct):
    min_confidence: float
    precision: float
    recall: float


class Evaluation(Struct, kw_only=True):
    recipe: str
    min_confidence: float | None
    records: int
    """How many were scored."""
    trained_on: int
    """How many were left out because the model has seen them."""
    class_accuracy: float | None
    """None if the classes were given."""
    attributes_averaged: int
    values: ValueScores
    tokens: Scores
    calibration: Calibration
    curve: list[CurvePoint]
    attributes: list[AttributeScores]
    mistakes: list[Mistake]


def evaluation_of(trial: Trial, evidence: Evidence) -> Evaluation:
    met = sorted({*evidence.values, *evidence.unfilled})
    attributes = [_attribute_scores(trial, trial.learnt(class_)[name], evidence) for class_, name in met]
    averaged = [each for each in attributes if each.stated >= LEAST_STATED]
    values, tokens = sum(evidence.values.values(), Counts()), sum(evidence.tokens.values(), Counts())
    return Evaluation(
        recipe=trial.model.description.recipe,
        min_confidence=trial.min_confidence,
        records=evidence.records,
        trained_on=evidence.trained_on,
        class_accuracy=_share(evidence.classified[True], evidence.classified.total()),
        attributes_averaged=len(averaged),
        values=ValueScores(
            **_overall(values, [(each, each.f1) for each in averaged]),
            strict_precision=_strict_precision(values, evidence.unfilled.total()),
        ),
        tokens=Scores(**_overall(tokens, [(each, each.token_f1) for each in averaged])),
        calibration=calibration_of(evidence.verdicts),
        curve=list(curve_of(evidence.gains)),
        attributes=attributes,
        mistakes=evidence.mistakes,
    )


def calibration_of(verdicts: Counter[tuple[float, bool]]) -> Calibration:
    binned: dict[int, Counter[tuple[float, bool]]] = defaultdict(Counter)
    for (confidence, agrees), facts in sorted(verdicts.items()):
        binned[step_of(confidence, CALIBRATION_BINS)][confidence, agrees] = facts
    bins = [_bin(each) for each in binned.values()]
    confident = Counter({verdict: facts for verdict, facts in verdicts.items() if verdict[0] >= CONFIDENT})
    return Calibration(
        expected_error=_share(sum(bin.facts * abs(bin.confidence - bin.precision) for bin in bins), verdicts.total()),
        confident_share=_share(confident.total(), verdicts.total()),
        confident_precision=_bin(confident).precision if confident else None,
        bins=bins,
    )


def curve_of(gains: Mapping[int, Counts]) -> Iterator[CurvePoint]:
    counts = Counts()
    for step in sorted(gains, reverse=True):
        counts += gains[step]
        if counts.extracted:
            yield CurvePoint(step / CURVE_STEPS, _rounded(counts.precision), _rounded(counts.recall))


def _attribute_scores(trial: Trial, summary: AttributeSummary, evidence: Evidence) -> AttributeScores:
    attribute = summary.class_, summary.attribute
    values, tokens, unfilled = evidence.values[attribute], evidence.tokens[attribute], evidence.unfilled[attribute]
    return AttributeScores(
        class_=summary.class_,
        attribute=summary.attribute,
        numeric=summary.numeric,
        examples=summary.records_matched,
        threshold=_rounded(trial.threshold(*attribute)),
        stated=values.stated,
        extracted=values.extracted,
        unfilled=unfilled,
        precision=_rounded(values.precision),
        recall=_rounded(values.recall),
        f1=_rounded(values.f1),
        strict_precision=_strict_precision(values, unfilled),
        token_precision=_rounded(tokens.precision),
        token_recall=_rounded(tokens.recall),
        token_f1=_rounded(tokens.f1),
    )


def _overall(total: Counts, f1s: list[tuple[AttributeScores, float]]) -> dict[str, Any]:
    return {
        "macro_f1": _mean(f1 for _, f1 in f1s),
        "text_f1": _mean(f1 for attribute, f1 in f1s if not attribute.numeric),
        "numeric_f1": _mean(f1 for attribute, f1 in f1s if attribute.numeric),
        "sparse_f1": _mean(f1 for attribute, f1 in f1s if attribute.examples <= SPARSE),
        "micro_f1": _rounded(total.f1),
        "precision": _rounded(total.precision),
        "recall": _rounded(total.recall),
    }


def _bin(verdicts: Counter[tuple[float, bool]]) -> Bin:
    confidence, precision = (fmean(column, list(verdicts.values())) for column in zip(*verdicts, strict=True))
    return Bin(verdicts.total(), _rounded(confidence), _rounded(precision))


def _strict_precision(values: Counts, unfilled: int) -> float:
    return _rounded((values + Counts(extracted=unfilled)).precision)


def _mean(figures: Iterable[float]) -> float | None:
    figures = list(figures)
    return _share(sum(figures), len(figures))


def _share(part: float, whole: int) -> float | None:
    return _rounded(part / whole) if whole else None


def _rounded(figure: float) -> float:
    return round(figure, 4)
