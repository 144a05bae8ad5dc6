"""Time each engine against spaCy's parser or tagger alone, on one core, and then the command on one and on all cores.

python benchmarks/triples.py SENTENCES.txt [COPIES_FOR_THE_COMMAND]
"""

import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import spacy

import luchs
from luchs_corpus.parsing.with_spacy import MODEL, SENTENCES_AT_ONCE

ROUNDS = 15


def seconds(work, clock=time.process_time):
    started = clock()
    work()
    return clock() - started


def compare(engine, parts, text):
    nlp, lines = spacy.load(MODEL, enable=parts), text.splitlines()
    works = [
        lambda: list(nlp.pipe(lines, batch_size=SENTENCES_AT_ONCE)),
        lambda: list(luchs.triples(text=text, lines=True, engine=engine)),
    ]
    # Each round's two times are close together, so their ratio suffers less from a busy machine than either does.
    alone, whole = np.array([[seconds(work) for work in works] for _ in range(ROUNDS)]).T
    low, middle, high = np.percentile(whole / alone - 1, [25, 50, 75])
    print(
        f"{engine}: {len(lines) / np.median(whole):.0f} sentences/s; "
        f"{middle:+.0%} on the {parts[-1]} alone (quartiles {low:+.0%} and {high:+.0%})"
    )


def command(path, jobs):
    arguments = [sys.executable, "-m", "luchs", "triples", path, "--lines", "--jobs", str(jobs)]
    return seconds(lambda: subprocess.run(arguments, capture_output=True, check=True), time.perf_counter)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # as the command does; here for both sides
    text = Path(sys.argv[1]).read_text()
    compare("parse", ["tok2vec", "tagger", "parser"], text)
    compare("pos", ["tok2vec", "tagger"], text)
    if sys.argv[2:]:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "sentences.txt")).write_text(text * int(sys.argv[2]))
            one, all_ = command(path, 1), command(path, os.cpu_count())
        print(f"The command: {one:.1f} s on one core, and {one / all_:.2f} times as fast on {os.cpu_count()}")
