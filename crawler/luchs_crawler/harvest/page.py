"""One pass over a page: find its lists and tables, then judge and read each."""

from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_corpus.web.parsing_cost import TOO_COSTLY, affordable_part
from luchs_corpus.web.responses import MAX_PAGE_SIZE, OVERSIZE
from luchs_crawler.harvest import drops
from luchs_crawler.harvest.headings import Headings
from luchs_crawler.harvest.reading import read_block
from luchs_crawler.harvest.regions import Regions
from luchs_crawler.harvest.rules import items_fault, shape_fault
from luchs_crawler.harvest.text import BREAK

_END_MARK = "<template></template>"
"""The one element that the parser leaves wherever it stands, even between a table's rows."""


def harvest(html: str, url: str, tally: Tally, truncated: bool = False) -> list[PhraseList]:
    """A page's ul and ol lists and table columns, in order. Of a `truncated` page, those still open are dropped."""
    tally.count("pages read")
    part = _within_limits(html, tally)
    lists = []
    faults = []
    headings = Headings()
    for block, fault in judged_blocks(part, truncated or len(part) < len(html)):
        if fault:
            faults.append(fault)
            continue
        for heading, items in reversed(read_block(block, headings)):
            if fault := items_fault(heading, items):
                faults.append(fault)
            else:
                lists.append(PhraseList(items, url, heading))
    for fault, number in Counter(faults).items():
        tally.skip(fault, url, number=number)
    return lists[::-1]


def judged_blocks(html: str, truncated: bool) -> Iterator[tuple[LexborNode, str | None]]:
    """Each ul, ol and table, with any reason to drop it unread.

    They come last first, and each leaves the page after its turn: nested lists come apart, and no text is read twice.
    """
    if truncated:
        html = html[: html.rfind(">") + 1] + _END_MARK
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    still_open = {node.mem_id for node in _last_descendants(tree.body)} if truncated else set()
    regions = Regions()
    for block in reversed(tree.css("ul,ol,table")):
        if block.mem_id in still_open:
            yield block, drops.STILL_OPEN
        else:
            yield block, regions.fault_of(block) or shape_fault(block)
        block.insert_before(tree.create_node("hr") if block.tag == "table" else BREAK)
        block.decompose(recursive=False)


def _within_limits(html: str, tally: Tally) -> str:
    if len(html) > MAX_PAGE_SIZE:
        tally.count(OVERSIZE)
        html = html[:MAX_PAGE_SIZE]
    part = affordable_part(html)
    if len(part) < len(html):
        tally.count(TOO_COSTLY)
    return part


def _last_descendants(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.last_child
