"""Records as JSON: the lines of a file, or the dicts that a program hands over."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct, field

from luchs_corpus.files import File
from luchs_corpus.jsonl import as_text, as_texts, checked_blocks, line_decoder, numbered_lines
from luchs_corpus.pieces import ReadyShard, batch_of, shard_sized
from luchs_corpus.problems import Admission, Unusable
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, ReadOptions, Shard
from luchs_corpus.tables.cells import cell_text
from luchs_corpus.tables.flat_records import SOURCE, FlatRecords
from luchs_corpus.tally import Tally

Document = Mapping[str, Any] | Record

_ADVICE = 'A record looks like {"id": ..., "class": ..., "text": "...", "attributes": {...}}, and needs its "text".'


class _Written(Struct, gc=False):
    """A record as people write it: numbers for text, one value for a list, null for nothing."""

    id: Any = None
    title: Any = None
    class_: Any = field(name="class", default=None)
    text: str | None = None
    attributes: dict[str, Any] | None = None
    synonyms: dict[str, list[str]] | None = None
    headings: list[str] | None = None
    categories: list[str] | None = None
    ancestors: list[str] | None = None
    links: dict[str, str] | None = None
    items: Any = None


_decode = line_decoder(_Written)


def parse_record(line: bytes, default_id: str = "", with_attributes: bool = True) -> Record:
    written = _decode(line)
    if written.text is None and written.items is not None:
        raise Unusable("a list, not a record", "lists are for `luchs lists add`")
    if not written.text or written.text.isspace():
        raise Unusable("no text")
    attributes = written.attributes if written.attributes and with_attributes else {}
    return Record(
        id=as_text(written.id) or default_id,
        title=as_text(written.title),
        class_=as_text(written.class_) or None,
        text=written.text,
        attributes={name: values for name, value in attributes.items() if (values := as_texts(value))},
        synonyms=written.synonyms or {},
        headings=written.headings or [],
        categories=written.categories or [],
        ancestors=written.ancestors or [],
        links=written.links or {},
    )


class _LinesShard(Struct, frozen=True):
    file: File
    first_line: int
    block: bytes
    with_attributes: bool

    def __str__(self) -> str:
        return f"from {self.file.at(self.first_line)}"

    def read(self) -> Batch:
        return batch_of(
            numbered_lines(self.first_line, self.block),
            lambda number, line: parse_record(line, f"{self.file.name}:{number}", self.with_attributes),
            self.file.at,
        )


def jsonl_shards(file: File, options: ReadOptions) -> Iterator[Shard]:
    parse = partial(parse_record, with_attributes=options.attributes)
    for first_line, block in checked_blocks(file, parse, "record", _ADVICE):
        yield _LinesShard(file, first_line, block, options.attributes)
    if options.columns(()).names() or options.ignore_columns:
        yield ReadyShard(
            Batch(tally=Tally(notes=["JSON Lines have no columns, so the options for those did not apply."]))
        )


def document_shards(
    documents: Iterable[tuple[int, Document]], options: ReadOptions, flat: FlatRecords
) -> Iterator[Shard]:
    """Shards of dicts and Records, each given with its position. Unless flat, they obey the rules of lines of JSON."""
    admission = Admission(SOURCE, "record", _ADVICE)

    def parse(position: int, document: Document) -> Record:
        return flat.record(position, document) or _parse_document(document, str(position), options.attributes)

    for run in shard_sized(documents, lambda entry: _text_length(entry[1])):
        flat.prepare(run, notes := Tally())
        admission.try_out(lambda entry: parse(*entry), ((_place(entry[0]), entry) for entry in run))
        # Parsed here, since what a program hands over need not be picklable.
        batch = batch_of(run, parse, _place)
        batch.tally.add(notes)
        yield ReadyShard(batch)
    admission.conclude()


def _parse_document(document: Document, default_id: str, with_attributes: bool) -> Record:
    try:
        line = msgspec.json.encode(document, enc_hook=_as_builtin)
    except (TypeError, ValueError, RecursionError) as error:
        raise Unusable("not expressible as JSON", str(error)) from None
    return parse_record(line, default_id, with_attributes)


def _as_builtin(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if getattr(value, "shape", ()) else str(cell_text(value))  # NumPy's and pandas' types


def _text_length(document: Document) -> int:
    texts = document.values() if isinstance(document, Mapping) else [getattr(document, "text", None)]
    return sum(len(text) for text in texts if isinstance(text, str))


def _place(position: int) -> str:
    return f"document {position}"
