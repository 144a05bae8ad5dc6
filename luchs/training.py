"""From records to a model."""

import os
from collections.abc import Iterable
from pathlib import Path

from luchs.indexes import Index, open_index
from luchs.models import Model, load
from luchs.reading import DEFAULT_READING, Inputs, as_inputs
from luchs.settings import default_index
from luchs_corpus.progress import Progress, silent
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally
from luchs_trainer.pipeline import train_locally
from luchs_trainer.settings import MAX_RECORDS, Settings


def train(
    inputs: Inputs,
    model: str | Path,
    *,
    index: Index | str | Path | None = None,
    recipe: str = "default",
    parser: str | None = None,
    classes: Iterable[str] = (),
    attributes: Iterable[str] = (),
    max_records: int = MAX_RECORDS,
    holdout: float = 0.0,
    group_by: str | None = None,
    lexicons: bool = True,
    gaussians: bool = True,
    reading: ReadOptions = DEFAULT_READING,
    jobs: int | None = None,
    tally: Tally | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn an extractor for each attribute that the records' text states often enough, and publish them in `model`.

    Lexicons come from `index`; or from the default index, if there is one; or from a dump's own lists.
    A `parser`, "spacy" or "stanza", adds dependency features, and the model then needs it too.
    A run that was killed resumes when it is run again.
    """
    settings = Settings(
        recipe=recipe,
        parser=parser,
        classes=_names(classes),
        attributes=_names(attributes),
        max_records=max_records,
        holdout=holdout,
        group_by=group_by,
        lexicons=lexicons,
        gaussians=gaussians,
    )
    opened = index_for_training(index) if lexicons else None
    source = opened.lexicons() if opened else None
    train_locally(as_inputs(inputs), reading, settings, source, Path(model), jobs, tally or Tally(), progress)
    return load(model)


def index_for_training(index: Index | str | Path | None) -> Index | None:
    if isinstance(index, Index):
        return index
    return open_index(index) if index or os.environ.get("LUCHS_INDEX") or Path(default_index()).exists() else None


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(sorted(set(names)))
