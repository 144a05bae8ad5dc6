"""What the deployment promises, as far as can be checked without a Docker engine."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from typer.main import get_command

from luchs.cli import app
from redis_server import Redis, fetch_redis
from serving import luchs_serve

ROOT = Path(__file__).resolve().parents[2]
TEXT = (ROOT / "deploy/compose.yaml").read_text()
COMPOSE = yaml.safe_load(TEXT)
SERVICES = COMPOSE["services"]
OURS = {name: service for name, service in SERVICES.items() if "build" in service}
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
    "packages"
]
SUBSTITUTION = re.compile(r"\$\{(\w+):([-?])([^}]*)\}")


def environment_of(service):
    """As Compose makes it when only the required variables are set."""
    return {
        name: SUBSTITUTION.sub(lambda found: found[3] if found[2] == "-" else found[1].lower() * 2, value)
        for name, value in service["environment"].items()
    }


def is_healthy(name, **variables):
    check = SERVICES[name]["healthcheck"]["test"].replace("$$", "$")
    path = os.pathsep.join([str(Path(sys.executable).parent), str(fetch_redis().parent), os.defpath])
    environment = {name: str(value) for name, value in variables.items()} | {"PATH": path}
    return not subprocess.run(check, shell=True, env=environment, capture_output=True).returncode


def test_only_the_api_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"api": ["${API_ADDRESS:-127.0.0.1:8000}:" + SERVICES["api"]["environment"]["LUCHS_PORT"]]}
    assert COMPOSE["networks"]["inside"]["internal"]
    assert {name for name, service in SERVICES.items() if service["networks"] != ["inside"]} == {"api", "crawler"}


def test_no_secret_has_a_default():
    example = dict(re.findall(r"^(\w+)=(.*)", (ROOT / "deploy/.env.example").read_text(), re.MULTILINE))
    used = SUBSTITUTION.findall(TEXT)
    assert len(used) == TEXT.count("${")
    assert example == {name: "" for name, _, _ in used}
    secrets = {(name, kind) for name, kind, _ in used if re.search("PASSWORD|KEY", name)}
    assert {name for name, kind in secrets if kind != "?"} == {"LUCHS_READ_KEYS", "LUCHS_WRITE_KEYS"}
    assert "${LUCHS_READ_KEYS:-}" in TEXT
    for service in SERVICES.values():
        for name, value in service["environment"].items():
            is_unset_by_default = value == f"${{{name}:-}}"
            assert ":?" in value or is_unset_by_default or not re.search("PASSWORD|KEY|AUTH|BROKER|INDEX", name), name


def test_the_stores_ask_for_passwords_and_keep_their_data():
    assert SERVICES["elasticsearch"]["environment"]["xpack.security.enabled"] == "true"
    _, *arguments = SERVICES["redis"]["command"]
    settings = dict(zip(arguments[::2], arguments[1::2], strict=True))
    assert settings.pop("--requirepass").startswith("${REDIS_PASSWORD:?")
    assert settings == {"--appendonly": "yes", "--maxmemory-policy": "noeviction"}
    for service in SERVICES.values():
        assert service["volumes"][0].split(":")[0] in COMPOSE["volumes"]
        assert service["healthcheck"]["test"] and service["restart"] == "unless-stopped"


def test_luchs_is_not_root_and_shares_one_home():
    assert re.search(r"^USER [1-9]\d*:[1-9]\d*$", DOCKERFILE.rpartition("\nFROM ")[2], re.MULTILINE)
    home = re.search(r"LUCHS_HOME=(\S+)", DOCKERFILE)[1]
    for service in OURS.values():
        assert service["volumes"] == [f"home:{home}"] and "user" not in service


def test_the_build_sees_the_packages_and_nothing_else():
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    kept = {rule[1:] for rule in rules if rule.startswith("!")}
    assert "*" in rules
    needed = [ROOT / "pyproject.toml", ROOT / "README.md", *(ROOT / package for package in PACKAGES)]
    linked = [path.resolve() for folder in needed for path in folder.rglob("*") if path.is_symlink()]
    assert kept == {path.relative_to(ROOT).parts[0] for path in needed + linked}


def test_workers_have_a_key_that_only_reads():
    api, worker = environment_of(SERVICES["api"]), environment_of(SERVICES["worker"])
    assert worker["LUCHS_API_KEY"] in api["LUCHS_READ_KEYS"].split(",")
    assert [name for name in OURS if "LUCHS_ADMIN_KEYS" in OURS[name]["environment"]] == ["api"]


@pytest.mark.parametrize("name", OURS)
def test_the_command_line_takes_the_command_and_its_variables(name, monkeypatch):
    for variable, value in environment_of(OURS[name]).items():
        monkeypatch.setenv(variable, value)
    command, *arguments = OURS[name]["command"]
    given = get_command(app).commands[command].make_context(command, arguments).params
    assert given["broker"] == os.environ["LUCHS_BROKER"] and given["log_format"] == "json"
    assert name == "api" or str(given["heartbeat"]) == os.environ["LUCHS_HEARTBEAT"]


def test_every_variable_is_read():
    commands = [get_command(app).commands[service["command"][0]] for service in OURS.values()]
    options = {parameter.envvar for command in commands for parameter in command.params}
    source = "".join(file.read_text() for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    unread = {name for name in re.findall(r"LUCHS_\w+", TEXT) if name not in options and f'"{name}"' not in source}
    assert not unread


@pytest.mark.parametrize("name", ["worker", "crawler", "scheduler"])
def test_a_heartbeat_must_be_recent(name, tmp_path):
    heartbeat = tmp_path / "heartbeat"
    assert not is_healthy(name, LUCHS_HEARTBEAT=heartbeat)
    heartbeat.touch()
    assert is_healthy(name, LUCHS_HEARTBEAT=heartbeat)
    os.utime(heartbeat, (0, heartbeat.stat().st_mtime - 150))
    assert not is_healthy(name, LUCHS_HEARTBEAT=heartbeat)


def test_a_new_api_is_healthy_before_it_is_ready(tmp_path):
    with luchs_serve(LUCHS_HOME=str(tmp_path), LUCHS_READ_KEYS="k" * 16) as server:
        assert server.get("/readyz").status_code == 503
        assert is_healthy("api", LUCHS_PORT=server.base_url.port)
    assert not is_healthy("api", LUCHS_PORT=server.base_url.port)


def test_redis_is_healthy_only_with_its_password(tmp_path, monkeypatch):
    with Redis(tmp_path, password="right") as redis:
        check = SERVICES["redis"]["healthcheck"]
        monkeypatch.setitem(check, "test", check["test"].replace("redis-cli", f"redis-cli -p {redis.port}"))
        assert is_healthy("redis", REDISCLI_AUTH="right")
        assert not is_healthy("redis", REDISCLI_AUTH="wrong")
