"""Sentences that people have parsed, from a CoNLL-U file with Universal Dependencies and Penn tags."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from luchs_corpus.errors import InputError
from luchs_corpus.files import File, Kind
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_corpus.parsing.scheme import from_universal

_TEXT = "# text = "


def read_treebank(path: Path) -> Iterator[Parse]:
    """Leaves out a sentence whose words do not spell its text."""
    lines = (line.rstrip("\n") for line in File(path, path.name, Kind.TEXT).lines())
    for block in (list(run) for is_filled, run in groupby(lines, bool) if is_filled):
        try:
            text = next(line.removeprefix(_TEXT) for line in block if line.startswith(_TEXT))
            rows = [row for row in (line.split("\t") for line in block) if row[0].isdecimal()]
            parse = Parse(text, [], [], [row[4] for row in rows], [int(row[6]) - 1 for row in rows])
            parse.labels = [row[7] for row in rows]
            _require_tree(parse.heads)
        except (StopIteration, IndexError, ValueError):
            raise InputError(
                f"{path} is not CoNLL-U with a `{_TEXT}` line and a tree for each sentence: {block[0][:80]}"
            ) from None
        for row in rows:
            parse.starts.append(text.find(row[1], parse.ends[-1] if parse.ends else 0))
            parse.ends.append(parse.starts[-1] + len(row[1]))
        if min(parse.starts, default=-1) >= 0:
            yield from_universal(parse)


def _require_tree(heads: list[int]) -> None:
    if min(heads) < ROOT or len(Parse("", heads=heads).subtree(heads.index(ROOT))) < len(heads):
        raise ValueError
