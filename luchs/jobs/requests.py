"""What a job can be asked to do. The options are those of the command of the same name."""

import os
from collections.abc import Iterable
from typing import Any

from msgspec import Struct, structs

from luchs.reading import DEFAULT_READING
from luchs_corpus.errors import SettingError
from luchs_corpus.shards import ReadOptions
from luchs_crawler.limits import Limits
from luchs_trainer.settings import Settings


class TrainRequest(Settings, tag="train", tag_field="kind", frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Learn a model from records."""

    inputs: list[str]
    model: str
    index: str | None = None
    reading: ReadOptions = DEFAULT_READING
    lexicon_files: dict[str, list[str]] = {}
    """Files of one's own phrases, by attribute."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _as_strings(self, "inputs")
        files = {attribute: _strings(given, "lexicon files") for attribute, given in self.lexicon_files.items()}
        structs.force_setattr(self, "lexicon_files", files)

    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.__struct_fields__})


class ExtractRequest(Struct, tag="extract", tag_field="kind", frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Extract facts. They go to `output`, or else to a file of the job's own."""

    inputs: list[str]
    model: str
    assume_class: str | None = None
    min_confidence: float | None = None
    reading: ReadOptions = DEFAULT_READING
    output: str | None = None
    format: str | None = None
    wide: bool = False

    def __post_init__(self) -> None:
        _as_strings(self, "inputs")


class CrawlRequest(Limits, tag="crawl", tag_field="kind", frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Crawl sites, and put their lists in an index."""

    urls: list[str]
    index: str | None = None
    contact: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _as_strings(self, "urls")

    def limits(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Limits.__struct_fields__}


class ListsRequest(Struct, tag="lists", tag_field="kind", frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Add the lists of files, folders or other indexes to an index."""

    inputs: list[str]
    index: str | None = None

    def __post_init__(self) -> None:
        _as_strings(self, "inputs")


JobRequest = TrainRequest | ExtractRequest | CrawlRequest | ListsRequest


def _as_strings(request: Struct, name: str) -> None:
    structs.force_setattr(request, name, _strings(getattr(request, name), name))


def _strings(given: Any, name: str) -> list[str]:
    """Python callers may give one item in place of a list, and `Path`s in place of strings."""
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str | dict) else [given]
    if not items or not all(isinstance(item, str | os.PathLike) for item in items):
        raise SettingError(f"A job needs one or more {name}, as strings. `Queue.upload` makes a file of documents.")
    return list(map(os.fspath, items))
