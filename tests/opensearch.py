"""A real OpenSearch on the loopback interface, fetched from conda-forge on first use.

python tests/opensearch.py                        # only fetch it
python tests/opensearch.py FOLDER PORT [HEAP]     # serve until interrupted, keeping the data in FOLDER
"""

import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from servers import fetch, free_port

STARTUP_SECONDS = 300
IS_ROOT = os.geteuid() == 0


def fetch_opensearch():
    return fetch("opensearch", "3")


class OpenSearch:
    """It refuses to run as root, and `nobody` may be unable to reach the checkout, so it runs from a copy."""

    def __init__(self, folder, port=None, heap="768m"):
        self.folder, self.port, self.heap = folder, port or free_port(), heap
        self.url = f"http://127.0.0.1:{self.port}"
        self._home = folder / "env/libexec/opensearch"
        self._account = pwd.getpwnam("nobody") if IS_ROOT else None
        if not self._home.exists():
            self._copy()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(self.folder / "env/lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": f"-Xms{self.heap} -Xmx{self.heap}",
            "OPENSEARCH_TMPDIR": str(self._home / "tmp"),
        }
        account = self._account
        identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if account else {}
        command = [self._home / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        with (self.folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                command, cwd=self._home, env=environment, stdout=log, stderr=log, process_group=0, **identity
            )
        try:
            self._wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def kill(self):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def wait(self):
        self._process.wait()

    def _copy(self):
        shutil.copytree(fetch_opensearch(), self.folder / "env", symlinks=True, copy_function=_link_or_copy)
        for name in ("plugins", "data", "logs", "tmp"):
            (self._home / name).mkdir(exist_ok=True)
        if self._account:
            for folder, _, _ in os.walk(self.folder):
                os.chown(folder, self._account.pw_uid, self._account.pw_gid)

    def _wait_until_ready(self):
        deadline = time.monotonic() + STARTUP_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                if httpx.get(f"{self.url}/_cluster/health?wait_for_status=yellow", trust_env=False).is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.5)
        raise RuntimeError(f"OpenSearch did not start:\n{(self.folder / 'log').read_text()[-4000:]}")


def _link_or_copy(source, target):
    """Files that all may read are linked, which is quick. The others are copied and opened up."""
    mode = Path(source).stat().st_mode
    if mode & 0o004 and Path(source).stat().st_dev == Path(target).parent.stat().st_dev:
        os.link(source, target)
    else:
        shutil.copyfile(source, target)
        Path(target).chmod(0o755 if mode & 0o100 else 0o644)


@contextmanager
def temporary_opensearch():
    # Root's own temporary folder may be closed to `nobody`.
    with (
        tempfile.TemporaryDirectory(prefix="luchs-opensearch-", dir="/tmp" if IS_ROOT else None) as folder,
        OpenSearch(Path(folder)) as server,
    ):
        yield server


if __name__ == "__main__":
    fetch_opensearch()
    if len(sys.argv) > 1:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with OpenSearch(Path(sys.argv[1]).resolve(), int(sys.argv[2]), *sys.argv[3:]) as server:
            print(f"Serving {server.url}", flush=True)
            server.wait()
