"""What the command line says of itself: examples, its version and completions."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from itertools import takewhile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from command_line import LUCHS, commands_under, parse
from luchs.cli import app
from samples import EXAMPLES, run


@pytest.mark.parametrize("names", list(dict(commands_under(LUCHS))), ids=lambda names: " ".join(["luchs", *names]))
def test_the_help_has_an_example_on_one_line_that_the_parser_accepts(names):
    shown = CliRunner().invoke(app, [*names, "--help"], terminal_width=50).stdout
    examples = re.findall(r"^ *Example: luchs (.+)\n(?=\n|\Z| *Example)", shown, re.MULTILINE)
    assert examples and len(examples) == shown.count("Example:")
    for example in examples:
        words = list(takewhile(lambda word: word not in ("|", ">", "<"), shlex.split(example)))
        assert tuple(words[: len(names)]) == names
        parse(words)


def test_the_version_is_the_project_s():
    project = tomllib.loads((EXAMPLES.parent / "pyproject.toml").read_text())["project"]
    assert run("--version").stdout == f"luchs {project['version']}\n"


COMPLETE = """
source ~/.bashrc
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
$(complete -p luchs | grep -o '_luchs\\w*') luchs
echo "${COMPREPLY[@]}"
"""


@pytest.fixture(scope="module")
def bash(tmp_path_factory):
    """Runs a script for a user who has installed the completion."""
    home = tmp_path_factory.mktemp("home")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run_script(script, *arguments, **variables):
        settings = os.environ | {"HOME": str(home), "PATH": path} | variables
        command = ["bash", "-c", script, "bash", *arguments]
        return subprocess.run(command, env=settings, cwd=home, capture_output=True, text=True, check=True)

    # The shell is known by being the parent, and bash would hand its process over to a last command.
    run_script("luchs --install-completion && true")
    return run_script


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("luchs ext", ["extract"]),
        ("luchs lists ro", ["rollback"]),
        ("luchs extract --min-c", ["--min-confidence"]),
        ("luchs expand France --ranking p", ["paper"]),
        # Offered nothing, bash completes a file's name.
        ("luchs extract --model my", []),
        ("luchs train rec", []),
    ],
)
def test_bash_completes_without_heavy_libraries(bash, typed, offered):
    done = bash(COMPLETE, *typed.split(), PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout.split() == offered
    assert {line.split()[-1] for line in done.stderr.splitlines()} & {"typer", "numpy", "rich"} == {"typer"}
