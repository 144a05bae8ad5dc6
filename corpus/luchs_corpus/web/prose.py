"""Web pages as documents: each one's title and main text."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from luchs_corpus.files import File
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, Shard
from luchs_corpus.web.bundles import Bundle, bundles
from luchs_corpus.web.nesting import TOO_DEEP, shallow_part


class _PagesShard(Struct, frozen=True):
    bundle: Bundle

    def read(self) -> Batch:
        batch = Batch()
        for page in self.bundle.pages(batch.tally):
            html = shallow_part(page.html)
            if len(html) < len(page.html):
                batch.tally.count(TOO_DEEP)
            if record := _record(page.url, html):
                batch.records.append(record)
            else:
                batch.tally.skip("a page with no prose", page.url)
        batch.tally.count("records read", len(batch.records))
        return batch


def page_shards(files: Iterable[File]) -> Iterator[Shard]:
    return map(_PagesShard, bundles(files))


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
    text = trafilatura.extract(tree, include_comments=False)
    return Record(id=url, title=title, text=text) if text else None
