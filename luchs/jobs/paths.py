"""Paths and indexes as jobs keep them: the same wherever LUCHS_HOME is mounted, and without passwords."""

import os
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import structs

from luchs.jobs.requests import JobRequest
from luchs.reading import DEFAULT_READING
from luchs.settings import default_index, home
from luchs_corpus.errors import SettingError
from luchs_indexer.locations import shown_location

Request = TypeVar("Request", bound=JobRequest)

_PLACES = ("model", "index", "output")


def portable(place: str | Path) -> str:
    """Relative to LUCHS_HOME if it is in there, and absolute if not."""
    if is_url(place):
        return shown_location(place)
    for spelt in (os.path.abspath, os.path.realpath):
        if (path := Path(spelt(place))).is_relative_to(spelt(home())):
            return str(path.relative_to(spelt(home())))
    return os.path.abspath(place)  # noqa: PTH100  (the links in it are the user's)


def located(place: str) -> str:
    """Where a portable place is for this process. Its own LUCHS_INDEX may add a login to a URL."""
    if is_url(place):
        return default_index() if shown_location(default_index()) == place else place
    return str(home().absolute() / place)


def is_url(place: str | Path) -> bool:
    return "://" in str(place)


def sources_of(request: JobRequest) -> list[str]:
    """Its inputs, their folder of documents, and its lexicon files."""
    documents = filter(None, [getattr(request, "reading", DEFAULT_READING).documents])
    lexicon_files = chain.from_iterable(getattr(request, "lexicon_files", {}).values())
    return [*getattr(request, "inputs", ()), *documents, *lexicon_files]


def places_of(request: JobRequest) -> list[str]:
    return [*sources_of(request), *filter(None, (getattr(request, name, None) for name in _PLACES))]


def as_kept(request: Request) -> Request:
    """Through JSON, so that a value of the wrong type is refused now, and never gets into the ledger."""
    try:
        return msgspec.json.decode(msgspec.json.encode(with_places(request, portable)), type=type(request))
    except (TypeError, ValueError, msgspec.ValidationError) as error:
        raise SettingError(f"This request cannot be queued: {error}.") from None


def with_places(request: Request, change: Callable[[str], str]) -> Request:
    changes: dict[str, object] = {name: change(place) for name in _PLACES if (place := getattr(request, name, None))}
    if inputs := getattr(request, "inputs", None):
        changes["inputs"] = list(map(change, inputs))
    if files := getattr(request, "lexicon_files", None):
        changes["lexicon_files"] = {attribute: list(map(change, each)) for attribute, each in files.items()}
    if documents := (reading := getattr(request, "reading", DEFAULT_READING)).documents:
        changes["reading"] = structs.replace(reading, documents=change(documents))
    return structs.replace(request, **changes)
