"""The examples in the README and the manual run as written. Those marked `console` need files that we don't ship."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from samples import EXAMPLES

ROOT = EXAMPLES.parent
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if BLOCK.search(page.read_text())]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    settings = os.environ | {"PATH": path, "LUCHS_HOME": str(tmp_path / "home")}
    for language, code in BLOCK.findall(page.read_text()):
        if not code.startswith("make "):
            command = ["bash", "-eo", "pipefail"] if language == "sh" else [sys.executable]
            done = subprocess.run([*command, "-c", code], cwd=tmp_path, env=settings, capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
