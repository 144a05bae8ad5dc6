"""An index's folder: the head that names its current generation, each generation's manifest, and the locks."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from luchs_corpus.atomic import replacing
from luchs_corpus.errors import StoreError
from luchs_indexer import failures
from luchs_indexer.embedded.files import Extents, damaged, sync
from luchs_indexer.embedded.schema import FORMAT_VERSION
from luchs_indexer.store import Stats

HEAD = "luchs-index.json"
LOCK = "luchs-index.lock"
MANIFEST = "manifest.json"

Content = TypeVar("Content")


class Head(Struct):
    """Replacing the head is what publishes a generation. Generations count from 1, and 0 means none."""

    current: int = 0
    previous: int = 0
    latest: int = 0
    """Above `current` after a rollback, so that no number ever names two contents."""
    tables: Extents = {}


class Manifest(Struct):
    stats: Stats
    fingerprint: str
    tables: Extents
    derived: Extents


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.tables = self.path / "tables"
        self.generations = self.path / "generations"

    def generation(self, number: int) -> Path:
        return self.generations / str(number)

    def is_vacant(self) -> bool:
        """Whether an index may be made here. It is an error if neither that nor an index is the case."""
        if not self.path.exists():
            return True
        if not self.path.is_dir():
            raise StoreError(f"{self.path} is a file, but an index is a folder. Name an index or a new folder.")
        names = {entry.name for entry in self.path.iterdir()}
        if HEAD in names:
            return False
        if {self.tables.name, self.generations.name} <= names:
            raise damaged(self.path / HEAD, "is missing")
        if any(name != LOCK and not name.startswith(f".{HEAD}.") for name in names):
            raise StoreError(f"{self.path} holds something other than an index. Name an index or a new folder.")
        return True

    def head(self) -> Head:
        return Head() if self.is_vacant() else _read(self.path / HEAD, Head)

    def published_head(self) -> Head:
        head = self.head()
        if not head.current:
            raise failures.no_index(self.path)
        return head

    def set_head(self, head: Head) -> None:
        _write(self.path / HEAD, head)

    def manifest(self, generation: int) -> Manifest:
        return _read(self.generation(generation) / MANIFEST, Manifest)

    def set_manifest(self, generation: int, manifest: Manifest) -> None:
        _write(self.generation(generation) / MANIFEST, manifest)
        sync(self.generations)

    @contextmanager
    def os_errors_explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"Cannot use the index at {self.path}: {error}. Check the folder's permissions and free space."
            ) from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait to be the only publisher. The lock ends with its process, however that ends."""
        with (self.path / LOCK).open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def pin(self, generation: int) -> BinaryIO:
        """Keep a generation from being swept away for as long as the returned file is open."""
        path = self.generation(generation) / MANIFEST
        try:
            pin = path.open("rb")
        except FileNotFoundError:
            head = self.published_head()
            if generation in {head.current, head.previous} - {0}:
                raise damaged(path, "is missing") from None
            raise failures.no_generation(self.path, generation, head.current) from None
        fcntl.flock(pin, fcntl.LOCK_SH)
        return pin

    def sweep(self, head: Head) -> None:
        """Delete the generations, finished or not, that neither the head nor a reader needs."""
        for path in self.generations.glob("[0-9]*"):
            if path not in (self.generation(head.current), self.generation(head.previous)):
                with suppress(BlockingIOError), (path / MANIFEST).open("ab") as pin:
                    fcntl.flock(pin, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    (path / MANIFEST).unlink()
                    shutil.rmtree(path)


class _Envelope(Struct):
    """Whatever changes in a later format, `format` stays where it is."""

    format: int
    checksum: str = ""
    content: msgspec.Raw = msgspec.Raw()


def _write(path: Path, content: Struct) -> None:
    encoded = msgspec.json.encode(content)
    with replacing(path) as file:
        file.write(msgspec.json.encode(_Envelope(FORMAT_VERSION, xxh3_64_hexdigest(encoded), msgspec.Raw(encoded))))
    sync(path.parent)


def _read(path: Path, kind: type[Content]) -> Content:
    try:
        envelope = msgspec.json.decode(path.read_bytes(), type=_Envelope)
        if envelope.format != FORMAT_VERSION:
            raise failures.other_format(path, envelope.format, FORMAT_VERSION)
        if xxh3_64_hexdigest(bytes(envelope.content)) != envelope.checksum:
            raise damaged(path, "does not match its checksum")
        return msgspec.json.decode(envelope.content, type=kind)
    except FileNotFoundError:
        raise damaged(path, "is missing") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(path, f"cannot be read ({error})") from None
