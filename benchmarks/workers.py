"""Train locally on two processes, then on one and on two one-process workers, and compare the times.

python benchmarks/workers.py RECORDS INDEX [TRAIN OPTIONS...]
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from redis_server import Redis
from samples import LUCHS
from workers import worker


def seconds_to_train(model, *options):
    records, index, *more = sys.argv[1:]
    started = time.perf_counter()
    subprocess.run([*LUCHS, "train", records, "--index", index, "--model", model, *more, *options], check=True)
    return time.perf_counter() - started


def seconds_on_workers(count, model):
    with ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(worker())
        return seconds_to_train(model, "--queue")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, Redis(Path(name, "redis"), persistent=True) as redis:
        os.environ.update(LUCHS_HOME=name, LUCHS_BROKER=redis.url)
        local, two, one = models = [Path(name, each) for each in ("local", "two", "one")]
        times = seconds_to_train(local, "--jobs", "2"), seconds_on_workers(2, two), seconds_on_workers(1, one)
        same = len({(model / "model.json").read_bytes() for model in models}) == 1
    print("Two local processes: {:.0f} s. Two workers: {:.0f} s. One worker: {:.0f} s.".format(*times))
    print(f"Two workers are {times[2] / times[1]:.2f} times as fast as one, and take {times[1] / times[0]:.2f} times")
    print(f"the local run's time. The three models are {'the same' if same else 'NOT the same'}.")
