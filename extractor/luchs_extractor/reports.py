"""What a model says about its own training."""

from msgspec import Struct

from luchs_corpus.arrays import Bytes, Keys


class ClassSummary(Struct, kw_only=True, rename={"class_": "class"}):
    class_: str
    records: int
    records_used: int = 0
    learnt: int = 0
    """How many attributes have an extractor."""
    not_learnt: int = 0
    matches: int = 0
    """Of the attributes learnt."""
    skipped: str | None = None
    """Why the class has no extractor."""


class AttributeSummary(Struct, kw_only=True, rename={"class_": "class"}):
    class_: str
    attribute: str
    numeric: bool
    records: int
    """How many fill the attribute."""
    records_matched: int
    values: int
    matches: int
    """How many values were found in their record's text."""
    precision: float | None = None
    recall: float | None = None
    """Both cross-validated, on the records that fill the attribute."""
    threshold: float | None = None
    """The least confidence of a fact, unless the caller gives another."""
    skipped: str | None = None


class MatchedSentence(Struct):
    id: str
    text: str
    sentence: str
    start: int = 0
    """Of `text` within the sentence."""
    rank: int = 0
    """The sentence's number within its document."""
    title: str = ""


class WeightedFeature(Struct):
    feature: str
    weight: float


class StoredLexicon(Struct):
    name: str
    seeds: list[str]
    keys: Keys
    """Phrases, best first, whose spellings are in the model's one `PhraseTable`."""
    tiers: Bytes


class PhraseTable(Struct):
    keys: Keys
    """Sorted."""
    spellings: list[str]


class AttributeDetails(Struct):
    sentences: list[MatchedSentence]
    lexicons: list[StoredLexicon]
    gaussian: dict[str, float] | None
    features: list[WeightedFeature]


class ClassReport(Struct):
    attributes: list[AttributeSummary]
    details: dict[str, AttributeDetails]
