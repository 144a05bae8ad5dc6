"""A table's rows as records."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from luchs_corpus.errors import InputError
from luchs_corpus.files import File
from luchs_corpus.pieces import batch_of, shard_sized
from luchs_corpus.problems import Admission, Unusable
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, ReadOptions, Shard
from luchs_corpus.tables import Header, Row, folded, open_table

_ADVICE = "Below the header, each row needs some text and one cell for each column; quote cells that hold a delimiter."


class _Layout(Struct, frozen=True):
    """Which column holds what."""

    header: Header
    roles: dict[str, int]
    attributes: dict[str, int]

    def record(self, row: list[str] | None, default_id: str = "") -> Record:
        cells = self.header.aligned(row)
        given = {role: cells[index] for role, index in self.roles.items()}
        if not given["text"]:
            raise Unusable("no text")
        return Record(
            id=given.get("id") or default_id,
            title=given.get("title", ""),
            class_=given.get("class") or None,
            text=given["text"],
            attributes={name: [cells[index]] for name, index in self.attributes.items() if cells[index]},
        )


class _RowsShard(Struct, frozen=True):
    file: File
    layout: _Layout
    rows: list[Row]
    not_found: list[str]

    def __str__(self) -> str:
        return f"from {self.file.at(self.rows[0][0])}"

    def read(self) -> Batch:
        batch = batch_of(
            self.rows, lambda number, row: self.layout.record(row, f"{self.file.name}:{number}"), self.file.at
        )
        self.layout.header.explain(self.file, batch.tally)
        for name in self.not_found:
            batch.tally.note(f'{self.file} has no column "{name}" to ignore.')
        return batch


def table_shards(file: File, options: ReadOptions) -> Iterator[Shard]:
    # Rows are split here and not in the shards: only a reader that began at the top knows where a quoted cell ends.
    header, rows = open_table(file, options.text_column)
    layout = _layout(file, header, options)
    not_found = [name for name in options.ignore_columns if folded(name) not in map(folded, header.names)]
    admission = Admission(str(file), "row", _ADVICE)
    for run in shard_sized(rows, lambda row: sum(map(len, row[1] or ()))):
        admission.try_out(layout.record, ((file.at(number), row) for number, row in run))
        yield _RowsShard(file, layout, run, not_found)
    admission.conclude()


def _layout(file: File, header: Header, options: ReadOptions) -> _Layout:
    ignored = {"", *map(folded, options.ignore_columns)}
    kept = [(folded(name), index) for index, name in enumerate(header.names) if folded(name) not in ignored]
    wanted = {
        "text": options.text_column,
        "id": options.id_column,
        "title": options.title_column,
        "class": options.class_column,
    }
    columns = dict(kept)
    for role, name in wanted.items():
        if folded(name) not in columns and (role == "text" or name != role):
            found = ", ".join(f'"{header.names[index]:.40}"' for _, index in kept[:30]) or "no other"
            raise InputError(
                f'{file} has no column "{name}": its header, on line {header.line}, has {found}. '
                f"Name the right one with --{role}-column, or remove what is above the real header."
            )
    if not options.attributes:
        kept = [(name, index) for name, index in kept if name in map(folded, wanted.values())]
    for name, times in Counter(name for name, _ in kept).items():
        if times > 1:
            raise InputError(
                f'{file.at(header.line)} has {times} columns named "{header.names[columns[name]]}". '
                "Rename them, or leave them out with --ignore-column."
            )
    roles = {role: columns[folded(name)] for role, name in wanted.items() if folded(name) in columns}
    return _Layout(header, roles, {header.names[index]: index for _, index in kept if index not in roles.values()})
