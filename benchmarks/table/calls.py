"""What Python and the baselines do with a case. Each imports its own libraries, so that its memory is its own."""

import json
import os
import pickle
import shutil
from collections import deque
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import luchs

drain = partial(deque, maxlen=0)
loaded = cache(lambda model: luchs.load(model))
opened = cache(lambda index: luchs.open_index(index))


class Case(NamedTuple):
    """What a row reads and writes."""

    input: Path | str
    cores: int
    index: Path | None = None
    model: Path | None = None
    plain_model: Path | None = None
    output: Path | None = None
    """A folder that is given here is copied, and the copy is changed."""

    @contextmanager
    def with_output(self):
        with TemporaryDirectory(dir=os.environ["LUCHS_HOME"]) as folder:
            output = Path(folder, "output")
            yield self._replace(output=shutil.copytree(self.output, output) if self.output else output)

    def lines(self):
        return self.input.read_text().splitlines()

    def queries(self):
        return map(json.loads, self.lines())


def read(case):
    drain(luchs.read(case.input, jobs=case.cores))


def harvest(case):
    from luchs_crawler.sources import read_lists

    drain(read_lists([case.input], luchs.Tally(), case.cores))


def crawl(case):
    luchs.crawl(case.input, index=case.output, delay=0)


def add_lists(case):
    luchs.open_index(case.output).add(case.input, jobs=case.cores)


def expand(case):
    drain(opened(case.index).expand(query["seeds"]) for query in case.queries())


def tiers(case):
    drain(opened(case.index).tiers(query["seeds"]) for query in case.queries())


def save_lexicon(case):
    luchs.open_lexicons(case.index).save("bench", case.lines())


def train(case):
    luchs.train(case.input, case.output, index=case.index, jobs=case.cores)


def classify(case):
    drain(loaded(case.model).classify(case.input, jobs=case.cores))


def extract(case):
    drain(loaded(case.model).extract(case.input, jobs=case.cores))


def evaluate(case):
    luchs.evaluate(case.input, loaded(case.model), jobs=case.cores)


def audit(case):
    drain(luchs.audit(case.input, loaded(case.model), jobs=case.cores))


def triples(case):
    drain(luchs.triples(case.input, lines=True, jobs=case.cores))


def mwparserfromhell(case):
    from benchmarks.dumps import parse_and_strip  # The tests have a `dumps` too.

    parse_and_strip(case.input)


def lxml(case):
    from harvesting import bare_lxml, pages_in

    drain(bare_lxml(pages_in(case.input)))


def spacy(case):
    from luchs_corpus.parsing.with_spacy import SENTENCES_AT_ONCE

    drain(_spacy_parser().pipe(case.lines(), batch_size=SENTENCES_AT_ONCE))


def plain_train(case):
    import plain_recipe

    case.output.mkdir()
    plain_recipe.train(luchs.read(case.input), opened(case.index), case.output)


def plain_extract(case):
    import plain_recipe

    with case.input.open() as lines, case.output.open("w") as facts:
        plain_recipe.extract(_plain_model(case.plain_model), lines, facts)


@cache
def _spacy_parser():
    import spacy

    from luchs_corpus.parsing.with_spacy import MODEL

    return spacy.load(MODEL, enable=["tok2vec", "tagger", "parser"])


@cache
def _plain_model(path):
    return pickle.loads(path.read_bytes())
