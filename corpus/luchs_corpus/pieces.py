"""What every reader of records does: gather pieces into shards, and parse a shard's pieces into a batch."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec import Struct

from luchs_corpus.files import SHARD_SIZE
from luchs_corpus.problems import Unusable
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch

Piece = TypeVar("Piece")

# Even an empty piece takes memory and time.
_PIECE_OVERHEAD = 100


class ReadyShard(Struct, frozen=True):
    """A shard with no work left to do."""

    batch: Batch

    def __str__(self) -> str:
        return next((f"from the record {record.id}" for record in self.batch.records), "no records")

    def read(self) -> Batch:
        return self.batch


def shard_sized(pieces: Iterable[Piece], size: Callable[[Piece], int]) -> Iterator[list[Piece]]:
    run: list[Piece] = []
    total = 0
    for piece in pieces:
        run.append(piece)
        total += size(piece) + _PIECE_OVERHEAD
        if total >= SHARD_SIZE:
            yield run
            run, total = [], 0
    if run:
        yield run


def batch_of(
    pieces: Iterable[tuple[int, Piece]], parse: Callable[[int, Piece], Record], place: Callable[[int], str]
) -> Batch:
    """The records of numbered pieces. The unusable ones are counted and named."""
    batch = Batch()
    for number, piece in pieces:
        try:
            batch.records.append(parse(number, piece))
        except Unusable as problem:
            batch.tally.skip(problem.reason, place(number))
    batch.tally.count("records read", len(batch.records))
    return batch
