"""Blank a fifth of a table's attribute cells, train on it, fill it, and see what comes back.

python benchmarks/filling.py TABLE.csv
"""

import csv
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import luchs


def rows_of(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    whole, blanked, rng = rows_of(sys.argv[1]), rows_of(sys.argv[1]), random.Random(1)
    cells = [(row, name) for row in range(len(whole)) for name in whole[0] if name not in ("id", "text")]
    for row, name in rng.sample(cells, len(cells) // 5):
        blanked[row][name] = ""
    with TemporaryDirectory() as folder:
        with (table := Path(folder, "blanked.csv")).open("w", newline="") as file:
            csv.writer(file).writerows([whole[0], *(row.values() for row in blanked)])
        model = luchs.train(table, Path(folder, "model"))
        luchs.audit(table, model, fill=Path(folder, "filled.csv"))
        back = rows_of(Path(folder, "filled.csv"))
    filled = {(row, name) for row, name in cells if back[row][name] != blanked[row][name]}
    right = {(row, name) for row, name in filled if back[row][name] == whole[row][name]}
    lost = [(row, name) for row, name in cells if whole[row][name] != blanked[row][name]]
    stated = {(row, name) for row, name in lost if whole[row][name].lower() in whole[row]["text"].lower()}
    print(f"Of {len(filled):,} cells filled, {len(right) / len(filled):.1%} have their old value.")
    print(
        f"Of {len(stated):,} blanked cells that the text states, {len(stated & filled) / len(stated):.1%} are filled."
    )
