"""One record's values for one attribute, against the facts extracted for it."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from luchs_extractor.facts import Fact
from luchs_trainer.agreement import form_of
from luchs_trainer.evaluation.counts import Counts
from luchs_trainer.matching import Span


class Value(Struct):
    forms: set[str]
    mentions: list[Span]
    """Empty if the text does not state the value, which then cannot be missed."""


class Comparison:
    def __init__(self, values: Sequence[Value], facts: Iterable[Fact]) -> None:
        self.values = values
        self.facts = {form_of(fact.text): fact for fact in sorted(facts, key=lambda fact: fact.confidence)}
        """The most confident of each form."""

    def agrees(self, form: str) -> bool:
        return any(form in value.forms for value in self.values)

    def missed(self) -> list[Value]:
        return [value for value in self.values if value.mentions and value.forms.isdisjoint(self.facts)]

    def counts(self) -> Counts:
        distinct = self.facts.keys() - set(self._echoes())
        stated = sum(bool(value.mentions) for value in self.values)
        return Counts(len(distinct), sum(map(self.agrees, distinct)), stated, stated - len(self.missed()))

    def _echoes(self) -> Iterator[str]:
        """Forms that add nothing, as "Brooklyn" beside "Brooklyn, New York" when both agree with one value."""
        for value in self.values:
            forms = value.forms & self.facts.keys()
            yield from (part for part in forms if any(f" {part} " in f" {whole} " for whole in forms - {part}))


def token_counts(labelled: Iterable[Span], extracted: Iterable[Span]) -> Counts:
    gold, marked = ({token for span in spans for token in range(*span)} for spans in (labelled, extracted))
    return Counts(len(marked), len(gold & marked), len(gold), len(gold & marked))
