"""Lists in JSON Lines, tables, text files and dumps."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any

from msgspec import Struct

from luchs_corpus.errors import InputError
from luchs_corpus.files import File, Kind
from luchs_corpus.jsonl import as_text, as_texts, checked_blocks, line_decoder, numbered_lines
from luchs_corpus.parallel import parallel_map
from luchs_corpus.problems import Admission, Unusable
from luchs_corpus.records import PhraseList
from luchs_corpus.shards import ReadOptions, Shard
from luchs_corpus.tables.cells import values_in
from luchs_corpus.tables.headers import Header
from luchs_corpus.tables.rows import Row, all_tables
from luchs_corpus.tally import Tally

_LIST_ADVICE = 'A list looks like {"items": ["...", "..."], "url": ..., "heading": ...}, and needs its "items".'


class _WrittenList(Struct, gc=False):
    items: list[Any] | None = None
    url: str | None = None
    heading: Any = None
    text: Any = None


_decode_list = line_decoder(_WrittenList)


def file_lists(file: File, tally: Tally, jobs: int | None, alone: bool) -> Iterator[PhraseList]:
    """An empty text file is refused if it was given `alone`, and skipped if it is one of a folder's."""
    match file.kind:
        case Kind.JSONL:
            yield from _jsonl_lists(file, tally)
        case Kind.TABLE:
            for header, rows in all_tables(file):
                yield from _columns(file, header, rows, tally)
        case Kind.TEXT:
            yield from _paragraphs(file, tally, alone)
        case Kind.DUMP:
            yield from _dump_lists(file, tally, jobs)
        case Kind.UNKNOWN:
            tally.skip("a file of unknown kind", str(file))


def _jsonl_lists(file: File, tally: Tally) -> Iterator[PhraseList]:
    for first, block in checked_blocks(file, _parse_list, "list", _LIST_ADVICE):
        for number, line in numbered_lines(first, block):
            try:
                yield _parse_list(line)
            except Unusable as problem:
                tally.skip(problem.reason, file.at(number))


def _parse_list(line: bytes) -> PhraseList:
    written = _decode_list(line)
    if written.items is not None:
        return PhraseList(as_texts(written.items), written.url or "", as_text(written.heading))
    if written.text is not None:
        raise Unusable("a record, not a list", "records are for `luchs train`")
    raise Unusable("no items")


def _columns(file: File, header: Header, rows: Iterator[Row], tally: Tally) -> Iterator[PhraseList]:
    """Each named column's distinct values, under its name."""
    header.explain(file, tally)
    admission = Admission(str(file), "row", "Below the header, each row needs one cell for each column.")
    columns: list[dict[str, None]] = [{} for _ in header.names]
    for number, row in rows:
        admission.try_out(header.aligned, [(file.at(number), row)])
        try:
            for column, cell in zip(columns, header.aligned(row), strict=False):
                column[str(cell)] = None
        except Unusable as problem:
            tally.skip(problem.reason, file.at(number))
    if header.sheet is None:  # a sheet may hold just a remark
        admission.conclude()
    for name, column in zip(header.names, columns, strict=True):
        if name and (values := dict.fromkeys(chain.from_iterable(map(values_in, column)))):
            yield PhraseList(list(values), heading=name)


def _paragraphs(file: File, tally: Tally, alone: bool) -> Iterator[PhraseList]:
    """One phrase a line, with blank lines between lists."""
    empty = True
    for filled, phrases in groupby(map(str.strip, file.lines()), bool):
        if filled:
            empty = False
            yield PhraseList(list(phrases))
    if empty and alone:
        raise InputError(f"There is no list in {file}: it is empty. Write one phrase on each line.")
    if empty:
        tally.skip("an empty file", str(file))


def _dump_lists(file: File, tally: Tally, jobs: int | None) -> Iterator[PhraseList]:
    from luchs_corpus.wiki.dump import dump_shards

    options = ReadOptions(lists=True, attributes=False, sentences=1)  # as little as may be of the records
    for lists, shard_tally in parallel_map(_read_only_lists, dump_shards(file.path, options), jobs):
        tally.add(shard_tally)
        yield from lists


def _read_only_lists(shard: Shard) -> tuple[list[PhraseList], Tally]:
    batch = shard.read()
    batch.tally.notes.clear()  # they are about the articles' prose
    return batch.lists, batch.tally
