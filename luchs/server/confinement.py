"""What a request over HTTP may name: places in LUCHS_HOME, and the indexes that the server was given."""

import os
from collections.abc import Collection
from pathlib import Path

from msgspec import structs

from luchs.indexes import Index
from luchs.jobs.paths import Request, is_url, portable, sources_of, with_places
from luchs.jobs.requests import ExtractRequest, JobRequest, TrainRequest
from luchs.settings import default_index, home
from luchs_corpus.errors import NoIndexError, SettingError
from luchs_extractor.storage import MANIFEST
from luchs_indexer.embedded.folder import HEAD, LOCK
from luchs_indexer.locations import shown_location

LONGEST_NAME, LONGEST_PATH = 200, 1000
NAME_RULE = f"printable, of at most {LONGEST_NAME} bytes, and with no '.' first"
OWN_FOLDERS = ("jobs", "uploads", "crawls", "lexicons")


class Confinement:
    def __init__(self, index: Index, lexicon_api: str | None) -> None:
        self._index, self._lexicon_api = index, lexicon_api
        self._urls = {place.rstrip("/"): place for place in (index.location, lexicon_api) if place and is_url(place)}

    def confined(self, request: Request, earlier: JobRequest | None = None) -> Request:
        """With the paths of this process, and an index if it needs one. `earlier` came with the same key."""
        if isinstance(request, ExtractRequest) and request.output is not None:
            raise SettingError("Over HTTP a job has no `output`. Leave it out, and get /v1/jobs/ID/result.")
        if isinstance(request, TrainRequest | ExtractRequest):
            for place in [*sources_of(request), request.model]:  # These cannot be URLs.
                _require_plain(place)
        found = with_places(request, self._located)
        if isinstance(found, TrainRequest):
            self._require_free(found.model, indexes=[self._index.location, default_index()])
            return found if found.index else structs.replace(found, index=self._for_training(found, earlier))
        if isinstance(found, ExtractRequest):
            return found
        if index := getattr(found, "index", None):
            self._require_free(index)
        return structs.replace(found, index=index or self._index.location)

    def _located(self, place: str) -> str:
        if not is_url(place):
            return str(_in_home(place))
        if own := self._urls.get(place.rstrip("/")):
            return own
        raise SettingError(
            f"{shown_location(place)[:LONGEST_PATH]!r} is not this server's --index or --lexicon-api, and workers "
            "would send it their keys. Name one of those, with no login, or a folder in LUCHS_HOME."
        )

    def _for_training(self, request: TrainRequest, earlier: JobRequest | None) -> str | None:
        if not request.lexicons:
            return None
        if isinstance(earlier, TrainRequest):
            # The index may have had its first lists since.
            for choice in (None, self._index.location):
                if earlier.index == (choice and portable(choice)):
                    return choice
        if self._lexicon_api:
            return self._lexicon_api
        try:
            self._index.current()
        except NoIndexError:
            return None
        return self._index.location

    def _require_free(self, place: str, indexes: Collection[str] = ()) -> None:
        """Refuse to write where it would harm something else. A job itself refuses a folder with other files in it."""
        if is_url(place):
            return
        path, top = _real(place), _real(home())
        reserved = [*(top / name for name in OWN_FOLDERS), *(Path(index) for index in indexes if not is_url(index))]
        folders = [folder for folder in path.parents if top in folder.parents]
        is_nested = any((folder / mark).exists() for folder in folders for mark in (HEAD, LOCK, MANIFEST))
        if is_nested or any(_overlap(path, _real(each)) for each in reserved):
            raise SettingError(
                f"A job cannot write to {portable(place)!r}, which overlaps an index, a model, or one of the "
                f"folders {', '.join(OWN_FOLDERS)}. Choose a folder of its own, such as models/NAME."
            )


def is_plain_name(name: str) -> bool:
    return name.isprintable() and 0 < len(name.encode()) <= LONGEST_NAME and name[0] != "." and "/" not in name


def stays_in_home(path: Path) -> bool:
    """Whether it does once links are followed, and so does all that is in it."""
    top, seen, waiting = _real(home()), set[Path](), [path]
    while waiting:
        if not (real := _real(waiting.pop())).is_relative_to(top):
            return False
        if real not in seen and real.is_dir():
            seen.add(real)
            waiting += filter(Path.is_symlink, real.rglob("*"))
    return True


def _require_plain(place: str) -> None:
    names = place.removesuffix("/").split("/")
    if place == "-" or not all(map(is_plain_name, names)) or len(place.encode()) > LONGEST_PATH:
        raise SettingError(
            f"{shown_location(place)[:LONGEST_PATH]!r} is no path in LUCHS_HOME. Give a relative one of at most "
            f"{LONGEST_PATH:,} bytes, as /v1/uploads does, whose every name is {NAME_RULE}."
        )


def _in_home(place: str) -> Path:
    _require_plain(place)
    if not stays_in_home(path := home().absolute() / place):
        raise SettingError(f"A link in {place!r} leads out of LUCHS_HOME. Upload its files, or copy them there.")
    return path


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links.


def _overlap(one: Path, other: Path) -> bool:
    """Some file systems ignore case."""
    return all(a.casefold() == b.casefold() for a, b in zip(one.parts, other.parts, strict=False))
