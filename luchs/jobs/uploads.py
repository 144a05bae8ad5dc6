"""Inputs that were no file under LUCHS_HOME until a job needed them."""

import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from xxhash import xxh3_128

from luchs.settings import home


def uploads_folder() -> Path:
    return home().absolute() / "uploads"


class Upload:
    """A file on its way in. Closing it clears whatever was not kept."""

    def __init__(self, name: str) -> None:
        self._digest = xxh3_128()
        self._aside = uploads_folder() / f".{secrets.token_hex(8)}" / name
        self._aside.parent.mkdir(parents=True)
        self._file = self._aside.open("xb")

    def write(self, chunk: bytes) -> None:
        self._digest.update(chunk)
        self._file.write(chunk)

    def keep(self) -> Path:
        """Its folder is named after its content, so that sending it twice makes the same request."""
        self._file.flush()
        os.fsync(self._file.fileno())
        path = uploads_folder() / self._digest.hexdigest() / self._aside.name
        path.parent.mkdir(exist_ok=True)
        if not path.exists():
            self._aside.replace(path)
        os.utime(path.parent)
        return path

    def close(self) -> None:
        with suppress(OSError):  # What a full disk refused is still in the buffer.
            self._file.close()
        shutil.rmtree(self._aside.parent, ignore_errors=True)


def store(name: str, chunks: Iterable[bytes]) -> Path:
    with closing(Upload(name)) as upload:
        for chunk in chunks:
            upload.write(chunk)
        return upload.keep()
