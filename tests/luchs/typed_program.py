"""A user's program, which test_install.py type-checks against the installed package."""

from collections.abc import Iterator
from pathlib import Path
from typing import assert_type

import luchs


def main(examples: Path) -> None:
    index = luchs.open_index("index")
    index.add(examples / "lists.jsonl")
    expansion = assert_type(index.expand(["France", "Italy"], top=5), luchs.Expansion)
    assert_type([(each.phrase, each.score) for each in expansion.phrases], list[tuple[str, float]])

    model = assert_type(luchs.train(examples / "records.jsonl", "model", index=index, tally=luchs.Tally()), luchs.Model)
    documents = [{"id": "makalu", "text": "Makalu is a mountain in Nepal, 8,485 m high."}]
    for fact in assert_type(model.extract(documents), Iterator[luchs.Fact]):
        assert_type((fact.attribute, fact.start, fact.confidence), tuple[str, int, float])
        assert_type(fact.value, str | int | float)
    assert_type(next(luchs.load("model").classify(text="Makalu is a mountain.")).class_, str | None)
    assert_type(next(luchs.read(examples / "rivers.csv", reading=luchs.ReadOptions(sentences=None))).text, str)
    assert_type(luchs.evaluate(examples / "records.jsonl", model), luchs.Evaluation)
    assert_type(next(luchs.triples(text="Makalu is in Nepal.")).relation, str)
    assert_type(luchs.open_queue().job("3f2a9c41d07e"), luchs.Job)

    # Strict checking reports an `ignore` that is not needed, so these mistakes must be seen.
    model.extract(text="Makalu", min_confidence="high")  # type: ignore[arg-type]
    print(luchs.trian)  # type: ignore[attr-defined, misc]
