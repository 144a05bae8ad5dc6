"""Where an index is: a folder, or a search engine's URL."""

import re
from pathlib import Path

from luchs_corpus.errors import SettingError
from luchs_indexer.embedded import EmbeddedIndex
from luchs_indexer.store import ListIndex

ENGINE_SCHEMES = ("elasticsearch+http", "elasticsearch+https", "opensearch+http", "opensearch+https")

# Greedy up to the last @, so that a password with a stray @, / or # in it is hidden too.
_URL = re.compile(r"(?P<scheme>[A-Za-z][\w+.-]*)://(?:.*@)?(?P<place>[^?#]*)", re.DOTALL)


def open_store(location: str | Path) -> ListIndex:
    """The index at a location. Nothing is read or made until it is used."""
    url = _URL.match(str(location))
    if url is None:
        return EmbeddedIndex(Path(location))
    if url["scheme"].lower() not in ENGINE_SCHEMES:
        raise SettingError(
            f"{shown_location(location)} is not a list store. Give a folder, "
            "elasticsearch+https://HOST:PORT/NAME or opensearch+https://HOST:PORT/NAME (or +http)."
        )
    from luchs_indexer.engine import EngineIndex

    return EngineIndex(str(location))


def shown_location(location: str | Path) -> str:
    """Without credentials or a query string, and so fit for a message, a log or a model."""
    url = _URL.match(str(location))
    return f"{url['scheme']}://{url['place']}" if url else str(location)
