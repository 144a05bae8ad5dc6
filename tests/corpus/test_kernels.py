import os
import subprocess
import sys

from read_only import AS_A_USER, read_only

PROGRAM = """
from luchs_corpus.kernels import kernel

@kernel()
def double(number):
    return 2 * number

@kernel(inline="always")
def halve(number):
    return number // 2

print(double(21), halve(8))
"""


def test_with_nowhere_to_cache_kernels_run_and_say_so_once(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path))
    with read_only(tmp_path):
        command = [*AS_A_USER, sys.executable, tmp_path / "program.py"]
        done = subprocess.run(command, env=os.environ | places, capture_output=True, text=True)
    assert done.stdout == "42 4\n"
    [warning] = done.stderr.splitlines()
    assert "NUMBA_CACHE_DIR" in warning
