"""The typed records that readers produce and every later stage takes."""

from msgspec import Struct, field

BETWEEN_VALUES = "; "
"""In a cell that Luchs writes."""


class Record(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A document, with the values already known about it, if any."""

    id: str
    title: str = ""
    class_: str | None = field(name="class", default=None)
    text: str
    attributes: dict[str, list[str]] = {}
    synonyms: dict[str, list[str]] = {}
    """Other names for a value or for a link's label within one, such as the link's target and its redirects."""
    headings: list[str] = []
    categories: list[str] = []
    ancestors: list[str] = []
    """The categories above `categories`."""
    links: dict[str, str] = {}
    """The anchors in `text`, each with the title of the page that it leads to."""


class PhraseList(Struct, omit_defaults=True, gc=False):
    """Phrases that someone put side by side: a bullet list or a table's column."""

    items: list[str]
    url: str = ""
    heading: str = ""


class Page(Struct, gc=False):
    """All the lists that a web page has now, each with this URL. A page that is gone has none."""

    url: str
    lists: list[PhraseList]
