"""Real installs of the working tree, used from outside it: a wheel built from the sdist, and pip on a git URL."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

import luchs
from read_only import AS_A_USER, read_only
from servers import fetch
from serving import luchs_serve

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "luchs/server/page"
UV = [sys.executable, "-m", "uv", "--quiet"]
VERSIONS = ["3.11", "3.13"]


@pytest.fixture(autouse=True, scope="module")
def outside_the_checkout(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("elsewhere"))
        for name in ("PYTHONPATH", "MYPYPATH", "NUMBA_CACHE_DIR"):
            patch.delenv(name, raising=False)
        yield


def output_of(*command, **variables):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a commit."""
    folder = tmp_path_factory.mktemp("repository")
    output_of("git", "init", "--bare", folder)
    git = ["git", "--git-dir", folder, "--work-tree", ROOT, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    output_of(*git, "add", "--all")
    output_of(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "The working tree")
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    output_of(*UV, "build", ROOT, "--out-dir", folder, "--python", sys.executable)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def environment(tmp_path_factory, wheel):
    """Gives the `bin` of the one environment for a version of Python, with the wheel and what it requires."""

    @cache
    def of_version(version):
        is_ours = version == sysconfig.get_python_version()
        python = sys.executable if is_ours else fetch("python", version, folder=f"python-{version}") / "bin/python"
        folder = tmp_path_factory.mktemp("venv")
        output_of(*UV, "venv", folder, "--seed", "--python", python)
        output_of(*UV, "pip", "install", wheel, "--python", folder / "bin/python")
        assert output_of(folder / "bin/python", "--version").startswith(f"Python {version}.")
        return folder / "bin"

    return of_version


@pytest.fixture(
    scope="module", params=[f"{source} on {version}" for source in ("wheel", "git") for version in VERSIONS]
)
def installed(request, environment, repository):
    """The `luchs` program. The install from git takes the wheel's place, and keeps its libraries."""
    source, version = request.param.split(" on ")
    programs = environment(version)
    if source == "git":
        output_of(*UV, "pip", "uninstall", "luchs", "--python", programs / "python")
        output_of(programs / "pip", "install", f"git+{repository.as_uri()}")
    return programs / "luchs"


def test_the_wheel_holds_the_packages_and_nothing_else(wheel, repository):
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    tracked = output_of("git", "-C", repository, "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    sources = {found[1] for path in tracked if (found := re.fullmatch(r"(?:\w+/(?=luchs_))?(luchs\w*/.+)", path))}
    examples = {f"luchs/{path}" for path in tracked if path.startswith("examples/")}
    assert held == sources - {"luchs/examples"} | examples
    assert {f"{name.split('/')[0]}/py.typed" for name in held} < held
    assert {"luchs/examples/records.jsonl", "luchs_extractor/triples/triples.json"} < held
    assert any(name.startswith("luchs/server/page/") for name in held)


def test_a_typed_program_passes_strict_checks_with_no_any(environment, tmp_path):
    every_name = tmp_path / "every_name.py"
    every_name.write_text(f"from luchs import {', '.join(luchs.__all__)}\n")
    program = shutil.copy(Path(__file__).with_name("typed_program.py"), tmp_path)
    strictly = ["--strict", "--disallow-any-expr", "--python-executable", environment(VERSIONS[0]) / "python"]
    output_of(sys.executable, "-m", "mypy", *strictly, program, every_name)


def test_two_first_runs_at_once_of_a_read_only_install_share_a_cache(environment, tmp_path):
    programs = environment(VERSIONS[0])
    packages = list(programs.parent.glob("lib/*/site-packages/luchs*"))

    def demo(_=None):
        return output_of(*AS_A_USER, programs / "luchs", "demo", HOME=tmp_path, XDG_CACHE_HOME=tmp_path)

    def compiled():
        return {path.name: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nbc")}

    with read_only(*packages), ThreadPoolExecutor() as pool:
        first, second = pool.map(demo, range(2))
        kept = compiled()
        assert "Nepal" in first and first == second == demo()
    assert kept and kept == compiled()
    assert [name for name in kept if not name.endswith(".1.nbc")] == [], "These kernels were compiled twice."


def test_the_demo_reaches_its_facts_within_30_seconds_of_processor_time(installed):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    # Only an environment's first install has to compile.
    printed = output_of(installed, "demo", NUMBA_CACHE_DIR=installed.parents[1] / "compiled")
    assert sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before < 30
    assert "Nepal" in [json.loads(line)["value"] for line in printed.splitlines()]


def test_the_server_gives_lexicons_and_its_page(installed, sample_index):
    with luchs_serve("--index", sample_index.location, program=[installed]) as server:
        assert "Spain" in server.post("/v1/expand", json={"seeds": ["France", "Italy"]}).text
        page = server.get("/").raise_for_status().text
        linked = set(re.findall(r'(?:src|href)="(page/[^"]+)"', page))
        files = {f"page/{file.name}": file.read_bytes() for file in PAGE.iterdir()}
        assert linked and linked < files.keys()
        assert {path: server.get(path).content for path in files} == files


def test_the_core_has_no_parser_and_triples_says_how_to_get_one(installed):
    libraries = json.loads(output_of(*UV, "pip", "list", "--format=json", "--python", installed.with_name("python")))
    assert {each["name"] for each in libraries} & {"numba", "torch", "spacy", "stanza"} == {"numba"}
    done = subprocess.run([installed, "triples", "--text", "Makalu is in Nepal."], capture_output=True, text=True)
    [message] = done.stderr.splitlines()
    assert done.returncode and not done.stdout and re.search(r"`pip install 'spacy[<>][^ ;]+'`", message)
