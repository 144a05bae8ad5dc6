"""Real `luchs worker` processes, for tests that have the `broker` fixture."""

import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from samples import LUCHS
from serving import eventually


class Worker:
    def __init__(self, process, log):
        self.process, self._log = process, log

    def log(self):
        return self._log.read_text()

    def kill(self):
        """With its children, as a machine that dies would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def worker(*arguments, **variables):
    """It has one process, unless the arguments say otherwise."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as stderr:
        command = [*LUCHS, "worker", "--jobs", "1", *map(str, arguments)]
        running = Worker(subprocess.Popen(command, stderr=stderr, env=os.environ | variables, process_group=0), log)

        def is_ready():
            assert running.process.poll() is None, running.log()
            return "Ready" in running.log()

        try:
            eventually(is_ready)
            yield running
        finally:
            running.kill()
            print(running.log())
