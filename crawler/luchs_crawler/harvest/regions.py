"""Telling from its place in the page that a list is not content."""

from selectolax.lexbor import LexborNode


class Regions:
    def fault_of(self, node: LexborNode) -> str | None:
        parent = node.parent
        return "list that is navigation" if parent and parent.tag in ("nav", "footer") else None
