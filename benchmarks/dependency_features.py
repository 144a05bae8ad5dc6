"""What `train --parser` gains and costs, on every seventh class by size, in one process. Times are the processor's.

python benchmarks/dependency_features.py TRAIN HELD_OUT INDEX [spacy|stanza]
"""

import sys
from collections import Counter
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

import luchs
from luchs_corpus.parsing import load_parser


def main(train: str, held_out: str, index: str, parser: str = "spacy") -> None:
    records, unseen = list(luchs.read(train)), list(luchs.read(held_out))
    classes = {class_ for class_, _ in Counter(each.class_ for each in records).most_common()[::7]}
    records, unseen = ([each for each in part if each.class_ in classes] for part in (records, unseen))
    print(f"{len(classes)} classes, {len(records):,} records to train on, {len(unseen):,} held out")
    load_parser(parser)
    for recipe, chosen in [("default", None), ("default", parser), ("paper", None), ("paper", parser)]:
        with TemporaryDirectory() as folder:
            start = process_time()
            model = luchs.train(records, f"{folder}/model", index=index, recipe=recipe, parser=chosen, jobs=1)
            seconds = process_time() - start
            evaluation = luchs.evaluate(unseen, model, jobs=1)
            right = fmean(
                guess.class_ == each.class_ for guess, each in zip(model.classify(unseen), unseen, strict=True)
            )
            start = process_time()
            list(model.extract(unseen))
            speed, scores = len(unseen) / (process_time() - start), evaluation.values
        print(
            f"{recipe}, parser {chosen}: macro F1 {scores.macro_f1:.3f} over {evaluation.attributes_averaged} "
            f"(text {scores.text_f1:.3f}, numeric {scores.numeric_f1:.3f}), micro F1 {scores.micro_f1:.3f}, "
            f"class right {right:.3f}, training {seconds:.0f} s, {speed:,.0f} documents/s",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
