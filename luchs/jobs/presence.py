"""Who is alive. The kernel drops a lock when its process dies, so nothing rests on heartbeats or clocks."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from luchs.jobs.ledger import Ledger
from luchs.jobs.pieces import Piece


@contextmanager
def holding(path: Path, kind: int = fcntl.LOCK_EX | fcntl.LOCK_NB) -> Iterator[bool]:
    """Whether the lock could be had."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, kind)
        except BlockingIOError:
            is_mine = False
        else:
            is_mine = True
        yield is_mine


def is_held(path: Path) -> bool:
    with holding(path) as is_mine:
        return not is_mine


def lock_of(ledger: Ledger, piece: Piece) -> Path:
    """Held by the process that works on the piece."""
    return ledger.folder_of(piece.job) / "locks" / f"{piece.stage}.{piece.number}"


def attendance(ledger: Ledger, queue: str) -> Path:
    """Shared by the workers that listen to the queue."""
    return ledger.folder / "workers" / queue
