"""From whatever was given as input to shards of records."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from msgspec import structs

from luchs_corpus.errors import SettingError
from luchs_corpus.files import WEB_KINDS, File, Kind, find_files
from luchs_corpus.json_records import Document, document_shards, jsonl_shards
from luchs_corpus.pieces import ReadyShard
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, ReadOptions, Shard
from luchs_corpus.tables.flat_records import DataFrame, FlatRecords, frame_rows, is_frame
from luchs_corpus.tables.joining import Folder
from luchs_corpus.tables.layouts import Spellings
from luchs_corpus.tables.records import table_shards
from luchs_corpus.texts import require_a_document, text_shards

Input = str | Path | Mapping[str, Any] | Record | DataFrame
"""A file, a folder, "-" for JSON Lines on stdin, a DataFrame, or one document."""

_Source = File | tuple[int, Document]


class Sources:
    """Inputs with their paths checked and their folders opened. A stream that begins with a document stays lazy."""

    def __init__(self, inputs: Iterable[Input]) -> None:
        sources = _sources(inputs)
        self._known = list(islice(sources, 1))
        if isinstance(inputs, Collection) or any(isinstance(source, File) for source in self._known):
            self._known += sources
        self._rest = sources
        files = [source for source in self._known if isinstance(source, File)]
        self.has_dump = any(file.kind is Kind.DUMP for file in files)
        self.has_web_pages = any(file.kind in WEB_KINDS for file in files)

    def fingerprint(self, options: ReadOptions) -> list[tuple[str, str, int, int]] | None:
        """What changes when the inputs do; None unless they are all files that can be read again."""
        files = [source for source in self._known if isinstance(source, File) and source.path.is_file()]
        if len(files) < len(self._known):
            return None
        files += Folder(options).files if options.documents else ()
        return [(str(file), file.name, file.path.stat().st_size, file.path.stat().st_mtime_ns) for file in files]

    def shards(self, options: ReadOptions) -> Iterator[Shard]:
        """The inputs in order, cut the same way every time."""
        known = [_in_encoding(source, options) for source in self._known]
        # An empty text file is one bad document among good ones, unless there are no good ones.
        if set(map(_kind, known)) - {Kind.UNKNOWN} == {Kind.TEXT}:
            require_a_document([file for file in known if isinstance(file, File) and file.kind is Kind.TEXT])
        return self._shards(options, Folder(options) if options.documents else None)

    def _shards(self, options: ReadOptions, folder: Folder | None) -> Iterator[Shard]:
        strangers, spellings = Batch(), Spellings(options)

        def readable(source: _Source) -> bool:
            if _kind(source) is Kind.UNKNOWN:
                strangers.tally.skip("a file of unknown kind", str(source))
            return _kind(source) is not Kind.UNKNOWN

        sources = (_in_encoding(source, options) for source in chain(self._known, self._rest))
        for kind, run in groupby(filter(readable, sources), _kind):
            yield from _shards_of(kind, run, options, spellings, folder)
        if folder:
            folder.count_unused(strangers.tally)
        if strangers.tally.skipped:
            yield ReadyShard(strangers)


def _sources(inputs: Iterable[Any]) -> Iterator[_Source]:
    rows = chain.from_iterable(frame_rows(given) if is_frame(given) else [given] for given in inputs)
    for position, given in enumerate(rows):
        if isinstance(given, str | os.PathLike):
            yield from find_files(os.fspath(given))
        else:
            yield position, given


def _kind(source: _Source) -> Kind | None:
    return source.kind if isinstance(source, File) else None


def _in_encoding(source: _Source, options: ReadOptions) -> _Source:
    if isinstance(source, File) and source.kind in (Kind.TABLE, Kind.TEXT):
        return structs.replace(source, encoding=options.encoding)
    return source


def _shards_of(
    kind: Kind | None, run: Iterator[Any], options: ReadOptions, spellings: Spellings, folder: Folder | None
) -> Iterator[Shard]:
    if folder and kind not in (None, Kind.TABLE):
        raise SettingError(f"--documents gives text to a table's rows, and {next(run)} is no table. Leave one out.")
    match kind:
        case None:
            return document_shards(run, options, FlatRecords(options, spellings, folder))
        case Kind.TEXT:
            return text_shards(run)
        case Kind.TABLE:
            return chain.from_iterable(table_shards(file, options, spellings, folder) for file in run)
        case Kind.DUMP:
            from luchs_corpus.wiki.dump import dump_shards

            return chain.from_iterable(dump_shards(file.path, options) for file in run)
        case Kind.HTML | Kind.WARC:
            from luchs_corpus.web.prose import page_shards

            return page_shards(run)
        case _:
            return chain.from_iterable(jsonl_shards(file, options) for file in run)
