"""A shard is a piece of an input that is cheap to cut and to send; a worker reads it into a batch."""

from typing import Annotated, Protocol

from msgspec import Meta, Struct, field

from luchs_corpus.records import PhraseList, Record
from luchs_corpus.tally import Tally


class ReadOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    sentences: Annotated[int, Meta(ge=1)] | None = 10
    """How much of a Wikipedia article to read; None is all of it."""
    attributes: bool = True
    """Whether to read attributes. Without them, a dump's infoboxes give no class either."""
    lists: bool = False
    """Whether to gather a dump's bullet lists and table columns."""
    text_column: str = "text"
    id_column: str = "id"
    title_column: str = "title"
    class_column: str = "class"
    ignore_columns: tuple[str, ...] = ()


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
