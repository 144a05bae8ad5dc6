"""A shard is a piece of an input that is cheap to cut and to send; a worker reads it into a batch."""

import codecs
from collections.abc import Iterable
from typing import Annotated, Protocol

from msgspec import Meta, Struct, field, structs

from luchs_corpus.errors import SettingError
from luchs_corpus.records import PhraseList, Record
from luchs_corpus.tally import Tally


class Columns(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename={"class_": "class"}):
    """What a model remembers of its records' columns."""

    texts: tuple[str, ...] = ()
    id: str | None = None
    title: str | None = None
    class_: str | None = None
    ignored: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()

    def names(self) -> list[str]:
        """Of the columns that have a role."""
        return [*self.texts, *filter(None, (self.id, self.title, self.class_))]


class ReadOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    sentences: Annotated[int, Meta(ge=1)] | None = 10
    """How much of a Wikipedia article to read; None is all of it."""
    attributes: bool = True
    """Whether to read attributes. Without them, a dump's infoboxes give no class either."""
    lists: bool = False
    """Whether to gather a dump's bullet lists and table columns."""
    text_columns: tuple[str, ...] = ()
    """The columns whose cells, joined, are the text. Like the next three, by default the one named after its role."""
    id_column: str | None = None
    title_column: str | None = None
    class_column: str | None = None
    ignore_columns: tuple[str, ...] = ()
    sheet: str | None = None
    """Of a workbook; by default the first that has the text column."""
    encoding: str = "utf-8"
    """Of tables and text files that have no byte order mark."""
    documents: str | None = None
    """A folder that holds each row's text, in a file named after its id."""
    remembered: Columns = Columns()
    """Set by a model, and used for whatever is not given above."""

    def __post_init__(self) -> None:
        # Python callers may give one name or a list in place of a tuple, and a `Path` in place of a string.
        for name in ("text_columns", "ignore_columns"):
            given = getattr(self, name)
            structs.force_setattr(self, name, (given,) if isinstance(given, str) else tuple(given))
        structs.force_setattr(self, "documents", self.documents and str(self.documents))
        try:
            "a".encode(self.encoding)
        except (LookupError, ValueError):
            raise SettingError(f"There is no encoding {self.encoding!r:.60}. Name one such as windows-1252.") from None
        # A byte order mark is read anyway, and this codec would write one before every row.
        structs.force_setattr(self, "encoding", codecs.lookup(self.encoding).name.removesuffix("-sig"))

    def columns(self, attributes: Iterable[str]) -> Columns:
        return Columns(
            texts=self.text_columns,
            id=self.id_column,
            title=self.title_column,
            class_=self.class_column,
            ignored=self.ignore_columns,
            attributes=tuple(sorted(set(attributes))),
        )


class Batch(Struct):
    records: list[Record] = []
    lists: list[PhraseList] = []
    redirects: dict[str, str] = {}
    """Article titles, each with the title that it redirects to."""
    class_aliases: dict[str, str] = {}
    """Classes whose template redirects to another's."""
    category_parents: dict[str, list[str]] = {}
    tally: Tally = field(default_factory=Tally)


class Shard(Protocol):
    """As a string, it says where in the input it is."""

    def read(self) -> Batch: ...
