"""A table's rows as records."""

from collections.abc import Iterator

from msgspec import Struct, structs

from luchs_corpus.batches import batched
from luchs_corpus.files import File
from luchs_corpus.pieces import ReadyShard, batch_of, shard_sized
from luchs_corpus.problems import Admission
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, ReadOptions, Shard
from luchs_corpus.tables.headers import Header, folded
from luchs_corpus.tables.joining import Folder, joined_text
from luchs_corpus.tables.layouts import Layout, Spellings, landmarks, layout_of
from luchs_corpus.tables.rows import Row, open_table
from luchs_corpus.tally import Tally
from luchs_corpus.texts import size_of

_ROWS_IN_A_PART = 200
_ADVICE = "Below the header, each row needs some text and one cell for each column; quote cells that hold a delimiter."


class RowsShard(Struct, frozen=True):
    file: File
    header: Header
    layout: Layout
    rows: list[Row]
    documents: dict[int, tuple[str, list[File]]] | None
    """By row, its id and the files that it names, if the text is in a folder."""

    def __str__(self) -> str:
        return f"from {self.file.at(self.rows[0][0])}"

    def record(self, row: Row) -> Record:
        number, cells = row[0], self.header.aligned(row[1])
        document = joined_text(*self.documents[number]) if self.documents else ""
        return self.layout.record(cells, f"{self.file.name}:{number}", document)

    def read(self, numbers: list[int] | None = None) -> Batch:
        """`numbers` is given the row of each record."""

        def parse(number: int, cells: list[str] | None) -> Record:
            record = self.record((number, cells))
            if numbers is not None:
                numbers.append(number)
            return record

        batch = batch_of(self.rows, parse, self._place)
        self.header.explain(self.file, batch.tally)
        return batch

    def parts(self) -> Iterator["RowsShard"]:
        """For a reader that streams. All the records at once would keep the garbage collector walking over them."""
        return (structs.replace(self, rows=rows) for rows in batched(self.rows, _ROWS_IN_A_PART))

    def _place(self, number: int) -> str:
        id, _ = (self.documents or {}).get(number, ("", []))
        return f"{self.file.at(number)} (id {id:.60})" if id else self.file.at(number)


def table_shards(file: File, options: ReadOptions, spellings: Spellings, folder: Folder | None) -> Iterator[Shard]:
    # Rows are split here and not in the shards: only a reader that began at the top knows where a quoted cell ends.
    header, layout, rows = open_records(file, options, spellings)
    admission = Admission(str(file), "row", _ADVICE)

    def named_by(row: Row) -> tuple[str, list[File]]:
        id = "".join(map(layout.id, aligned(header, [row])))
        return id, folder.take(id) if folder else []

    def size(row: Row) -> int:
        return sum(map(len, row[1] or ())) + (sum(map(size_of, named_by(row)[1])) if folder else 0)

    for run in shard_sized(rows, size):
        layout = layout.after(aligned(header, run))
        documents = {row[0]: named_by(row) for row in run} if folder else None
        shard = RowsShard(file, header, layout, run, documents)
        admission.try_out(shard.record, ((file.at(row[0]), row) for row in run))
        yield shard
    admission.conclude()
    layout.explain(str(file), doubts := Tally())  # only now, since any row may settle one
    if doubts.notes:
        yield ReadyShard(Batch(tally=doubts))


def numbered_records(file: File, options: ReadOptions, tally: Tally | None = None) -> Iterator[tuple[int, Record]]:
    """Each record with the number of its row: its first line, or in a workbook Excel's own."""
    tally, folder = tally or Tally(), Folder(options) if options.documents else None
    for shard in table_shards(file, options, Spellings(options), folder):
        numbers: list[int] = []
        batch = shard.read(numbers) if isinstance(shard, RowsShard) else shard.read()
        tally.add(batch.tally)
        yield from zip(numbers, batch.records, strict=True)
    if folder:
        folder.count_unused(tally)


def attribute_columns(file: File, options: ReadOptions) -> list[str]:
    """In the table's order, under the names that its records have for them."""
    return list(open_records(file, options, Spellings(options))[1].attributes)


def open_records(file: File, options: ReadOptions, spellings: Spellings) -> tuple[Header, Layout, Iterator[Row]]:
    header, rows = open_table(structs.replace(file, encoding=options.encoding), landmarks(options), options.sheet)
    for name in options.ignore_columns:
        if folded(name) not in map(folded, header.names):
            header.notes.append(f'{file} has no column "{name}" to ignore.')
    place = file.at(header.line) + (f' (sheet "{header.sheet}")' if header.sheet else "")
    return header, layout_of(header.names, options, spellings, place), rows


def aligned(header: Header, rows: list[Row]) -> list[list[str]]:
    """The cells of those rows that line up with the header."""
    return [cells for _, cells in rows if cells and header.fits(cells)]
