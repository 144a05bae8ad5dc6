"""How well a model does on records that it has not seen."""

from pathlib import Path

from msgspec import structs

from luchs.models import Model, as_model, check_confidence, over_shards
from luchs.reading import DEFAULT_READING, Inputs, as_inputs
from luchs_corpus.atomic import replacing
from luchs_corpus.errors import InputError, SettingError
from luchs_corpus.inputs import Sources
from luchs_corpus.progress import Progress, silent
from luchs_corpus.shards import ReadOptions
from luchs_corpus.streams import completed_shards
from luchs_corpus.tally import Tally
from luchs_extractor.model import LoadedModel
from luchs_trainer.evaluation.evidence import Evidence
from luchs_trainer.evaluation.scores import Evaluation, evaluation_of
from luchs_trainer.evaluation.trial import Trial


def evaluate(
    inputs: Inputs,
    model: Model | str | Path,
    *,
    report: str | Path | None = None,
    predict_class: bool = False,
    min_confidence: float | None = None,
    reading: ReadOptions = DEFAULT_READING,
    jobs: int | None = None,
    tally: Tally | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Compare the facts in the records' text with the records' own values. Records that trained the model are left out.

    With `predict_class`, the classifier chooses each record's extractors. `report` names an HTML file to write.
    """
    check_confidence(min_confidence)
    if report and (Path(report).is_dir() or not Path(report).parent.is_dir()):
        raise SettingError(f"The report cannot go to {report}. Name a file in a folder that exists.")
    model = as_model(model)
    trial, evidence, tally = Trial(model.loaded, predict_class, min_confidence), Evidence(), tally or Tally()
    reading = model.reading(structs.replace(reading, attributes=True))
    shards = completed_shards(Sources(as_inputs(inputs)), reading, tally, jobs)
    for of_batch in over_shards(trial, shards, jobs, tally, progress):
        evidence.add(of_batch)
    _require_values(evidence)
    tally.count("records scored", evidence.records)
    evaluation = evaluation_of(trial, evidence)
    if report:
        progress("Report", None)
        _write_report(Path(report), evaluation, model.loaded)
        tally.note(f"The report is in {report}.")
    return evaluation


def _write_report(file: Path, evaluation: Evaluation, model: LoadedModel) -> None:
    from luchs_trainer.evaluation.report import report_of
    from luchs_trainer.ontology import transfer_matrix

    page = report_of(evaluation, transfer_matrix(model), model.folder.resolve().name)
    with replacing(file) as aside:
        aside.write(page.encode(errors="replace"))


def _require_values(evidence: Evidence) -> None:
    if evidence.trained_on and not evidence.records:
        raise InputError(
            f"Nothing to evaluate: the model trained on {evidence.trained_on:,} of the records, and no other can be "
            "scored. Train with --holdout 0.2 and evaluate on the same input, or give other records."
        )
    if not evidence.records:
        raise InputError(
            "Nothing to evaluate: no record has both values and a class that the model learnt. "
            "Give records like those that it trained on; `luchs inspect` lists its classes."
        )
    if not any(counts.stated for counts in evidence.values.values()):
        raise InputError(
            f"Nothing to evaluate: in {evidence.records:,} records, the text states no value of an attribute that the "
            "model learnt. Check the text column, and the attributes' names against `luchs inspect`."
        )
