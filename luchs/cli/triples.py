"""The commands for open triples and for parsers."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import luchs
from luchs.cli import options
from luchs.cli.options import option, typer_app
from luchs.cli.terminal import reporting
from luchs.output import Format, Output, separated
from luchs_corpus.shards import ReadOptions

parser = typer_app("Get a dependency parser's model.")

ParserName = Annotated[str, option("--parser", "The dependency parser.", metavar="spacy|stanza")]


def _model_option(help: str) -> Any:
    # LUCHS_MODEL names a model of extractors.
    return typer.Option("--model", help=help, envvar="LUCHS_TRIPLES_MODEL", metavar="DIR")


class _TripleOutput(Output):
    """TSV has the layout that open extractors share: no header, and as many columns as a triple has arguments."""

    @property
    def has_header(self) -> bool:
        return self.format == Format.csv

    def encode(self, rows: Sequence[Any]) -> bytes:
        if self.format != Format.tsv:
            return super().encode(rows)
        return separated(map(_cells, rows), self.format)


def _cells(triple: "luchs.Triple") -> list[Any]:
    texts = triple.sentence, triple.relation, triple.subject, triple.object, *triple.arguments, triple.context
    sentence, *parts = (" ".join(text.split()) for text in texts if text)
    return [sentence, triple.confidence, *parts]


@options.reads
def triples(
    inputs: options.OptionalInputs = None,
    text: options.Text = None,
    engine: Annotated[str, option("--engine", "By parses, or by tags alone.", metavar="parse|pos")] = "parse",
    recipe: options.Recipe = "default",
    parser: ParserName = "spacy",
    model: Annotated[Path | None, _model_option("What `train-triples` learnt, in place of the shipped model.")] = None,
    lines: Annotated[bool, option("--lines", "Take each line for one sentence.")] = False,
    min_confidence: Annotated[float | None, option("--min-confidence", "The least to keep.", metavar="P")] = None,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
    format: options.OutputFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Find (subject, relation, object) triples in any English text.

    Example: luchs triples --text "Marie Curie was born in Warsaw in 1867."
    """
    given = dict(locals())
    brief = ["subject", "relation", "object", "arguments", "context", "confidence"]
    results = _TripleOutput(luchs.Triple, format, output, brief)
    chosen = {name: given[name] for name in ("text", "engine", "recipe", "parser", "model", "lines", "min_confidence")}
    with reporting(bars=not results.on_terminal) as (tally, progress):
        results.write(
            luchs.triples(inputs or None, reading=reading, jobs=jobs, tally=tally, progress=progress, **chosen)
        )


@options.reads
def train_triples(
    inputs: options.Inputs,
    model: Annotated[Path, _model_option("Where to put what is learnt.")],
    parser: ParserName = "spacy",
    treebank: Annotated[Path | None, option("--treebank", "CoNLL-U, to calibrate on.", metavar="FILE")] = None,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
) -> None:
    """Learn to find triples, from the sentences that relate a record's title to its values.

    Example: luchs train-triples examples/records.jsonl --model my-triples
    """
    with reporting() as (tally, progress):
        luchs.train_triples(
            inputs, model, parser=parser, treebank=treebank, reading=reading, jobs=jobs, tally=tally, progress=progress
        )
        tally.note(f"The model is in {model}; give it to `luchs triples` as --model.")


@parser.command()
def download(name: Annotated[str, typer.Argument(metavar="[spacy|stanza]")] = "spacy") -> None:
    """Download a parser's English model, with the library's own downloader.

    Example: luchs parser download spacy
    """
    from luchs_corpus.parsing import download_model

    download_model(name)
    print(f"The parser {name} is ready.", file=sys.stderr)
