"""HTML files and WARC archives, cut into bundles of pages for workers to decode."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from luchs_corpus.errors import InputError
from luchs_corpus.files import File, Kind
from luchs_corpus.pieces import shard_sized
from luchs_corpus.problems import Unusable
from luchs_corpus.tally import Tally
from luchs_corpus.web.responses import MAX_PAGE_SIZE, OVERSIZE, Response
from luchs_corpus.web.warc import warc_responses


class WebPage(Struct, frozen=True, gc=False):
    url: str
    html: str
    truncated: bool


class Bundle(Struct, frozen=True):
    responses: list[Response]
    passed_over: Tally

    def pages(self, tally: Tally) -> Iterator[WebPage]:
        tally.add(self.passed_over)
        for response in self.responses:
            try:
                html = response.html()
            except Unusable as problem:
                tally.skip(problem.reason, response.url)
                continue
            if html.oversize:
                tally.count(OVERSIZE)
            yield WebPage(response.url, html.text, response.truncated or html.oversize)


def bundles(files: Iterable[File]) -> Iterator[Bundle]:
    """What was passed over on the way comes last, in a bundle of its own."""
    passed_over = Tally()
    responses = (response for file in files for response in _responses(file, passed_over))
    for run in shard_sized(responses, lambda response: len(response.body)):
        yield Bundle(run, Tally())
    if passed_over.skipped or passed_over.notes:
        yield Bundle([], passed_over)


def _responses(file: File, tally: Tally) -> Iterator[Response]:
    if file.kind is Kind.WARC:
        yield from warc_responses(file, tally)
        return
    try:
        with file.open() as stream:
            body = stream.read(MAX_PAGE_SIZE + 1)
    except InputError:
        tally.skip("a damaged or unreadable file", str(file))
    else:
        yield Response(file.name, body)
