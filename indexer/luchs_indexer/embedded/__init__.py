"""The list store that needs no server: a folder of memory-mapped arrays."""

from luchs_indexer.embedded.index import EmbeddedIndex
from luchs_indexer.embedded.snapshot import Snapshot

__all__ = ["EmbeddedIndex", "Snapshot"]
