"""Queries in a file of JSON Lines, in the shape that the HTTP API takes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from luchs_corpus.errors import InputError
from luchs_corpus.files import one_file
from luchs_corpus.jsonl import as_texts, checked_blocks, line_decoder, numbered_lines
from luchs_corpus.problems import Unusable
from luchs_indexer.queries import Query, TierQuery

Asked = TypeVar("Asked", Query, TierQuery)

_ADVICE = 'A query looks like {"seeds": ["...", "..."], "top": 50, "not": ["..."]}, and needs its "seeds".'
_decode = line_decoder(dict[str, Any])


def read_queries(source: str | Path, defaults: Asked) -> Iterator[Asked]:
    """Answers go by position, so a bad line is refused, not skipped."""
    file, parse = one_file(source), partial(_parse, defaults)
    for first, block in checked_blocks(file, parse, "query", _ADVICE):
        for number, line in numbered_lines(first, block):
            try:
                yield parse(line)
            except Unusable as problem:
                raise InputError(f"{file.at(number)}: {problem}. {_ADVICE}") from None


def _parse(defaults: Asked, line: bytes) -> Asked:
    written = {key: value for key, value in _decode(line).items() if key != "id" and value is not None}
    if not (isinstance(written.get("seeds"), list) and as_texts(written["seeds"])):
        raise Unusable("no list of seeds")
    written |= {key: as_texts(written[key]) for key in ("seeds", "not") if key in written}
    try:
        # Not strict, since the decoder keeps fractions as the text that they were written in.
        return msgspec.convert(msgspec.to_builtins(defaults) | written, type(defaults), strict=False)
    except msgspec.ValidationError as error:
        raise Unusable("not a query of this kind", str(error)) from None
