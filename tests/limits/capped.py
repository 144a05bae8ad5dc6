"""The real command, under a cap on memory and on CPU time. The clock would measure how busy the machine is."""

import json
import os
import subprocess
import tempfile
from typing import NamedTuple

from samples import LUCHS


class Done(NamedTuple):
    status: int
    output: bytes
    messages: str
    seconds: float
    megabytes: float

    def lines(self):
        assert self.status == 0, self.messages[-2000:]
        return [json.loads(line) for line in self.output.splitlines()]

    def refusal(self):
        assert self.status == 1 and self.messages.startswith("Error: "), self.messages[-2000:]
        assert len(self.messages.splitlines()) == 1 and len(self.messages) < 1000
        return self.messages


def capped(seconds, megabytes):
    """How to start `luchs` so that it is killed past the one cap, and denied memory past the other."""
    return ["sh", "-c", f'ulimit -c 0; ulimit -t {seconds}; ulimit -d {megabytes * 1024}; exec "$@"', "sh", *LUCHS]


def run(*arguments, seconds=10, megabytes=500):
    """On one core, so that one process bears all the work."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("w+") as messages:
        command = [*capped(seconds, megabytes), *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, stderr=messages, env=os.environ | {"LUCHS_JOBS": "1"})
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        seconds = usage.ru_utime + usage.ru_stime
        assert process.returncode >= 0, f"Signal {-process.returncode} ended it after {seconds:.0f} s of CPU time."
        return Done(process.returncode, output.read(), messages.read(), seconds, usage.ru_maxrss / 1024)
