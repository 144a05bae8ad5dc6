"""Run the Luchs services of compose.yaml on this machine, with OpenSearch and Redis, until interrupted."""

import argparse
import json
import os
import secrets
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from opensearch import OpenSearch  # noqa: E402
from redis_server import Redis  # noqa: E402
from servers import free_port  # noqa: E402

STARTUP_SECONDS = 180
SECONDS_TO_FINISH = 30


class Service:
    """One of Luchs's processes, with the command and the health check that Compose gives it."""

    def __init__(self, name, definition, folder, settings):
        self.name, self._log, heartbeat = name, folder / f"{name}.log", folder / f"{name}.heartbeat"
        heartbeat.unlink(missing_ok=True)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
        self._environment = os.environ | settings | {"PATH": path, "LUCHS_HEARTBEAT": str(heartbeat)}
        self._check = definition["healthcheck"]["test"].replace("$$", "$")
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                ["luchs", *definition["command"]], env=self._environment, stderr=log, process_group=0
            )

    def require_running(self):
        if self.process.poll() is not None:
            self._fail(f"ended with status {self.process.returncode}")

    def wait_until_healthy(self):
        deadline = time.monotonic() + STARTUP_SECONDS
        while subprocess.run(self._check, shell=True, env=self._environment, capture_output=True).returncode:
            self.require_running()
            if time.monotonic() > deadline:
                self._fail("did not become healthy")
            time.sleep(0.25)

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _fail(self, cause):
        sys.exit(f"The {self.name} {cause}. {self._log} ends with:\n{self._log.read_text()[-2000:]}")


def write_privately(path, text):
    path.touch(mode=0o600)
    path.write_text(text)


def lasting_choices(folder):
    """Made once, since callers keep the keys, and schedules the index's URL."""
    if not (path := folder / "choices.json").exists():
        keys = {name: secrets.token_hex(24) for name in ("read_key", "admin_key", "redis_password")}
        write_privately(path, json.dumps(keys | {"redis_port": free_port(), "engine_port": free_port()}))
    return json.loads(path.read_text())


def require_free(port, way_out):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except (OSError, OverflowError):
        sys.exit(f"Cannot listen on port {port}. Stop what uses it, or {way_out}.")


def finish(services):
    """Another Ctrl-C cuts this short."""
    for service in services:
        service.process.terminate()
    deadline = time.monotonic() + SECONDS_TO_FINISH
    while time.monotonic() < deadline and any(service.process.poll() is None for service in services):
        time.sleep(0.1)


def run(folder, port):
    (folder / "home").mkdir(parents=True, exist_ok=True)
    chosen, url = lasting_choices(folder), f"http://127.0.0.1:{port}"
    require_free(port, "choose another: make stack PORT=8001")
    for name in ("redis_port", "engine_port"):
        require_free(chosen[name], f"change {name} in {folder / 'choices.json'}")
    definitions = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]

    with ExitStack() as running:
        print("Starting OpenSearch and Redis…", flush=True)
        engine = running.enter_context(OpenSearch(folder / "opensearch", chosen["engine_port"]))
        redis = running.enter_context(Redis(folder / "redis", chosen["redis_port"], password=chosen["redis_password"]))
        shared = {
            "LUCHS_HOME": str(folder / "home"),
            "LUCHS_BROKER": redis.url,
            "LUCHS_INDEX": f"opensearch+{engine.url}/lists",
            "LUCHS_API_KEY": chosen["read_key"],
            "LUCHS_ADMIN_KEYS": chosen["admin_key"],
        }
        write_privately(folder / "env", "".join(f"export {name}={shlex.quote(shared[name])}\n" for name in shared))
        settings = shared | {
            "LUCHS_HOST": "127.0.0.1",
            "LUCHS_PORT": str(port),
            "LUCHS_MODEL": str(folder / "home/models/default"),
            "LUCHS_LEXICON_API": url,
            "LUCHS_READ_KEYS": chosen["read_key"],
        }
        services = []
        for name, definition in definitions.items():
            if "build" in definition:
                services.append(Service(name, definition, folder, settings))
                running.callback(services[-1].kill)
        running.callback(finish, services)
        for service in services:
            service.wait_until_healthy()
        print(instructions(folder, url), flush=True)
        while True:
            for service in services:
                service.require_running()
            time.sleep(1)


def instructions(folder, url):
    place = shlex.quote(os.path.relpath(folder))
    return f"""Luchs is at {url}, and Ctrl-C stops it. In another terminal:

  . .venv/bin/activate; . {place}/env
  luchs lists add examples/lists.jsonl
  luchs train examples/records.jsonl --model "$LUCHS_HOME/models/default" --queue
  curl -H "Authorization: Bearer $LUCHS_ADMIN_KEYS" {url}/v1/jobs
  tail -f {place}/*.log"""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where data, keys and logs are kept")
    parser.add_argument("port", type=int, help="the API's port")
    arguments = parser.parse_args()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit())
    run(arguments.folder.resolve(), arguments.port)
