"""The command that checks records against their text."""

from pathlib import Path
from typing import Annotated

import luchs
from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.terminal import reporting
from luchs.output import Output
from luchs_corpus.shards import ReadOptions

_BRIEF = ["id", "finding", "attribute", "recorded", "text", "confidence", "sentence"]


@options.reads
def audit(
    inputs: options.Inputs,
    model: options.ModelFolder,
    fill: Annotated[
        Path | None, option("--fill", "Write the table here, with its blanks filled.", metavar="FILE")
    ] = None,
    min_confidence: Annotated[float | None, option("--min-confidence", "By default 0.7.", metavar="P")] = None,
    reading: ReadOptions = options.READING,
    jobs: options.Jobs = None,
    format: options.OutputFormat = None,
    output: options.OutputFile = None,
) -> None:
    """Find the blanks that records' text can fill, and the values that it contradicts.

    Example: luchs audit examples/rivers.csv --model rivers --fill filled.csv
    """
    results = Output(luchs.Finding, format, output, _BRIEF)
    with reporting(bars=not results.on_terminal) as (tally, progress):
        findings = luchs.audit(
            inputs,
            model,
            fill=fill,
            min_confidence=min_confidence,
            reading=reading,
            jobs=jobs,
            tally=tally,
            progress=progress,
        )
        results.write(findings)
