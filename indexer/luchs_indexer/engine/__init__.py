"""The list store in a search engine: Elasticsearch or OpenSearch."""

from luchs_indexer.engine.index import EngineIndex
from luchs_indexer.engine.snapshot import EngineSnapshot

__all__ = ["EngineIndex", "EngineSnapshot"]
