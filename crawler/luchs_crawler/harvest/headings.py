"""What a list is called: the item that it is nested in, the line that introduces it, or its section's heading."""

from selectolax.lexbor import LexborNode

from luchs_crawler.harvest.text import seen_text, tidy, unmarked

MAX_HEADING = 200

_STEPS_BACK = 60
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "th", "legend", "summary"})
_INLINE = frozenset({"-text", "a", "span", "b", "strong", "i", "em", "label", "font"})


def heading_before(block: LexborNode) -> str:
    if label := _label_before(block):
        return label
    node = block
    for _ in range(_STEPS_BACK):
        if (before := node.prev) is None:
            if (parent := node.parent) is None or parent.tag == "tr":  # a box is apart from the section that it is in
                break
            node = parent
            continue
        node = before
        if node.is_element_node and (heading := _heading_in(node)):
            return as_heading(seen_text(heading))
    return ""


def as_heading(text: str) -> str:
    return unmarked(tidy(text).removesuffix("[edit]").removeprefix("[edit]").strip())[:MAX_HEADING]


def _label_before(block: LexborNode) -> str:
    """The text just before it, if that is its item's or ends in a colon."""
    text = ""
    node = block.prev
    for _ in range(_STEPS_BACK):
        if node is None or node.tag not in _INLINE:
            break
        text = seen_text(node) + text
        node = node.prev
    if node is not None and node.tag == "p" and not text.strip():
        text = seen_text(node)
    in_item = (parent := block.parent) is not None and parent.tag == "li"
    label = tidy(text)
    return label if len(label) <= MAX_HEADING and (in_item or label.endswith(":")) else ""


def _heading_in(node: LexborNode) -> LexborNode | None:
    """The node if it is a heading, or the heading that it only wraps."""
    if node.tag in _HEADINGS:
        return node
    if node.tag in ("div", "header") and (first := next(node.iter(), None)) is not None and first.tag in _HEADINGS:
        return first
    return None
