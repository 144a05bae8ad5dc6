"""DataFrames and flat dicts, whose keys are columns as in a table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeGuard

from luchs_corpus.errors import InputError
from luchs_corpus.problems import Unusable
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tables.cells import cell_text
from luchs_corpus.tables.joining import Folder, joined_text
from luchs_corpus.tables.layouts import Layout, Spellings, layout_of
from luchs_corpus.tally import Tally

SOURCE = "the documents given"
_RECORD_KEYS = {"items", *Record.__struct_encode_fields__}


class DataFrame(Protocol):
    """pandas' own, known by its shape so that pandas is never imported."""

    @property
    def columns(self) -> Any: ...

    def itertuples(self) -> Any: ...


def is_frame(given: object) -> TypeGuard[DataFrame]:
    return hasattr(given, "columns") and hasattr(given, "itertuples")


def frame_rows(frame: Any) -> Iterator[dict[Any, Any]]:
    """An index with a name, as after `set_index("id")`, is a column."""
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    names = list(frame.columns)
    if len(set(names)) < len(names):
        raise InputError(f'The DataFrame has several columns named "{max(names, key=names.count)}". Rename them.')
    columns = [frame.iloc[:, index].array for index in range(len(names))]  # rows would lose the columns' own types
    return (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


class FlatRecords:
    """Dicts with the same keys form one table."""

    def __init__(self, options: ReadOptions, spellings: Spellings, folder: Folder | None) -> None:
        self._options, self._spellings, self._folder = options, spellings, folder
        self._names_columns = any(options.columns(()).names()) or any(options.remembered.names()) or bool(folder)
        self._layouts: dict[tuple[Any, ...], Layout] = {}
        self._cells: dict[int, list[str]] = {}

    def is_flat(self, document: object) -> bool:
        if not isinstance(document, Mapping) or "attributes" in document:
            return False
        if not document.keys() <= _RECORD_KEYS:
            return True
        has_extras = any(isinstance(value, list | dict) for value in document.values())
        return not has_extras and (self._names_columns or not isinstance(document.get("id", ""), str | int))

    def prepare(self, documents: Iterable[tuple[int, Any]], tally: Tally) -> None:
        """Look over the next documents, each given with its position, before any is made a record."""
        tables, self._cells = defaultdict(list), {}
        for position, document in documents:
            if self.is_flat(document):
                self._cells[position] = [self._cell(name, value, tally) for name, value in document.items()]
                tables[tuple(document)].append(self._cells[position])
        earlier, self._layouts = self._layouts, {}
        for keys, rows in tables.items():
            layout = earlier.get(keys) or layout_of([str(key).strip() for key in keys], self._options, self._spellings)
            self._layouts[keys] = layout.after(rows)
            self._layouts[keys].explain(SOURCE, tally)

    def record(self, position: int, document: Any) -> Record | None:
        """None if the document is not flat."""
        if (cells := self._cells.get(position)) is None:
            return None
        layout = self._layouts[tuple(document)]
        if not (layout.texts or self._folder):
            keys = ", ".join(f'"{key!s:.40}"' for key in list(document)[:30])
            raise Unusable("no text", f"it has {keys}; name the text with reading=ReadOptions(text_columns=[...])")
        text = joined_text(id := layout.id(cells), self._folder.take(id)) if self._folder else ""
        return layout.record(cells, str(position), text)

    def _cell(self, name: object, value: object, tally: Tally) -> str:
        if isinstance(value, Mapping | bytes):
            if self._options.attributes:
                tally.note(f'"{name!s:.40}" holds dicts or bytes, which were not read.')
            return ""
        return cell_text(value)
