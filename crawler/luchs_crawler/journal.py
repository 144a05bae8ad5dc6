"""A crawl's visits so far, one JSON line each, in a file that lasts until the crawl is published."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedRandom
from pathlib import Path

import msgspec
from xxhash import xxh3_128_hexdigest

from luchs_corpus.errors import UnavailableError
from luchs_crawler.plan import Plan
from luchs_crawler.visits import Visit

FORMAT_VERSION = 1
DAYS_KEPT = 7
PATIENCE = 10.0
"""Seconds to wait for a journal's lock, which a killed crawl takes a moment to let go of."""

_decode = msgspec.json.Decoder(Visit).decode


class Journal:
    def __init__(self, file: BufferedRandom) -> None:
        self.file = file

    def append(self, visit: Visit) -> None:
        self.file.write(msgspec.json.encode(visit) + b"\n")
        self.file.flush()

    def visits(self) -> Iterator[Visit]:
        """A line that is torn or damaged is cut off with all that follows, so that those visits are made again."""
        self.file.seek(0, os.SEEK_END)  # forgets what was buffered before another process wrote
        sound = self.file.seek(0)
        for line in self.file:
            try:
                visit = _decode(line) if line.endswith(b"\n") else None
            except (msgspec.DecodeError, UnicodeDecodeError):
                visit = None
            if visit is None:
                self.file.truncate(self.file.seek(sound))
                return
            sound += len(line)
            yield visit


@contextmanager
def journal_of(plan: Plan, destination: str, folder: Path) -> Iterator[Journal]:
    """The journal of this plan and destination, for one run at a time. It is deleted if the block ends well."""
    folder.mkdir(parents=True, exist_ok=True)
    _sweep(folder)
    path = folder / f"{xxh3_128_hexdigest(msgspec.json.encode([FORMAT_VERSION, plan, ascii(destination)]))}.jsonl"
    deadline = time.monotonic() + PATIENCE
    while not (file := _locked(path)):
        if time.monotonic() > deadline:
            raise UnavailableError(
                f"The same crawl is already running, with the journal {path}. Wait for it, or stop it."
            )
        time.sleep(0.1)
    with file:
        yield Journal(file)
        path.unlink(missing_ok=True)


def _locked(path: Path) -> BufferedRandom | None:
    file = path.open("a+b")
    with suppress(BlockingIOError, FileNotFoundError):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have deleted the file since it was opened.
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return file
    file.close()
    return None


def _sweep(folder: Path) -> None:
    """Delete the journals that were abandoned so long ago that their pages are out of date."""
    for path in folder.glob("*.jsonl"):
        with suppress(FileNotFoundError, PermissionError):
            if time.time() - path.stat().st_mtime > DAYS_KEPT * 86_400 and (file := _locked(path)):
                with file:
                    path.unlink()
