"""Makes a worker misbehave in the middle of a piece. Python imports this file at start-up if it is on PYTHONPATH.

In the folder FAULTS, a file `hold-STAGE` stops such pieces for as long as it exists, and `crash-STAGE` or
`raise-STAGE` breaks the first such piece every time that it is tried. Every piece that is begun is listed in `begun`.
"""

import os
import signal
import time
from pathlib import Path

from luchs_corpus import code_version

if version := os.environ.get("FAULTS_VERSION"):
    code_version.code_version = lambda: version

from luchs_trainer.workspace import Piece  # only now, since it takes the version

FAULTS, make = Path(os.environ["FAULTS"]), Piece.make


def make_badly(piece, work):
    def misbehave():
        stage, result = piece.path.name.split("-")[0], work()
        with (FAULTS / "begun").open("a") as begun:
            print(piece.path.name, file=begun)
        first = next(name for name in (FAULTS / "begun").read_text().split() if name.startswith(stage))
        while (FAULTS / f"hold-{stage}").exists():
            time.sleep(0.02)
        if first == piece.path.name and (FAULTS / f"crash-{stage}").exists():
            os.kill(os.getpid(), signal.SIGSEGV)
        if first == piece.path.name and (FAULTS / f"raise-{stage}").exists():
            raise ZeroDivisionError("on purpose")
        return result

    make(piece, misbehave)


Piece.make = make_badly
