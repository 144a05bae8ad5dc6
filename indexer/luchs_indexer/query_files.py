"""A query a line: as JSON in the shape that the HTTP API takes, or as seeds that someone typed."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from luchs_corpus.errors import InputError
from luchs_corpus.files import File, Kind, one_file
from luchs_corpus.jsonl import as_texts, checked_blocks, line_decoder, numbered_lines
from luchs_corpus.problems import Unusable
from luchs_corpus.tables.headers import folded
from luchs_corpus.tables.rows import open_table
from luchs_corpus.tally import Tally
from luchs_indexer.phrase_files import HEADERS, split_line, typed_lines
from luchs_indexer.queries import Query, TierQuery

Asked = TypeVar("Asked", Query, TierQuery)

_ADVICE = 'A query looks like {"seeds": ["...", "..."], "top": 50, "not": ["..."]}, and needs its "seeds".'
_decode = line_decoder(dict[str, Any])


def read_queries(source: str | Path, defaults: Asked, tally: Tally) -> Iterator[Asked]:
    file = one_file(source)
    # A pipe can be read only once, so its first line cannot decide.
    if file.kind is Kind.JSONL or file.path.is_fifo() or _begins_like_json(file):
        return _json_queries(file, defaults)
    return (msgspec.structs.replace(defaults, seeds=seeds) for seeds in _typed_seeds(file, tally))


def _begins_like_json(file: File) -> bool:
    return not file.is_workbook and next(filter(None, map(str.strip, file.lines())), "").startswith(("{", "["))


def _rows(file: File, tally: Tally) -> list[list[str]]:
    if not file.is_workbook:
        return list(map(split_line, typed_lines(file, tally).values()))
    header, below = open_table(file)
    header.explain(file, tally)
    return [list(filter(None, row)) for row in [header.names, *(row for _, row in below)] if row and any(row)]


def _typed_seeds(file: File, tally: Tally) -> list[list[str]]:
    rows = _rows(file, tally)
    if rows and all(folded(cell).rstrip("0123456789 _") in HEADERS for cell in rows[0]):
        del rows[0]
    if not rows:
        raise InputError(f"There is no query in {file}. Write each query's seeds on a line, with commas between them.")
    if len(rows) > 1 and all(len(row) == 1 for row in rows):
        tally.note(f"{file}: each line was a query of one seed. To expand them together, give the file to --seeds.")
    return rows


def _json_queries(file: File, defaults: Asked) -> Iterator[Asked]:
    """Answers go by position, so a bad line is refused, not skipped."""
    parse = partial(_parse, defaults)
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
