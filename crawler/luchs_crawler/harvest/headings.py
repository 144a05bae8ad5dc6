"""What a list is called: the item that it is nested in, the line that introduces it, or its section's heading."""

from selectolax.lexbor import LexborNode

from luchs_crawler.harvest.text import seen_text, tidy, unmarked

MAX_HEADING = 200

_STEPS_BACK = 60
_MOST_READ = 5_000
"""Characters, before their white space is tidied."""
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "th", "legend", "summary"})
_INLINE = frozenset({"-text", "a", "span", "b", "strong", "i", "em", "label", "font"})


class Headings:
    """Reads each node of one page at most once, however many lists follow it."""

    def __init__(self) -> None:
        self._texts: dict[int, str] = {}

    def before(self, block: LexborNode) -> str:
        if label := self._label_before(block):
            return label
        node = block
        for _ in range(_STEPS_BACK):
            if (before := node.prev) is None:
                if (parent := node.parent) is None or parent.tag == "tr":  # a box is apart from its section
                    break
                node = parent
                continue
            node = before
            if node.is_element_node and (heading := _heading_in(node)):
                return as_heading(self._text_of(heading))
        return ""

    def _label_before(self, block: LexborNode) -> str:
        """The text just before it, if that is its item's or ends in a colon."""
        text = ""
        node = block.prev
        for _ in range(_STEPS_BACK):
            if node is None or node.tag not in _INLINE:
                break
            if len(text := self._text_of(node) + text) >= _MOST_READ:
                return ""
            node = node.prev
        if node is not None and node.tag == "p" and not text.strip():
            text = self._text_of(node)
        in_item = (parent := block.parent) is not None and parent.tag == "li"
        label = tidy(text)
        return label if len(label) <= MAX_HEADING and (in_item or label.endswith(":")) else ""

    def _text_of(self, node: LexborNode) -> str:
        if (text := self._texts.get(node.mem_id)) is None:
            text = self._texts[node.mem_id] = seen_text(node)[:_MOST_READ]
        return text


def as_heading(text: str) -> str:
    bare = tidy(text[:_MOST_READ]).removesuffix("[edit]").removeprefix("[edit]")
    return unmarked(bare.strip())[:MAX_HEADING]


def _heading_in(node: LexborNode) -> LexborNode | None:
    """The node if it is a heading, or the heading that it only wraps."""
    if node.tag in _HEADINGS:
        return node
    if node.tag in ("div", "header") and (first := next(node.iter(), None)) is not None and first.tag in _HEADINGS:
        return first
    return None
