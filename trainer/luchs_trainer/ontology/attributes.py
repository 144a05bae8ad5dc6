"""What a model remembers of each attribute that it learnt."""

import re
from typing import NamedTuple

from luchs_corpus.phrases import phrase_key
from luchs_extractor.model import LoadedModel
from luchs_extractor.reports import ClassReport, MatchedSentence

_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|\d+")


class Attribute(NamedTuple):
    class_: str
    name: str
    matches: int
    sentences: list[MatchedSentence]
    values: list[str]
    gaussian: dict[str, float] | None

    @property
    def words(self) -> list[str]:
        """The same for `birthPlace`, `Birth place` and `birth_place2`."""
        return phrase_key(_BETWEEN_WORDS.sub(" ", self.name)).split() or [self.name]

    @property
    def letters(self) -> str:
        """The same for `birthplace` too."""
        return "".join(self.words)


def attributes_of(model: LoadedModel) -> list[Attribute]:
    """Those with the most matches first."""
    attributes = []
    for class_ in model.classes:
        report = model.read(f"report/{class_}", ClassReport)
        matches = {summary.attribute: summary.matches for summary in report.attributes}
        for name, details in report.details.items():
            # The other lexicons' seeds are parts of the first one's.
            seeds = details.lexicons[0].seeds if details.lexicons else []
            values = [each.text for each in details.sentences] + seeds
            attributes.append(Attribute(class_, name, matches[name], details.sentences, values, details.gaussian))
    return sorted(attributes, key=lambda each: (-each.matches, each.class_, each.name))
