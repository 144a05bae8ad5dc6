"""The model on disk: `model.json`, which names one file of packed parts. Replacing `model.json` publishes a model."""

import fcntl
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from xxhash import xxh3_64, xxh3_64_hexdigest

from luchs_corpus.atomic import replacing
from luchs_corpus.errors import StoreError
from luchs_corpus.shards import Columns
from luchs_extractor.packing import Packed, mapped, pack, unpack
from luchs_extractor.reports import ClassSummary

FORMAT_VERSION = 1
MANIFEST = "model.json"
_PARTS = "luchs-parts-*.bin"
_LOCK = ".lock"


class Description(Struct, kw_only=True):
    recipe: str
    settings: dict[str, Any]
    lexicons: str | None
    """Where the lexicons came from."""
    sole_class: str | None
    """The class of all documents, if the records knew no other."""
    judged: bool
    """Whether a second stage weighs what the CRFs propose."""
    uses_ancestors: bool
    """Whether the classifier knows any ancestor category."""
    classes: list[ClassSummary]
    parser: str | None = None
    """What parsed the records, and so must parse every document."""
    columns: Columns = Columns()
    """How the records' tables were read."""


class _Part(Struct, array_like=True):
    start: int
    end: int
    checksum: str


class _Versioned(Struct):
    format_version: int


class _Manifest(_Versioned):
    parts_file: str
    size: int
    description: _Part
    parts: dict[str, _Part]


class StoredModel:
    """Parts are checked and unpacked when asked for, and stay readable after another model takes the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / MANIFEST).is_file():
            raise StoreError(f"There is no model in {folder}. Check --model, or make one with `luchs train`.")
        try:
            try:
                self._open()
            except FileNotFoundError:  # A training run may have published between reading one file and the other.
                self._open()
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise self._damaged(str(error)) from None
        self.description = self._unpack(self._manifest.description, Description)

    def __reduce__(self) -> tuple[type["StoredModel"], tuple[Path]]:
        return type(self), (self.folder,)

    def read(self, name: str, kind: type[Packed]) -> Packed:
        if name not in self._manifest.parts:
            raise self._damaged(f"{MANIFEST} lacks the part '{name}'")
        return self._unpack(self._manifest.parts[name], kind)

    def files(self) -> dict[str, memoryview]:
        """The model as it was opened, by file name, with the manifest last."""
        manifest = memoryview(msgspec.json.encode(self._manifest) + b"\n")
        return {Path(self._manifest.parts_file).name: self._bytes, MANIFEST: manifest}

    def copy_into(self, parent: Path) -> Path:
        """In a folder that is named after the model's content."""
        (folder := parent / Path(self._manifest.parts_file).stem).mkdir(exist_ok=True)
        for name, content in self.files().items():
            with replacing(folder / name) as file:
                file.write(content)
        return folder

    def _open(self) -> None:
        text = (self.folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version != FORMAT_VERSION:
            raise StoreError(
                f"The model in {self.folder} has format version {version}, and this Luchs reads version "
                f"{FORMAT_VERSION}. Upgrade Luchs, or train the model again."
            )
        self._manifest = msgspec.json.decode(text, type=_Manifest)
        self._bytes = mapped(self.folder / Path(self._manifest.parts_file).name)
        if len(self._bytes) != self._manifest.size:
            raise self._damaged(f"{self._manifest.parts_file} has {len(self._bytes)} of {self._manifest.size} bytes")

    def _unpack(self, part: _Part, kind: type[Packed]) -> Packed:
        block = self._bytes[part.start : part.end]
        if xxh3_64_hexdigest(block) != part.checksum:
            raise self._damaged(f"{self._manifest.parts_file} fails its checksum")
        try:
            return unpack(block, kind)
        except msgspec.ValidationError as error:
            raise self._damaged(str(error)) from None

    def _damaged(self, cause: str) -> StoreError:
        return StoreError(f"The model in {self.folder} is damaged: {cause}. Restore it from a copy, or train it again.")


def check_destination(folder: Path) -> None:
    """Refuse to put a model where it could overwrite something else."""
    manifest = folder / MANIFEST
    is_model = any(folder.glob(_PARTS)) or (manifest.is_file() and b'"luchs-parts-' in manifest.read_bytes())
    if os.path.lexists(folder) and not is_model and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise StoreError(f"{folder} exists and is not a model. Give --model a new or empty folder.")


def publish(folder: Path, description: Description, parts: Iterable[tuple[str, object]]) -> None:
    """Write the parts one at a time, then switch to them. Publishers take turns."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _LOCK).open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _publish(folder, description, parts)


def _publish(folder: Path, description: Description, parts: Iterable[tuple[str, object]]) -> None:
    unnamed, digest = folder / _PARTS.replace("*", "new"), xxh3_64()
    with replacing(unnamed) as file:

        def write(value: object) -> _Part:
            block, start = pack(value), file.tell()
            file.write(block)
            digest.update(block)
            return _Part(start, file.tell(), xxh3_64_hexdigest(block))

        places = {name: write(value) for name, value in parts}
        last = write(description)
    named = unnamed.replace(folder / _PARTS.replace("*", digest.hexdigest()))
    with replacing(folder / MANIFEST) as file:
        file.write(msgspec.json.encode(_Manifest(FORMAT_VERSION, named.name, last.end, last, places)) + b"\n")
    for old in {*folder.glob(_PARTS), *folder.glob(f".{_PARTS}.*.partial")} - {named}:
        old.unlink()
