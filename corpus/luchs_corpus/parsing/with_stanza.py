"""Stanza as a parser."""

from collections.abc import Sequence
from pathlib import Path

import stanza
import torch
from stanza.models.common.doc import Document
from stanza.resources.common import DEFAULT_MODEL_DIR

from luchs_corpus.errors import UnavailableError
from luchs_corpus.parsing.parse import Parse
from luchs_corpus.parsing.scheme import from_universal

LANGUAGE = "en"
# Stanza adds the expander of multi-word tokens by itself, if the model has one.
_TAGGING = "tokenize,pos"
_PARSING = f"{_TAGGING},lemma,depparse"


class Pipeline:
    def __init__(self, folder: Path | None, tags_only: bool) -> None:
        # Processes share out the cores. And once PyTorch has started threads, a forked child hangs waiting for them.
        torch.set_num_threads(1)
        self._tags_only = tags_only
        processors = _TAGGING if tags_only else _PARSING
        try:
            self._nlp = stanza.Pipeline(
                LANGUAGE,
                dir=str(folder or DEFAULT_MODEL_DIR),
                processors=processors,
                tokenize_no_ssplit=True,
                download_method=None,
                use_gpu=False,
                logging_level="ERROR",
            )
        except Exception as error:  # A damaged file may raise almost anything.
            raise ValueError(str(error).strip().partition("  ")[0] or type(error).__name__) from None
        if missing := [name for name in processors.split(",") if name not in self._nlp.processors]:
            raise ValueError(f"it has no {missing[0]}")

    def __call__(self, sentences: Sequence[str]) -> list[Parse]:
        return list(map(self._parse_of, self._nlp.bulk_process(list(sentences)))) if sentences else []

    @staticmethod
    def download() -> None:
        try:
            stanza.download(LANGUAGE, processors=_PARSING)
        except Exception as error:  # Each of its two HTTP clients has errors of its own.
            cause = str(error).partition("\n")[0][:300]
            raise UnavailableError(f"Stanza could not download ({cause}). Check the network, and try again.") from None

    def _parse_of(self, document: Document) -> Parse:
        words = list(document.iter_words())
        # Words that do not spell out their token have no offsets of their own, and share the token's.
        spans = [word.parent if word.start_char is None else word for word in words]
        starts, ends = [span.start_char for span in spans], [span.end_char for span in spans]
        parse = Parse(document.text, starts, ends, [word.xpos or "XX" for word in words])
        if self._tags_only:
            return parse
        parse.heads, parse.labels = [word.head - 1 for word in words], [word.deprel for word in words]
        return from_universal(parse)
