"""A process pool that streams: results in order, and only a few pieces in memory."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from multiprocessing import parent_process
from typing import Any, TypeVar

from luchs_corpus.errors import LuchsError

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_work: Callable[[Any], Any]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], jobs: int | None = None, ahead: int = 2
) -> Iterator[Result]:
    """`map` on `jobs` processes (all cores by default), with at most `ahead` pieces under way for each."""
    jobs = jobs or available_cores()
    pieces = iter(pieces)
    first = list(islice(pieces, 2))
    if jobs == 1 or len(first) < 2:
        yield from map(work, chain(first, pieces))
        return
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    pending: deque[Future[Result]] = deque()
    try:
        for piece in chain(first, pieces):
            pending.append(pool.submit(_do, piece))
            if len(pending) > jobs * ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise LuchsError("A worker process died, perhaps for lack of memory. Run again with fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _do(piece: Any) -> Any:
    return _work(piece)


def _start_worker(work: Callable[[Any], Any]) -> None:
    """Take the work once, with all that it holds. End quietly on Ctrl-C, and when the parent is killed."""
    global _work
    _work = work
    gc.freeze()  # Looking for cycles among the parent's objects would copy the pages that they are on.

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
