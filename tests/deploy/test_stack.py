import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from samples import EXAMPLES
from servers import free_port
from serving import PATIENCE, Server, eventually

ROOT = Path(__file__).resolve().parents[2]
STACK = [sys.executable, ROOT / "deploy/stack.py"]


@pytest.fixture
def folder():
    # Under root, OpenSearch runs as `nobody`, to whom pytest's folders are closed.
    with tempfile.TemporaryDirectory(prefix="luchs-stack-", dir="/tmp") as parent:
        Path(parent).chmod(0o755)
        yield Path(parent, "stack")


@contextmanager
def stack(folder, port):
    """Gives its process and the commands that it suggests."""
    environment = os.environ | {"LUCHS_LOG_FORMAT": "json", "LUCHS_JOBS": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*STACK, folder, str(port)], cwd=ROOT, env=environment, **pipes) as process:
        try:
            said = ""
            while "tail -f" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield process, re.findall(r"^  (.*)", said, re.MULTILINE)[:-1]
        finally:
            process.terminate()


def processes_of(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if str(folder) in (process / "environ").read_text(errors="replace") + str((process / "cwd").readlink()):
                found.append(int(process.name))
    return found


def test_a_taken_port_is_refused_at_once(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = subprocess.run([*STACK, folder, str(port)], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith(f"Cannot listen on port {port}.")


@pytest.mark.slow
def test_the_stack_trains_stops_and_resumes(folder):
    port = free_port()
    with stack(folder, port) as (process, commands), Server(f"http://127.0.0.1:{port}") as api:
        assert (folder / "env").stat().st_mode & 0o077 == 0
        assert api.get("/v1/jobs").status_code == 401
        script = "\n".join(commands).replace(".venv/bin", str(Path(sys.executable).parent))
        done = subprocess.run(["bash", "-ec", script], cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr
        assert '"succeeded"' in done.stdout.splitlines()[-1]
        api.wait_for(generation=1, model=True)
        key = json.loads((folder / "choices.json").read_text())["admin_key"]
        assert len(processes_of(folder)) >= 6
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
    eventually(lambda: not processes_of(folder))
    for name in ("api", "worker", "crawler", "scheduler"):
        entries = [json.loads(line) for line in (folder / f"{name}.log").read_text().splitlines()]
        assert entries and "ERROR" not in {entry["level"] for entry in entries}

    with stack(folder, port) as (process, _), Server(f"http://127.0.0.1:{port}") as api:
        api.headers["authorization"] = f"Bearer {key}"
        api.wait_for(generation=1, model=True)
        request = {"kind": "train", "inputs": ["records.jsonl"], "model": "models/other"}
        (folder / "home/records.jsonl").write_bytes((EXAMPLES / "records.jsonl").read_bytes())
        job = api.post("/v1/jobs", json=request).raise_for_status().json()["id"]
        eventually(lambda: api.get(f"/v1/jobs/{job}").json()["state"] not in ("queued", "running"))
        assert api.get(f"/v1/jobs/{job}").json()["state"] == "succeeded"
        assert 'luchs_http_requests_total{route="/v1/tiers/batch",status="200"}' in api.get("/metrics").text
