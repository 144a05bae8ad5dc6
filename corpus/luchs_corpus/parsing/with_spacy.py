"""spaCy as a parser."""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.attrs import DEP, HEAD, IDX, LENGTH, SENT_START, TAG
from spacy.tokens import Doc

from luchs_corpus.errors import UnavailableError
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_corpus.parsing.scheme import from_spacy

MODEL = "en_core_web_sm"
SENTENCES_AT_ONCE = 64
# A pipeline keeps every word that it has seen, so it is loaded afresh after so many.
MOST_STRINGS = 1_000_000
# The model misreads these if they are cut at the hyphen.
_PREFIXED = re.compile(r"(?i)(?:anti|co|de|ex|inter|mid|multi|non|post|pre|pro|re|semi|sub|un|vice)-[a-z]+")
_UNUSED = ["attribute_ruler", "lemmatizer", "ner", "senter"]


class Pipeline:
    def __init__(self, folder: Path | None, tags_only: bool) -> None:
        self._model, self._tags_only = folder or MODEL, tags_only
        self._load()

    def __call__(self, sentences: Sequence[str]) -> list[Parse]:
        if len(self._nlp.vocab.strings) > MOST_STRINGS:
            self._load()
        docs = self._nlp.pipe(map(self._as_one_sentence, sentences), batch_size=SENTENCES_AT_ONCE)
        return [self._parse_of(doc, sentence) for doc, sentence in zip(docs, sentences, strict=True)]

    @staticmethod
    def download() -> None:
        done = subprocess.run([sys.executable, "-m", "spacy", "download", MODEL], stderr=subprocess.PIPE, text=True)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2][:300] or "see above"
            raise UnavailableError(f"spaCy could not download {MODEL} ({cause}). Check the network, and try again.")

    def _load(self) -> None:
        self._nlp = spacy.load(self._model, exclude=_UNUSED + ["parser"] * self._tags_only)
        self._nlp.tokenizer.token_match = _PREFIXED.fullmatch
        self._names: dict[int, str] = {}
        for part in ["tagger"] if self._tags_only else ["tagger", "parser"]:
            if not self._nlp.has_pipe(part):
                raise ValueError(f"it has no {part}")
            self._names |= {self._nlp.vocab.strings[label]: label for label in self._nlp.pipe_labels[part]}

    def _as_one_sentence(self, sentence: str) -> Doc:
        doc = self._nlp.make_doc(sentence)
        if self._tags_only:
            return doc
        starts = np.full(len(doc), -1)
        starts[0] = 1
        return doc.from_array([SENT_START], starts.astype(np.uint64))

    def _parse_of(self, doc: Doc, sentence: str) -> Parse:
        starts, lengths, tags, labels, steps = doc.to_array([IDX, LENGTH, TAG, DEP, HEAD]).T
        name = self._names.get
        parse = Parse(
            sentence, starts.tolist(), (starts + lengths).tolist(), [name(tag, "XX") for tag in tags.tolist()]
        )
        if self._tags_only:
            return parse
        parse.heads = [word + step if step else ROOT for word, step in enumerate(steps.astype(np.int64).tolist())]
        parse.labels = [name(label, "dep") for label in labels.tolist()]
        return from_spacy(parse)
