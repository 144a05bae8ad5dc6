"""Where a training run keeps its finished pieces, so that running it again resumes it."""

import fcntl
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic

from msgspec import Struct, msgpack
from xxhash import xxh3_128_hexdigest

from luchs_corpus.atomic import replacing
from luchs_corpus.code_version import code_version
from luchs_corpus.errors import InputError, NothingToLearnError, SettingError, StoreError
from luchs_extractor.packing import Packed, mapped, pack, unpack


class Piece(Struct, Generic[Packed], frozen=True):
    """The result of a step, named after everything that decides it."""

    path: Path
    kind: type[Packed]

    def make(self, work: Callable[[], Packed]) -> None:
        if not self.path.exists():
            result = pack(work())
            with replacing(self.path) as file:
                file.write(result)

    def read(self) -> Packed:
        return unpack(mapped(self.path), self.kind)


class Workspace(Struct, frozen=True):
    folder: Path

    def path(self, stage: str, *causes: object) -> Path:
        return self.folder / f"{stage}-{xxh3_128_hexdigest(msgpack.encode((code_version(), causes)))}"

    def piece(self, kind: type[Packed], stage: str, *causes: object) -> Piece[Packed]:
        return Piece(self.path(stage, *causes), kind)


@contextmanager
def workspace_for(model: Path) -> Iterator[Workspace]:
    """A locked folder beside the model. It outlives only a run that could be resumed."""
    model = model.resolve()
    folder = model.with_name(f".{model.name}.training")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot work in {model.parent}: {error.strerror}. Choose another --model.") from None
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise StoreError(f"Another run is training {model}. Wait for it, or choose another --model.") from None
        try:
            yield Workspace(folder)
        except (InputError, NothingToLearnError, SettingError):
            shutil.rmtree(folder)
            raise
        shutil.rmtree(folder)
