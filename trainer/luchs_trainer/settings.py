"""What a training run can be told, and what its recipes mean."""

from typing import Any

from msgspec import Struct, structs

from luchs_corpus.errors import SettingError, require_known
from luchs_corpus.parsing import PARSERS

# The paper's rule: a class needs this many records, and an attribute this many matches ...
LEAST_MATCHES = 10
# ... which cover this share of its values, and of the records that fill it.
LEAST_COVERAGE = 0.1
MAX_RECORDS = 2000

GivenLexicons = dict[str, list[str]]
"""The user's own phrases, by attribute."""


class Recipe(Struct, frozen=True, kw_only=True):
    begin_label: bool
    """Whether a value's first token has a label of its own."""
    algorithm: str
    parameters: dict[str, Any]
    least_occurrences: int
    """How often a feature must occur to be learnt, unless it occurs in a value."""
    phrase_edges: bool
    """Whether lexicons also mark where their phrases begin and end."""
    seen_values: bool
    """Whether the seeds are a lexicon too."""
    floor: float | None
    """The least probability of a span that goes to the judge. None: no judge, and the best label sequence decides."""


RECIPES = {
    "paper": Recipe(
        begin_label=False,
        algorithm="ap",
        parameters={"max_iterations": 20},
        least_occurrences=1,
        phrase_edges=False,
        seen_values=False,
        floor=None,
    ),
    "default": Recipe(
        begin_label=True,
        algorithm="lbfgs",
        parameters={"max_iterations": 25, "c1": 0.03, "c2": 0.1},
        least_occurrences=20,
        phrase_edges=True,
        seen_values=True,
        floor=0.001,
    ),
}


class Settings(Struct, frozen=True, kw_only=True):
    recipe: str = "default"
    classes: tuple[str, ...] = ()
    """The classes to learn; none means all."""
    attributes: tuple[str, ...] = ()
    max_records: int = MAX_RECORDS
    """For each class."""
    holdout: float = 0.0
    group_by: str | None = None
    lexicons: bool = True
    gaussians: bool = True
    parser: str | None = None
    """spacy or stanza, for dependency features."""

    def __post_init__(self) -> None:
        for name in ("classes", "attributes"):  # They go into the model, which must not depend on their order.
            given = getattr(self, name)
            structs.force_setattr(self, name, (given,) if isinstance(given, str) else tuple(sorted(set(given))))
        require_known("recipe", [self.recipe], RECIPES, "Luchs")
        require_known("parser", filter(None, [self.parser]), PARSERS, "Luchs")
        if not 0 <= self.holdout < 1:
            raise SettingError(f"Cannot hold out {self.holdout} of the records. Give a share such as 0.2.")
        if self.max_records < LEAST_MATCHES:
            raise SettingError(f"Nothing can be learnt from {self.max_records} records. Allow {LEAST_MATCHES} or more.")
