"""Dependency parsers behind one interface, with one label scheme. Each library is imported only when it is chosen."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from luchs_corpus.errors import SettingError, require_known
from luchs_corpus.parsing.parse import Parse

PARSERS = ("spacy", "stanza")
MODEL_VARIABLE = "LUCHS_PARSER_MODEL"
# A parser's time and memory grow faster than a sentence, and nobody writes one so long.
LONGEST_SENTENCE = 1000
"""In characters."""


class Pipeline(Protocol):
    """What each library's module offers, by this name."""

    def __init__(self, folder: Path | None, tags_only: bool) -> None:
        """Raises OSError or ValueError if there is no model."""

    def __call__(self, sentences: Sequence[str]) -> list[Parse]:
        """None is blank, and their only white space is single spaces between words."""

    @staticmethod
    def download() -> None: ...


class Parser:
    def __init__(self, name: str, folder: str | None, tags_only: bool) -> None:
        self.name, self._tags_only, self._lock = name, tags_only, threading.Lock()
        try:
            self._pipeline = _pipeline_of(name)(Path(folder) if folder else None, tags_only)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            problem = f"{MODEL_VARIABLE} is {folder}, which is no {name} model ({cause})." if folder else ""
            raise SettingError(
                f"{problem or f'The parser {name} has no English model.'} Get one with `luchs parser download {name}`, "
                f"or set {MODEL_VARIABLE} to the folder of one."
            ) from None

    def __reduce__(self) -> tuple[object, tuple[str, bool]]:
        return load_parser, (self.name, self._tags_only)

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """One for each sentence. That of a blank or an overlong one has no words."""
        tidy = [" ".join(sentence.split()) for sentence in sentences]
        with self._lock:
            parses = iter(self._pipeline([each for each in tidy if _is_parsable(each)]))
        return [
            _restored(next(parses), sentence) if _is_parsable(each) else Parse(sentence)
            for sentence, each in zip(sentences, tidy, strict=True)
        ]


def load_parser(name: str, tags_only: bool = False) -> Parser:
    """Once for each process. With `tags_only`, parses have no heads and no labels."""
    return _loaded(name, os.environ.get(MODEL_VARIABLE), tags_only)


def download_model(name: str) -> None:
    _pipeline_of(name).download()


_loaded = cache(Parser)


def _pipeline_of(name: str) -> type[Pipeline]:
    require_known("parser", [name], PARSERS, "Luchs")
    if not find_spec(name):
        from importlib.metadata import requires

        # The library is named, not the extra, since whoever installed a wheel has no checkout.
        wanted = next((each.partition(";")[0] for each in requires("luchs") or () if each.startswith(name)), name)
        raise SettingError(
            f"The parser {name} is not installed. Run `pip install '{wanted}'`, then `luchs parser download {name}`."
        )
    pipeline: type[Pipeline] = import_module(f"luchs_corpus.parsing.with_{name}").Pipeline
    return pipeline


def _is_parsable(sentence: str) -> bool:
    return 0 < len(sentence) <= LONGEST_SENTENCE


def _restored(parse: Parse, sentence: str) -> Parse:
    """With offsets into the sentence as it was given."""
    if not sentence.startswith(parse.text):
        tidy, given = ([at for at, each in enumerate(text) if not each.isspace()] for text in (parse.text, sentence))
        place = dict(zip(tidy, given, strict=True))
        parse.starts, parse.ends = [place[at] for at in parse.starts], [place[at - 1] + 1 for at in parse.ends]
    parse.text = sentence
    return parse
