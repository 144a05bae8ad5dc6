"""Run a command, and print its time and the peak memory of all its processes together (Linux).

python benchmarks/peak_memory.py COMMAND...
"""

import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path


def children(pid):
    found = set()
    with suppress(OSError):  # a thread has just ended
        for path in Path(f"/proc/{pid}/task").glob("*/children"):
            found.update(path.read_text().split())
    return found


def megabytes(pid):
    """The proportional set size of a process and its descendants, which counts shared pages once."""
    try:
        own = re.search(r"^Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    except OSError:  # it has just ended
        return 0
    return (int(own[1]) / 1024 if own else 0) + sum(map(megabytes, children(pid)))


if __name__ == "__main__":
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(sys.argv[1:]) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.2)
    print(f"{time.perf_counter() - started:.1f} s, {peak:,.0f} MB at the peak", file=sys.stderr)
    sys.exit(process.returncode)
