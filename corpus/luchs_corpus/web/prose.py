"""Web pages as documents: each one's title and main text."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from luchs_corpus.files import File
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, Shard
from luchs_corpus.web.bundles import Bundle, bundles
from luchs_corpus.web.parsing_cost import TOO_COSTLY, affordable_part

if TYPE_CHECKING:
    from lxml.html import HtmlElement

MAX_TAGS = 100_000
"""trafilatura's time grows with the square of their number."""

_FEWEST_WORDS = 12


class _PagesShard(Struct, frozen=True):
    bundle: Bundle

    def __str__(self) -> str:
        return next((f"from {response.url}" for response in self.bundle.responses), "no pages")

    def read(self) -> Batch:
        batch = Batch()
        for page in self.bundle.pages(batch.tally):
            html = _first_tags(affordable_part(page.html))
            if len(html) < len(page.html):
                batch.tally.count(TOO_COSTLY)
            if record := _record(page.url, html):
                batch.records.append(record)
            else:
                batch.tally.skip("a page with no prose", page.url)
        batch.tally.count("records read", len(batch.records))
        return batch


def page_shards(files: Iterable[File]) -> Iterator[Shard]:
    return map(_PagesShard, bundles(files))


def _first_tags(html: str) -> str:
    return "<".join(html.split("<", MAX_TAGS + 1)[:-1]) if html.count("<") > MAX_TAGS else html


def _record(url: str, html: str) -> Record | None:
    import trafilatura
    from trafilatura.metadata import extract_title

    # A fragment is refused as not HTML.
    tree = trafilatura.load_html(html)
    if tree is None:
        tree = trafilatura.load_html(f"<html><body>{html}</body></html>")
    if tree is None:
        return None
    title = " ".join((extract_title(tree) or "").split())
    _dissolve_tables(tree)
    text = trafilatura.extract(tree, include_comments=False)
    return Record(id=url, title=title, text=text) if text else None


def _dissolve_tables(tree: "HtmlElement") -> None:
    """A row of data is no sentence, but a table that lays out a page holds its prose. So only such cells stay."""
    for element in reversed(list(tree.iter("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"))):
        if element.tag in ("td", "th", "caption") and not _is_prose(element.text_content()):
            element.clear(keep_tail=True)
        element.tag = "div"


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= _FEWEST_WORDS and any(word.endswith((".", "!", "?")) for word in words)
