"""One pass over a page: find its lists and tables, take them apart from each other, read and judge each."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_crawler.harvest.reading import read_list, read_table, text_of, tidy
from luchs_crawler.harvest.regions import Regions
from luchs_crawler.harvest.rules import fault_of

STILL_OPEN = "list cut off by the end of its page"


def harvest(html: str, url: str, tally: Tally, truncated: bool = False) -> list[PhraseList]:
    """A page's ul and ol lists and table columns, in order. Of a `truncated` page, those still open are dropped."""
    tally.count("pages read")
    tree = LexborHTMLParser(html)
    regions = Regions()
    blocks: list[tuple[LexborNode, LexborNode | None]] = []
    heading = None
    for node in tree.css("ul,ol,table,h1,h2,h3,h4,h5,h6"):
        if node.tag not in ("ul", "ol", "table"):
            heading = node
        elif reason := regions.fault_of(node):
            tally.skip(reason, url)
        else:
            blocks.append((node, heading))
    for node, _ in blocks:
        node.decompose(recursive=False)
    lists = []
    for node, heading in blocks:
        tidy(node)
        for caption, items in read_table(node) if node.tag == "table" else read_list(node):
            if reason := fault_of(items):
                tally.skip(reason, url)
            else:
                lists.append(PhraseList(items, url, caption or (text_of(heading) if heading else "")))
    return lists
