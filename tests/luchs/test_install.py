import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_an_installed_copy_runs_the_demo_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", Path(__file__).parents[2]], check=True)
    printed = subprocess.check_output([tmp_path / "venv/bin/luchs", "demo"], cwd=tmp_path)
    assert "Nepal" in [json.loads(line)["value"] for line in printed.splitlines()]
