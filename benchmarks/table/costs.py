"""The time and memory that work takes in this process's children."""

import os
import threading
import time
from typing import NamedTuple

from peak_memory import children, megabytes

SHORTEST_PAUSE, LONGEST_PAUSE = 0.02, 0.25


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(work, others):
    """`others` are the children that have no part in it."""
    started, ended, samples = time.perf_counter(), threading.Event(), []

    def sample():
        samples.append(sum(map(megabytes, children(os.getpid()) - others)))

    def watch():
        # Looking takes milliseconds of a core, so a long run is looked at less often.
        while not ended.wait(min(SHORTEST_PAUSE + (time.perf_counter() - started) / 20, LONGEST_PAUSE)):
            sample()

    (watcher := threading.Thread(target=watch)).start()
    try:
        work()
        seconds = time.perf_counter() - started
    finally:
        ended.set()
        watcher.join()
    sample()
    return Cost(seconds, max(samples))
