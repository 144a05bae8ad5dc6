"""Shards on disk, so that one worker can cut an input and many can read it."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from luchs.jobs.paths import located, portable
from luchs_corpus.atomic import replacing
from luchs_corpus.shards import Batch, Shard
from luchs_corpus.spool import Spool
from luchs_corpus.steps import Plan, Stage, Step
from luchs_corpus.tally import Tally
from luchs_extractor.packing import Packed
from luchs_trainer.workspace import Piece, Workspace

_MODULES = ("json_records", "pieces", "tables.records", "texts", "web.prose", "wiki.dump")
"""The only places in `luchs_corpus` that a stored shard's class is looked for."""


class _Stored(Struct):
    module: int
    kind: str
    fields: Raw


class StoredShard(Struct, frozen=True):
    path: Path
    name: str

    def read(self) -> Batch:
        stored = msgpack.decode(self.path.read_bytes(), type=_Stored)
        kind = getattr(import_module(f"luchs_corpus.{_MODULES[stored.module]}"), stored.kind)
        shard: Shard = msgpack.decode(stored.fields, type=kind, dec_hook=_path_of)
        return shard.read()

    def write(self, shard: Shard) -> None:
        module = _MODULES.index(type(shard).__module__.removeprefix("luchs_corpus."))
        with replacing(self.path) as file:
            file.write(
                msgpack.encode(_Stored(module, type(shard).__name__, Raw(msgpack.encode(shard, enc_hook=_bytes_of))))
            )


def _bytes_of(path: Path) -> bytes:
    """A file's name need not be UTF-8."""
    return os.fsencode(portable(path))


def _path_of(_: type, place: bytes) -> Path:
    return Path(located(os.fsdecode(place)))


ShardWork = Callable[[StoredShard, Piece[Packed]], Tally]


class _ReadShard(Struct, frozen=True):
    batch: Piece[Batch]

    def read(self) -> Batch:
        return self.batch.read()


def cut(workspace: Workspace, causes: object, shards: Callable[[], Iterable[Shard]]) -> Plan[list[StoredShard]]:
    names = workspace.piece(list[str], "shards", causes)

    def stored(number: int, name: str) -> StoredShard:
        return StoredShard(names.path.with_suffix(f".{number}"), name)

    def write_all() -> list[str]:
        written: list[str] = []
        for number, shard in enumerate(shards()):
            written.append(f"shard {number + 1} ({shard})")
            stored(number, written[-1]).write(shard)
        return written

    yield Stage("Cutting the input", [Step("cutting the input", partial(names.make, write_all))])
    return [stored(number, name) for number, name in enumerate(names.read())]


def over(
    stage: str, shards: list[StoredShard], results: list[Piece[Packed]], work: ShardWork[Packed]
) -> Plan[list[Piece[Packed]]]:
    """A step for each shard. Gives the results of those that were not given up."""
    pairs = list(zip(shards, results, strict=True))
    lost = yield Stage(stage, [Step(shard.name, partial(work, shard, each), dispensable=True) for shard, each in pairs])
    return [result for shard, result in pairs if shard.name not in (lost or ())]


def spooled(workspace: Workspace, shards: list[StoredShard]) -> Plan[Spool]:
    batches = yield from over(
        "Reading", shards, [workspace.piece(Batch, "batch", each.path.name) for each in shards], _read
    )
    spool = Spool(workspace.path("spool", [batch.path.name for batch in batches]))
    fill = partial(spool.fill, list(map(_ReadShard, batches)), jobs=1)
    yield Stage("Gathering records", [Step("gathering the records", fill)])
    return spool


def _read(shard: StoredShard, batch: Piece[Batch]) -> Tally:
    batch.make(shard.read)
    return batch.read().tally
