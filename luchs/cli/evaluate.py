"""The command that scores a model."""

from pathlib import Path
from typing import Annotated

from msgspec import Struct, structs

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.terminal import reporting
from luchs.output import Format, Output
from luchs_corpus.shards import ReadOptions

_BRIEF_ATTRIBUTE = ["class_", "attribute", "examples", "stated", "precision", "recall", "f1"]


class _ScoreRow(Struct):
    score: str
    values: float | None
    tokens: float | None = None


@options.reads
def evaluate(
    inputs: options.Inputs,
    model: options.ModelFolder,
    report: Annotated[Path | None, option("--report", "Also write an HTML report.", metavar="FILE.html")] = None,
    predict_class: Annotated[
        bool, option("--predict-class", "Let the classifier choose each record's extractors.")
    ] = False,
    min_confidence: options.MinConfidence = None,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
    format: options.OutputFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Score a model on records that it has not seen.

    Records that it trained on are left out, so after `luchs train --holdout 0.2` the same input will do.

    Example: luchs evaluate records.jsonl --model my-model --report report.html
    """
    from luchs_trainer.evaluation.scores import AttributeScores

    whole = Output(luchs.Evaluation, format, output)
    with reporting(bars=False) as (tally, _):
        with reporting() as (_, progress):
            evaluation = luchs.evaluate(
                inputs,
                model,
                report=report,
                predict_class=predict_class,
                min_confidence=min_confidence,
                reading=reading,
                jobs=jobs,
                tally=tally,
                progress=progress,
            )
        attributes = Output(AttributeScores, format, output, _BRIEF_ATTRIBUTE)
        if whole.format == Format.jsonl:
            whole.write([evaluation])
        elif whole.format == Format.table:
            overall = Output(_ScoreRow, format, output).encode(_score_rows(evaluation))
            whole.write_encoded([attributes.encode(evaluation.attributes), overall])
        else:
            attributes.write(evaluation.attributes)


def _score_rows(evaluation: "luchs.Evaluation") -> list[_ScoreRow]:
    calibration, tokens = evaluation.calibration, structs.asdict(evaluation.tokens)
    figures = structs.asdict(evaluation.values) | {
        "expected_calibration_error": calibration.expected_error,
        "share_of_facts_at_0.9": calibration.confident_share,
        "precision_at_0.9": calibration.confident_precision,
        "class_accuracy": evaluation.class_accuracy,
    }
    return [
        _ScoreRow(name.replace("_", " ").replace("f1", "F1"), figure, tokens.get(name))
        for name, figure in figures.items()
        if figure is not None
    ]
