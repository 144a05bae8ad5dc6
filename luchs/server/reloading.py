"""Noticing that something has been published."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from luchs_corpus.errors import LuchsError
from luchs_lexicon_api.errors import log

SECONDS_BETWEEN_LOOKS = 1.0


class Reloader(threading.Thread):
    """Calls `load` whenever `version` has changed. If either fails, what was loaded before stays in use."""

    def __init__(self, version: Callable[[], object], load: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.has_looked, self.should_stop = threading.Event(), threading.Event()
        self._version, self._load = version, load
        self._loaded: object = object()
        self._complaint = ""

    def run(self) -> None:
        while not self.should_stop.is_set():
            self._look()
            self.has_looked.set()
            self.should_stop.wait(SECONDS_BETWEEN_LOOKS)

    def _look(self) -> None:
        try:
            if (version := self._version()) != self._loaded:
                self._load()
                self._loaded = version
            self._complaint = ""
        except Exception as error:
            if str(error) != self._complaint:
                log.warning("%s", error, exc_info=not isinstance(error, LuchsError))
            self._complaint = str(error)


def stamp(file: Path) -> tuple[int, int] | None:
    """Changes whenever the file is replaced."""
    with suppress(OSError):
        status = file.stat()
        return status.st_ino, status.st_mtime_ns
    return None
