"""An element's text as a reader sees it, without footnote marks."""

import re

from selectolax.lexbor import LexborNode

_BREAK = "\x1e"
"""Parts lines. To `str.split` it is a space."""
_BLOCKS = frozenset({"br", "hr", "p", "div", "dt", "dd", "li", "h1", "h2", "h3", "h4", "h5", "h6", "figcaption"})
_UNSEEN = frozenset({"script", "style", "noscript", "svg", "select", "button", "textarea", "iframe", "rt", "rp"})
_PLAIN = frozenset({"a", "b", "i", "td", "th", "tr", "img", "strong", "em"})
_HIDING_STYLE = re.compile(r"display: ?none|visibility: ?hidden|(?:left|top): ?-\d{4}", re.IGNORECASE)
_BRACKETED_NUMBER = re.compile(r" \([\d,]+\)$")
_BRACKETED_MARK = re.compile(r"\[(?:\d{1,3}|[a-z]|[a-z]{1,8} \d{1,3})\]")
_TRAILING_MARKS = "†‡ "
_RAISED_MARK = re.compile(r"\[.*|[*†‡§]+", re.DOTALL)


def prepare(element: LexborNode) -> None:
    """Remove what is not read from within it, and mark where its lines break."""
    unread = []
    for node in element.css("*")[1:]:
        tag = node.tag
        if tag in _PLAIN:
            continue
        if tag in _UNSEEN or is_hidden(node.attributes) or (tag == "sup" and _is_footnote_mark(node)):
            unread.append(node)
        elif tag in _BLOCKS:
            node.insert_before(_BREAK)
            node.insert_after(_BREAK)
    for node in unread:
        node.decompose(recursive=False)


def text_of(node: LexborNode) -> str:
    return tidy(node.text())


def lines_of(node: LexborNode) -> list[str]:
    return [line for line in map(tidy, node.text().split(_BREAK)) if line]


def tidy(text: str) -> str:
    if "[" in text:
        text = _BRACKETED_MARK.sub("", text)
    return " ".join(text.split()).rstrip(_TRAILING_MARKS)


def bare(items: list[str]) -> list[str]:
    """Without the commas that join them, and the bracketed counts or years that nearly all of them carry."""
    if 4 * sum(item.endswith(")") for item in items) > 3 * len(items):
        items = [_BRACKETED_NUMBER.sub("", item) for item in items]
    return [stripped for item in items if (stripped := item.rstrip(",;| "))]


def is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or ("style" in attributes and bool(_HIDING_STYLE.search(attributes["style"] or "")))


def _is_footnote_mark(sup: LexborNode) -> bool:
    """A link or a mark, unlike the raised part of m² or 1st."""
    inner, outer = sup.first_child, sup.parent
    if inner is None or outer is None:
        return False
    if inner.is_text_node:
        is_link_label = outer.tag == "a" and sup.prev is None
        return is_link_label or bool(_RAISED_MARK.fullmatch(inner.text().strip()))
    return True
