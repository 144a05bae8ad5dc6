"""What can be asked of a lexicon source, and what a ranking answers."""

from typing import Literal

from msgspec import Struct

from luchs_corpus.records import PhraseList

DEFAULT_TOP = 50
DEFAULT_TIERS = 4


class TierQuery(Struct, omit_defaults=True, forbid_unknown_fields=True):
    seeds: list[str]
    tiers: int = DEFAULT_TIERS
    thresholds: list[float] | None = None


class Query(Struct, omit_defaults=True, forbid_unknown_fields=True, rename={"not_": "not"}):
    seeds: list[str]
    top: int = DEFAULT_TOP
    not_: list[str] = []
    """Phrases that are not wanted, nor others like them."""
    ranking: Literal["default", "paper"] = "default"
    evidence: bool = False
    """Whether to give the lists that support each phrase."""


class RankedPhrase(Struct, gc=False, omit_defaults=True):
    phrase: str
    score: float
    tier: int | None
    """The first of the paper's tiers that holds the phrase."""
    lists: list[PhraseList] | None = None


class Expansion(Struct):
    seeds: list[str]
    generation: int
    unknown: list[str]
    weak: bool
    """Whether the lists barely support the seeds as a set, so that the phrases are likely to be junk."""
    phrases: list[RankedPhrase]
