"""Open triples from any text, and learning to find them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import structs

from luchs.models import check_confidence, documents
from luchs.reading import DEFAULT_READING, Inputs, as_inputs
from luchs_corpus.batches import batched
from luchs_corpus.inputs import Sources
from luchs_corpus.parallel import parallel_map
from luchs_corpus.parsing import load_parser
from luchs_corpus.progress import Progress, counted, silent
from luchs_corpus.shards import ReadOptions
from luchs_corpus.streams import streamed_records
from luchs_corpus.tally import Tally
from luchs_extractor.triples.finding import TripleFinder, sentences_of
from luchs_extractor.triples.model import check_destination
from luchs_extractor.triples.triple import Triple

SENTENCES_AT_ONCE = 384


def triples(
    inputs: Inputs | None = None,
    *,
    text: str | None = None,
    engine: str = "parse",
    recipe: str = "default",
    parser: str = "spacy",
    model: str | Path | None = None,
    lines: bool = False,
    min_confidence: float | None = None,
    reading: ReadOptions = DEFAULT_READING,
    jobs: int | None = 1,
    tally: Tally | None = None,
    progress: Progress = silent,
) -> Iterator[Triple]:
    """The triples in files, in dicts or in one `text`, as they are found. With `lines`, each line is one sentence."""
    check_confidence(min_confidence)
    shards = Sources(documents(inputs, text)).shards(structs.replace(reading, attributes=False))
    finder, summary = TripleFinder(Path(model) if model else None, engine, recipe, parser), tally or Tally()

    def found() -> Iterator[Triple]:
        # Parsing dwarfs reading, so it is sentences that are shared out: even one document then uses all cores.
        records = streamed_records(shards, summary, jobs=1)
        sentences = counted(sentences_of(records, lines, summary), progress("Sentences", None))
        batches = batched(sentences, SENTENCES_AT_ONCE)
        for batch in parallel_map(partial(finder.find, min_confidence=min_confidence), batches, jobs):
            summary.count("triples", len(batch))
            yield from batch

    return found()


def train_triples(
    inputs: Inputs,
    model: str | Path,
    *,
    parser: str = "spacy",
    treebank: str | Path | None = None,
    reading: ReadOptions = DEFAULT_READING,
    jobs: int | None = None,
    tally: Tally | None = None,
    progress: Progress = silent,
) -> None:
    """Learn both engines, by both recipes, from the sentences that relate a record's title to its values.

    A `treebank` in CoNLL-U calibrates the confidences.
    """
    from luchs_trainer.triples.learning import learn

    check_destination(folder := Path(model))
    shards = Sources(as_inputs(inputs)).shards(reading)
    learnt = learn(shards, load_parser(parser), Path(treebank) if treebank else None, jobs, tally or Tally(), progress)
    learnt.save(folder)
