"""Folders that a command cannot write to, even when the tests run as root."""

import os
from contextlib import contextmanager

AS_A_USER = ["setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@contextmanager
def read_only(*tops):
    """For commands that start with AS_A_USER."""
    modes = {folder: folder.stat().st_mode for top in tops for folder in top.glob("**/")}
    try:
        for folder in modes:
            folder.chmod(0o555)
        yield
    finally:
        for folder, mode in modes.items():
            folder.chmod(mode)
