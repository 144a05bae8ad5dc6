"""What is learnt for open extraction, as one JSON file, and each engine and recipe at work on parsed sentences."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import mul
from pathlib import Path

import msgspec
from msgspec import Struct

from luchs_corpus.atomic import replacing
from luchs_corpus.errors import StoreError
from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples.core_paths import drafts_by_core_paths
from luchs_extractor.triples.pairs import RelationCrf
from luchs_extractor.triples.patterns import Patterns
from luchs_extractor.triples.statements import ClausePatterns, drafts_by_clauses
from luchs_extractor.triples.tagged import drafts_by_best_subjects, drafts_by_labels
from luchs_extractor.triples.triple import Draft

FORMAT_VERSION = 1
FILE = "triples.json"
SHIPPED = Path(__file__).parent
_FINITE = {"VBD", "VBZ", "VBP", "MD"}
ENGINES, RECIPES = ("parse", "pos"), ("default", "paper")


class _Versioned(Struct):
    format_version: int


class TripleModel(_Versioned):
    core_paths: Patterns
    clauses: ClausePatterns
    crfs: dict[str, RelationCrf]
    """By recipe."""
    calibrations: dict[str, list[float]]
    """By engine: the default recipe's weight for each of a draft's clues."""

    def drafts(self, parses: Sequence[Parse], engine: str, recipe: str) -> Iterator[tuple[int, Draft]]:
        """Each with the number of its sentence, in rising order."""
        if engine == "pos":
            yield from (drafts_by_labels if recipe == "paper" else drafts_by_best_subjects)(parses, self.crfs[recipe])
            return
        for number, parse in enumerate(parses):
            is_paper = recipe == "paper"
            for draft in (
                drafts_by_core_paths(parse, self.core_paths) if is_paper else drafts_by_clauses(parse, self.clauses)
            ):
                yield number, draft

    def confidence(self, draft: Draft, parse: Parse, engine: str, recipe: str) -> float:
        if recipe == "paper":
            return draft.score
        return 1 / (1 + math.exp(-sum(map(mul, self.calibrations[engine], clues_of(draft, parse)))))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / FILE) as file:
            file.write(msgspec.json.encode(self, order="deterministic") + b"\n")


def clues_of(draft: Draft, parse: Parse) -> list[float]:
    """What tells how likely the parser or the tagger is to have gone wrong."""
    relation = draft.relation or draft.object
    is_finite = not _FINITE.isdisjoint(map(parse.tags.__getitem__, draft.relation))
    distance = abs(relation[0] - draft.subject[-1])
    sizes = len(parse.tags), len(draft.subject), len(draft.object), distance, draft.subject[0]
    return [1, draft.score, not draft.relation, is_finite, bool(draft.context), *map(math.log1p, sizes)]


def check_destination(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise StoreError(f"{folder} is a file. Give --model a folder.")


def load_triple_model(folder: Path = SHIPPED) -> TripleModel:
    if not (path := folder / FILE).is_file():
        raise StoreError(
            f"There is no model of triples in {folder}. Make one with `luchs train-triples`, or name none."
        )
    return _load(path, path.stat().st_mtime_ns)


@lru_cache(4)
def _load(path: Path, modified: int) -> TripleModel:
    try:
        version = msgspec.json.decode(text := path.read_bytes(), type=_Versioned).format_version
        if version == FORMAT_VERSION:
            model = msgspec.json.decode(text, type=TripleModel)
            if missing := sorted({*ENGINES, *RECIPES} - {*model.calibrations, *model.crfs}):
                raise msgspec.DecodeError(f"it has nothing for `{missing[0]}`")
            return model
    except msgspec.DecodeError as error:
        raise StoreError(f"{path} is damaged: {error}. Restore it from a copy, or train it again.") from None
    raise StoreError(f"{path} has format version {version}, and this Luchs reads {FORMAT_VERSION}. Upgrade Luchs.")
