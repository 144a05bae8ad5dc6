"""How often a model's classifier is right on the classes that it knows, and abstains on the others.

python benchmarks/classifier.py MODEL INPUT
"""

import sys
from statistics import fmean

import luchs

if __name__ == "__main__":
    model = luchs.load(sys.argv[1])
    seen = {each.class_: bool(each.records_used) for each in model.classes()}
    records = [record for record in luchs.read(sys.argv[2]) if record.class_ and record.text]
    pairs = [(record.class_, guess.class_) for record, guess in zip(records, model.classify(records), strict=True)]
    for name, known in [("known classes", True), ("classes too small to learn", False), ("classes never seen", None)]:
        if group := [(truth, guess) for truth, guess in pairs if seen.get(truth) is known]:
            right, none = fmean(truth == guess for truth, guess in group), fmean(not guess for _, guess in group)
            print(f"{name:28} {len(group):6,} documents, right {right:.3f}, no class {none:.3f}")
