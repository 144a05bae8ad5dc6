"""The counts behind precision and recall."""

from msgspec import Struct


class Counts(Struct, frozen=True, gc=False):
    """Of values or of tokens. Two facts can be right about one value, so `right` and `found` may differ."""

    extracted: int = 0
    right: int = 0
    stated: int = 0
    found: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.extracted + other.extracted,
            self.right + other.right,
            self.stated + other.stated,
            self.found + other.found,
        )

    def __sub__(self, other: "Counts") -> "Counts":
        return self + Counts(-other.extracted, -other.right, -other.stated, -other.found)

    @property
    def precision(self) -> float:
        return self.right / (self.extracted or 1)

    @property
    def recall(self) -> float:
        return self.found / (self.stated or 1)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)
