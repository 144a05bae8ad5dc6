"""From sentences to their triples."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from luchs_corpus import grammar
from luchs_corpus.errors import require_known
from luchs_corpus.parsing import LONGEST_SENTENCE, load_parser
from luchs_corpus.parsing.parse import Parse
from luchs_corpus.records import Record
from luchs_corpus.sentences import sentence_spans
from luchs_corpus.tally import Tally
from luchs_extractor.triples.model import ENGINES, RECIPES, SHIPPED, load_triple_model
from luchs_extractor.triples.triple import Triple, mark_quotation, spell

_ENDING = re.compile(r"[.!?\"”]|.\s*?\n")
WORDS_PER_FUNCTION_WORD = 25
"""Prose has one in five."""
USUAL_CONFIDENCE = {"default": 0.25, "paper": 0.5}


class Sentence(NamedTuple):
    id: str
    start: int
    text: str


def sentences_of(records: Iterable[Record], lines: bool, tally: Tally) -> Iterator[Sentence]:
    for record in records:
        goes_on = False
        for start, end in sentence_spans(record.text, lines):
            if goes_on or end - start > LONGEST_SENTENCE:
                if not goes_on:
                    tally.skip(f"a sentence of over {LONGEST_SENTENCE:,} characters", f"{record.id} at offset {start}")
                goes_on = not lines and not _ENDING.match(record.text, end - 1)  # The longest come in pieces.
            else:
                tally.count("sentences")
                yield Sentence(record.id, start, record.text[start:end])


def _may_state(sentence: str) -> bool:
    """Not so a question, nor a table that has been flattened into text."""
    words = sentence.lower().split()
    is_prose = sum(map(grammar.FUNCTION_WORDS.__contains__, words)) >= len(words) // WORDS_PER_FUNCTION_WORD
    return is_prose and not sentence.rstrip("\"'”’) ").endswith("?")


class TripleFinder:
    def __init__(self, model: Path | None, engine: str, recipe: str, parser: str) -> None:
        require_known("engine", [engine], ENGINES, "Luchs")
        require_known("recipe", [recipe], RECIPES, "Luchs")
        self._model, self._engine, self._recipe = load_triple_model(model or SHIPPED), engine, recipe
        self._parser = load_parser(parser, tags_only=engine == "pos")

    def find(self, sentences: Sequence[Sentence], min_confidence: float | None) -> list[Triple]:
        statements = [each for each in sentences if _may_state(each.text)]
        return self.in_parses(statements, self._parser.parse([each.text for each in statements]), min_confidence)

    def in_parses(self, sentences: list[Sentence], parses: list[Parse], min_confidence: float | None) -> list[Triple]:
        least = USUAL_CONFIDENCE[self._recipe] if min_confidence is None else min_confidence
        triples = []
        for number, draft in self._model.drafts(parses, self._engine, self._recipe):
            parse, (id, start, _) = parses[number], sentences[number]
            confidence = round(self._model.confidence(draft, parse, self._engine, self._recipe), 4)
            if confidence >= least and (triple := spell(draft, parse, id, start, confidence)):
                if self._recipe != "paper":
                    mark_quotation(triple)
                triples.append(triple)
        return triples
