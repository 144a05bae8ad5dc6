"""Documents a second, from a JSON Lines file to a JSON Lines file on one core: Luchs beside the plain recipe.

    python benchmarks/extraction.py TRAIN DOCUMENTS INDEX MODEL... [--facts FILE]

The models must have been trained on TRAIN and INDEX, as the plain recipe is here. DOCUMENTS must have classes.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

import luchs
import plain_recipe
from luchs_extractor.values import typed_value

COPIES = 20


def best_time(work, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def write_documents(path, records, *fields):
    lines = [{"id": each.id, "title": each.title, "class": each.class_, "text": each.text} for each in records]
    path.write_text("".join(json.dumps({name: line[name] for name in fields}) + "\n" for line in lines))
    return path


def in_python(model, documents, output):
    typed_value.cache_clear()
    output.write_bytes(msgspec.json.Encoder().encode_lines(luchs.load(model).extract(documents)))


def on_command_line(model, documents, output):
    command = [sys.executable, "-m", "luchs", "extract", documents, "--model", model, "--jobs", "1", "--output", output]
    subprocess.run(command, check=True, capture_output=True)


def main(arguments, folder):
    records, output = list(luchs.read(arguments.documents)), folder / "facts.jsonl"
    classed = write_documents(folder / "classed.jsonl", records, "id", "title", "class", "text")
    unclassed = write_documents(folder / "unclassed.jsonl", records, "id", "title", "text")
    many = write_documents(folder / "many.jsonl", records * COPIES, "id", "title", "class", "text")

    started = time.perf_counter()
    plain = plain_recipe.train(luchs.read(arguments.train), luchs.open_index(arguments.index), folder)
    print(
        f"The plain recipe trained {sum(map(len, plain.values()))} extractors in {time.perf_counter() - started:.0f} s"
    )

    def run_plain():
        with classed.open() as lines, (arguments.facts or output).open("w") as facts:
            plain_recipe.extract(plain, lines, facts)

    baseline = len(records) / best_time(run_plain, 2)
    print(f"{'plain recipe':60} {baseline:8,.0f} documents/s")
    for model in arguments.models:
        for name, run, documents, count in [
            ("Python", in_python, classed, len(records)),
            ("Python, class predicted", in_python, unclassed, len(records)),
            ("command, start-up included", on_command_line, classed, len(records)),
            (f"command, {COPIES} times the documents", on_command_line, many, len(records) * COPIES),
        ]:
            rate = count / best_time(lambda: run(model, documents, output))  # noqa: B023
            print(f"{f'{model.name}: {name}':60} {rate:8,.0f} documents/s {rate / baseline:6.1f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("train", "documents", "index"):
        parser.add_argument(name, type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--facts", type=Path, help="keep the plain recipe's facts, to score them")
    with TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
