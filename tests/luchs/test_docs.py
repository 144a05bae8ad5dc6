"""The README and the manual: their examples run as written, their commands parse and their links lead somewhere.

Blocks marked `console` need files or servers that we don't ship, so they are only parsed.
"""

import csv
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from command_line import LUCHS, commands_under, parse
from redis_server import fetch_redis
from samples import EXAMPLES
from servers import free_port

ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), EXAMPLES / "README.md"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FIRST_TASKS = [ROOT / f"docs/start-{task}.md" for task in ("lexicons", "extractors", "jobs")]
PATIENCE = 300


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, *languages):
    return [(language, code) for language, code in BLOCK.findall(page.read_text()) if language in languages]


def script_of(page):
    return "".join(
        code if language == "sh" else f"python -c {shlex.quote(code)}\n"
        for language, code in blocks(page, "sh", "python")
        if not code.startswith("make ")
    )


def paste(page, folder, *programs, **variables):
    """Runs the page's blocks in one shell, and gives the JSON objects that they print."""
    (folder / "examples").symlink_to(EXAMPLES)
    path = os.pathsep.join([*(str(Path(each).parent) for each in (sys.executable, *programs)), os.environ["PATH"]])
    settings = os.environ | {"PATH": path, "LUCHS_HOME": str(folder / "home")}
    settings |= {name: str(value) for name, value in variables.items()}
    command = ["bash", "-exo", "pipefail", "-c", script_of(page)]
    # Files, since a server that is left running would hold a pipe open.
    with (folder / "stdout").open("w") as stdout, (folder / "stderr").open("w") as stderr:
        shell = subprocess.Popen(command, cwd=folder, env=settings, stdout=stdout, stderr=stderr, process_group=0)
    with suppress(subprocess.TimeoutExpired):
        shell.wait(PATIENCE)
    with suppress(ProcessLookupError):
        os.killpg(shell.pid, signal.SIGKILL)
    assert shell.wait() == 0, (folder / "stderr").read_text()[-4000:]
    lines = (folder / "stdout").read_text().splitlines()
    return [json.loads(line) for line in lines if line.startswith('{"')]


def rows_of(file):
    return list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))


@for_each([page for page in PAGES if script_of(page) and page not in FIRST_TASKS])
def test_examples_run(page, tmp_path):
    paste(page, tmp_path)


def test_a_developer_gets_lexicons_over_http(tmp_path):
    _, expansion, steered, tiers, *_ = paste(FIRST_TASKS[0], tmp_path, PORT=free_port())
    assert len(expansion["phrases"]) == len(steered["phrases"]) == 5 and len(tiers["tiers"]) == 4
    countries = (tmp_path / "countries.txt").read_text().splitlines()
    assert {"France", "Andorra", "Germany"} <= set(countries) and "Nepal" not in countries


def test_a_data_scientist_extracts_from_a_table_and_fills_it(tmp_path):
    paste(FIRST_TASKS[1], tmp_path)
    kettle, table = rows_of(tmp_path / "wide.csv")
    assert {
        "Brand": "Voltix",
        "Colour": "teal",
        "Weight (kg)": "1.1 kg",
        "Origin": "Portugal",
    }.items() <= kettle.items()
    assert {"Brand": "Brio", "Material": "bamboo", "Warranty": "3 years"}.items() <= table.items()
    assert "Price" not in kettle
    assert all(row["Title"].startswith(row["Brand"] or "?") for row in rows_of(tmp_path / "filled.csv"))


def test_operations_schedule_a_crawl_and_replace_a_worker(tmp_path):
    printed = paste(FIRST_TASKS[2], tmp_path, fetch_redis(), REDIS_PORT=free_port(), SITE_PORT=free_port())
    [expansion] = [each for each in printed if "phrases" in each]
    assert {each["phrase"] for each in expansion["phrases"]} == {"Douro", "Loire", "Rhine"}
    assert {each["kind"] for each in printed if each.get("state") == "succeeded"} == {"crawl", "train", "extract"}
    assert (tmp_path / "facts.jsonl").read_text()


def luchs_commands(code):
    """The words after each `luchs` that begins a command. Options in square brackets count."""
    code = re.sub(r"\[(--[^\]]*)\]", r"\1", code.replace("\\\n", " "))
    begins = r"(?:^|[&|;(]|exec api)[ $]*(?:\w+=\S+ +)*"
    for words in re.findall(begins + r"luchs ([^\n&|;<>)]*)", code, re.MULTILINE):
        yield shlex.split(words.rstrip("'") if words.count("'") % 2 else words, comments=True)


def test_commands_are_found_wherever_a_shell_would_run_them():
    code = "$ A=b luchs x \\\n  [--y 'z z'] # c\n$ luchs serve & luchs worker > log\n$ cp luchs there\nluchs demo"
    assert list(luchs_commands(code)) == [["x", "--y", "z z"], ["serve"], ["worker"], ["demo"]]


@for_each([page for page in PAGES if blocks(page, "console")])
def test_the_parser_accepts_the_commands_that_are_not_run(page):
    for _, code in blocks(page, "console"):
        for words in luchs_commands(code):
            parse(words)


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    for link in re.findall(r"\]\((?!\w+:)([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@for_each(PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{target.name} has no #{anchor}"


def test_the_readme_links_to_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links_of(PAGES[0])}


def test_the_settings_page_has_every_variable_that_is_not_named_after_an_option():
    options = [each for _, command in commands_under(LUCHS) for each in command.params]
    named_after = {f"LUCHS_{each.opts[0].lstrip('-').upper().replace('-', '_')}" for each in options}
    sources = [*ROOT.glob("luchs/**/*.py"), *ROOT.glob("*/luchs_*/**/*.py")]
    variable = re.compile(r"\bLUCHS_[A-Z_]*[A-Z]\b")
    read = {name for source in sources for name in variable.findall(source.read_text())}
    documented = set(variable.findall((ROOT / "docs/settings.md").read_text()))
    assert documented - named_after == read - named_after
