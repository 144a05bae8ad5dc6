"""Records to train on, and a way to run the command line."""

import json
import random
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
LUCHS = [sys.executable, "-m", "luchs"]

TOWNS = "Ashford Brixham Corby Dover Ely Frome Goole Hythe Ilkley Jarrow Kendal Leek Malton Newark Oakham".split()  # noqa: SIM905


def made_up_records(class_="mill", count=30, seed=0):
    """Things that stand in a town, were built in a year and, if their number is even, have an unstated colour."""
    rng = random.Random(f"{class_}{seed}")
    records = []
    for number in range(count):
        town, other, year = *rng.sample(TOWNS, 2), rng.randrange(1700, 1900)
        text = (
            f"Number {number} is a {class_} in {town}. The {class_} was built in {year}. "
            f"The road from {other} has passed the {class_} since {rng.randrange(1900, 2000)}."
        )
        attributes = {"town": town, "built": year} | ({} if number % 2 else {"colour": "ochre"})
        records.append({"id": f"{class_}-{seed}-{number}", "class": class_, "text": text, "attributes": attributes})
    return records


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def run(*arguments, **options):
    return subprocess.run([*LUCHS, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def json_lines(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def refusal(*arguments, **options):
    """The one line that a command fails with."""
    done = run(*arguments, **options)
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr
