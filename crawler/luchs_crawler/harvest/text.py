"""An element's text as a reader sees it, without footnote marks."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

BREAK = "\x1e"
"""Parts lines. To `str.split` it is a space."""
MAX_PHRASE_ELEMENTS = 40
"""In a heading or a footnote mark. Without a bound, nested ones would each read all that is below them."""
_BLOCKS = frozenset({"br", "hr", "p", "div", "dt", "dd", "li", "h1", "h2", "h3", "h4", "h5", "h6", "figcaption"})
_UNSEEN = frozenset({"script", "style", "noscript", "svg", "select", "button", "textarea", "iframe", "rt", "rp"})
_NOTABLE = ",".join(sorted({*_BLOCKS, *_UNSEEN, "sup", "[hidden]", "[style]"}))
"""Most elements are none of these, and never reach Python."""
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top): ?-\d{4}", re.IGNORECASE)
_BRACKETED_NUMBER = re.compile(r" \([\d,]+\)$")
_BRACKETED_MARK = re.compile(r"\[(?:\d{1,3}|[a-z]|[a-z]{1,8} \d{1,3})\]")
_TRAILING_MARKS = "†‡ "
_TYPED_MARKS = "*⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED_MARK = re.compile(r"\[.*|[*†‡§¶#]+|\(\w{1,3}\)|(?:note|nb) ?\d+", re.DOTALL)
_MARK_OR_POWER = re.compile(r"(?:\d{1,3}|[a-z])(?: ?[,–] ?(?:\d{1,3}|[a-z]))*[),]?")
_BASE = re.compile(r"(?<![^\W\d])(?:[A-Za-z]|[kcdmnµμ]m|ft|mi|yd|in|mc)$|(?<!\w)(?:\d|10)$")
"""What a raised character or a star is a part of: a unit, a variable, an initial or a small number."""


def prepare(element: LexborNode) -> None:
    """Remove what is not read from within it, and mark where its lines break."""
    unread: list[LexborNode] = []
    itself = element.mem_id
    for node in element.css(_NOTABLE):
        if node.mem_id == itself:
            continue
        tag = node.tag
        if is_hidden(attributes := node.attributes):
            keeps_its_column = tag in ("td", "th") and "visibility" in (attributes.get("style") or "")
            unread += node.iter(include_text=True) if keeps_its_column else [node]
        elif tag in _UNSEEN or (tag == "sup" and _is_footnote_mark(node)):
            unread.append(node)
        elif tag in _BLOCKS:
            node.insert_before(BREAK)
            node.insert_after(BREAK)
    for node in unread:
        node.decompose(recursive=False)


def seen_text(node: LexborNode) -> str:
    """The text of a small node that must stay as it is, since it may hold lists that are yet to be read."""
    if not _is_small(node):
        return ""
    if node.is_element_node and node.css_first("[hidden],[style],sup"):
        if is_hidden(node.attributes):
            return ""
        prepare(node := node.clone())
    return node.text()


def text_of(node: LexborNode) -> str:
    return tidy(node.text())


def lines_of(node: LexborNode) -> list[str]:
    return [line for line in map(tidy, node.text().split(BREAK)) if line]


def tidy(text: str) -> str:
    if "[" in text:
        text = _BRACKETED_MARK.sub("", text)
    return " ".join(text.split()).rstrip(_TRAILING_MARKS)


def bare(items: list[str]) -> list[str]:
    """Without the commas that join them, and the bracketed counts or years that nearly all of them carry."""
    if 4 * sum(item.endswith(")") for item in items) > 3 * len(items):
        items = [_BRACKETED_NUMBER.sub("", item) for item in items]
    items = [stripped for item in items if (stripped := item.rstrip(",;| "))]
    marked = [item for item in items if item[-1] in _TYPED_MARKS]
    if not marked or 2 * sum(item[-1] == "*" for item in marked) > len(items):  # so many stars are a sign of a form
        return items
    return [stripped for item in items if (stripped := unmarked(item))]


def unmarked(text: str) -> str:
    """Without the mark of Riga* or Rome¹, but with the end of A* or km²."""
    stem = text.rstrip(_TYPED_MARKS)
    return text if stem == text or _BASE.search(stem[-4:]) else stem.rstrip()


def is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or ("style" in attributes and bool(_HIDING_STYLE.search(attributes["style"] or "")))


def _is_footnote_mark(sup: LexborNode) -> bool:
    """A link or a mark, unlike the raised part of m², 1st or ¹⁴C."""
    if not _is_small(sup):
        return False
    is_link_label = sup.prev is None and (outer := sup.parent) is not None and outer.tag == "a"
    raised = sup.text().strip()
    if _RAISED_MARK.fullmatch(raised) or sup.css_first("a") or (is_link_label and sup.next is None):
        return True
    if not _MARK_OR_POWER.fullmatch(raised):
        return False
    before, after = _neighbours_text(sup.prev)[-4:], _neighbours_text(sup.next)[:1]
    is_prefix = after.isupper() and not before[-1:].strip()
    is_ordinal = raised in ("e", "o") and before[-1:].isdigit()
    return not (is_prefix or is_ordinal or _BASE.search(before))


def _neighbours_text(node: LexborNode | None) -> str:
    return node.text() if node is not None and _is_small(node) else ""


def _is_small(node: LexborNode) -> bool:
    return node.is_text_node or next(islice(node.traverse(), MAX_PHRASE_ELEMENTS, None), None) is None
