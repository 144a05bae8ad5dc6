"""From records to a model."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import cast

from luchs.indexes import Index, as_index, as_phrases
from luchs.models import Model, load
from luchs.reading import DEFAULT_READING, Inputs, as_inputs
from luchs.settings import default_index
from luchs_corpus.errors import SettingError
from luchs_corpus.progress import Progress, silent
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally
from luchs_indexer.phrase_files import read_phrases
from luchs_trainer.pipeline import train_locally
from luchs_trainer.settings import MAX_RECORDS, GivenLexicons, Settings

LexiconFiles = Mapping[str, str | Path | Iterable[str | Path]]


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
    lexicon_files: LexiconFiles | None = None,
    lexicon_phrases: Mapping[str, Iterable[str]] | None = None,
    gaussians: bool = True,
    reading: ReadOptions = DEFAULT_READING,
    jobs: int | None = None,
    tally: Tally | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn an extractor for each attribute that the records' text states often enough, and publish them in `model`.

    Lexicons come from `index`; or from the default index, if there is one; or from a dump's own lists.
    `lexicon_files` and `lexicon_phrases` add your own vocabulary, by attribute.
    A `parser`, "spacy" or "stanza", adds dependency features, and the model then needs it too.
    A run that was killed resumes when it is run again.
    """
    settings = Settings(
        recipe=recipe,
        parser=parser,
        classes=cast(tuple[str, ...], classes),
        attributes=cast(tuple[str, ...], attributes),
        max_records=max_records,
        holdout=holdout,
        group_by=group_by,
        lexicons=lexicons,
        gaussians=gaussians,
    )
    tally = tally or Tally()
    given = given_lexicons(lexicon_files or {}, lexicon_phrases or {}, tally)
    opened = index_for_training(index) if lexicons else None
    source = opened.lexicons() if opened else None
    train_locally(as_inputs(inputs), reading, settings, source, given, Path(model), jobs, tally, progress)
    return load(model)


def index_for_training(index: Index | str | Path | None) -> Index | None:
    return as_index(index) if index or os.environ.get("LUCHS_INDEX") or Path(default_index()).exists() else None


def given_lexicons(files: LexiconFiles, phrases: Mapping[str, Iterable[str]], tally: Tally) -> GivenLexicons:
    """Sorted, so that their order does not change the model."""
    given = {attribute: set(as_phrases(each)) for attribute, each in phrases.items()}
    for attribute, named in files.items():
        for file in [named] if isinstance(named, str | os.PathLike) else named:
            given.setdefault(attribute, set()).update(read_phrases(file, tally))
    for attribute, each in given.items():
        if not each or not all(isinstance(phrase, str) for phrase in each):
            raise SettingError(f"The lexicon for '{attribute}' needs one or more phrases, as strings.")
    return {attribute: sorted(given[attribute]) for attribute in sorted(given)}
