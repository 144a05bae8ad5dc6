"""What a trial keeps of its records. It adds up across batches, and its size does not grow with theirs."""

from collections import Counter, defaultdict
from heapq import nsmallest
from typing import Literal

from msgspec import Struct, field, msgpack
from xxhash import xxh3_64_intdigest

from luchs_trainer.evaluation.counts import Counts

CURVE_STEPS = 50
CALIBRATION_BINS = 10
MISTAKES_KEPT = 40

Attribute = tuple[str, str]
"""With its class, which comes first."""


class Mistake(Struct, kw_only=True, rename={"class_": "class"}):
    kind: Literal["wrong", "missed"]
    id: str
    title: str
    class_: str
    attribute: str
    before: str
    text: str
    after: str
    """These three make up the sentence, or as much of it as is near."""
    values: list[str]
    """The record's."""
    extracted: list[str]
    confidence: float | None = None


class Evidence(Struct):
    records: int = 0
    trained_on: int = 0
    classified: Counter[bool] = field(default_factory=Counter)
    """Records by whether their predicted class is their own."""
    values: defaultdict[Attribute, Counts] = field(default_factory=lambda: defaultdict(Counts))
    tokens: defaultdict[Attribute, Counts] = field(default_factory=lambda: defaultdict(Counts))
    unfilled: Counter[Attribute] = field(default_factory=Counter)
    """Facts for which the record has no value to compare."""
    gains: defaultdict[int, Counts] = field(default_factory=lambda: defaultdict(Counts))
    """What the counts of values gain as the least confidence comes down to each step."""
    verdicts: Counter[tuple[float, bool]] = field(default_factory=Counter)
    """Facts by their confidence, which has four decimals, and by whether they agree with the record."""
    mistakes: list[Mistake] = []

    def add(self, other: "Evidence") -> None:
        self.records += other.records
        self.trained_on += other.trained_on
        self.classified += other.classified
        self.unfilled += other.unfilled
        self.verdicts += other.verdicts
        for attribute, counts in other.values.items():
            self.values[attribute] += counts
        for attribute, counts in other.tokens.items():
            self.tokens[attribute] += counts
        for step, counts in other.gains.items():
            self.gains[step] += counts
        self.mistakes = sample_of(self.mistakes + other.mistakes)


def sample_of(mistakes: list[Mistake]) -> list[Mistake]:
    """Some of each kind, chosen by a hash, so that they are the same however the records were batched."""
    kinds = ([each for each in mistakes if each.kind == kind] for kind in ("wrong", "missed"))
    return [each for of_kind in kinds for each in nsmallest(MISTAKES_KEPT, of_kind, key=_hash)]


def step_of(confidence: float, steps: int) -> int:
    """Which of so many equal steps from 0 to 1 it is on. Rounding keeps 0.58 × 50 from being less than 29."""
    return min(int(round(confidence * steps, 6)), steps - 1)


def _hash(mistake: Mistake) -> int:
    return xxh3_64_intdigest(msgpack.encode(mistake))
