"""What a trial keeps of its records. It adds up across batches, and does not grow with their number."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress

from msgspec import Struct, field

from luchs_extractor.facts import Fact
from luchs_trainer.evaluation.comparison import Comparison
from luchs_trainer.evaluation.counts import Counts
from luchs_trainer.evaluation.mistakes import Mistake, sample_of

CURVE_STEPS = 50
CALIBRATION_BINS = 10

Attribute = tuple[str, str]
"""With its class, which comes first."""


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

    def weigh(self, attribute: Attribute, comparison: Comparison, proposed: Sequence[Fact]) -> None:
        """`comparison` has the facts that reach the threshold, and `proposed` the weaker ones too."""
        self.values[attribute] += comparison.counts()
        self.verdicts.update((fact.confidence, comparison.agrees(form)) for form, fact in comparison.facts.items())
        steps = [step_of(fact.confidence, CURVE_STEPS) for fact in proposed]
        above = Counts()
        for least in sorted({CURVE_STEPS, *steps}, reverse=True):
            counts = Comparison(comparison.values, compress(proposed, (step >= least for step in steps))).counts()
            self.gains[least] += counts - above
            above = counts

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


def step_of(confidence: float, steps: int) -> int:
    """Which of so many equal steps from 0 to 1 it is on. Rounding keeps 0.58 × 50 from being less than 29."""
    return min(int(round(confidence * steps, 6)), steps - 1)
