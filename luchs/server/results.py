"""A job's result as one file."""

import tarfile
import time
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from luchs.jobs.queue import Queue
from luchs.server.confinement import stays_in_home
from luchs_corpus.errors import NotFoundError, StoreError
from luchs_extractor.storage import MANIFEST
from luchs_lexicon_api.downloads import Download, size_of
from luchs_lexicon_api.errors import Code, Refusal


class _Manifest(Struct):
    parts_file: str


def result_of(queue: Queue, id: str) -> Download:
    path = queue.result_path(id)
    if not stays_in_home(path):
        raise Refusal(Code.forbidden, f"The result of job {id} is outside LUCHS_HOME, so it is not served.")
    try:
        if path.is_dir():
            return Download(f"{path.name}.tar", _archive(path.name, _model_files(path)))
        if not path.is_file():  # Opening a pipe would wait for a writer.
            raise FileNotFoundError(path)
        return Download(path.name, [path.open("rb")])
    except FileNotFoundError:
        raise NotFoundError(f"The result of job {id} has been moved or deleted. Submit the job again.") from None


def _model_files(folder: Path) -> dict[str, bytes | BinaryIO]:
    """The manifest and the very parts that it names, which stay readable once they are open."""
    manifest = (folder / MANIFEST).read_bytes()
    try:
        parts = Path(msgspec.json.decode(manifest, type=_Manifest).parts_file).name
        return {MANIFEST: manifest, parts: (folder / parts).open("rb")}
    except msgspec.DecodeError as error:
        raise StoreError(f"The model in {folder} is damaged: {error}. Train it again.") from None
    except FileNotFoundError:
        if (folder / MANIFEST).read_bytes() == manifest:
            raise
        return _model_files(folder)  # Another model was published between the two files.


def _archive(folder: str, files: dict[str, bytes | BinaryIO]) -> list[bytes | BinaryIO]:
    """A tar archive in parts. `tarfile.open` can only push its bytes, and a download pulls them."""
    parts: list[bytes | BinaryIO] = []
    for name, content in files.items():
        member = tarfile.TarInfo(f"{folder}/{name}")
        member.size, member.mtime = size_of(content), int(time.time())
        parts += [member.tobuf(), content, bytes(-member.size % tarfile.BLOCKSIZE)]
    return [*parts, bytes(2 * tarfile.BLOCKSIZE)]
