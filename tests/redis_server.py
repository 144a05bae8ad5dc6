"""A real Redis on the loopback interface, fetched from conda-forge on first use.

python tests/redis_server.py    # only fetch it
"""

import subprocess
import time

import redis

from servers import fetch, free_port

STARTUP_SECONDS = 60


def fetch_redis():
    return fetch("redis-server", "8") / "bin/redis-server"


class Redis:
    """It can be killed and started again on its port. A persistent one then still holds all that it acknowledged."""

    def __init__(self, folder, port=None, persistent=True, password=None):
        self.folder, self.port, self.persistent, self.password = folder, port or free_port(), persistent, password
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}/0"
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = {
            "bind": "127.0.0.1",
            "port": self.port,
            "requirepass": self.password or "",
            "maxmemory-policy": "noeviction",
            "save": "",
            "appendonly": "yes" if self.persistent else "no",
        }
        # Settings go through stdin, since every user of the machine can read a command line.
        with (self.folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [fetch_redis(), "-"], cwd=self.folder, stdin=subprocess.PIPE, stdout=log, stderr=log, process_group=0
            )
        try:
            with self._process.stdin as stdin:
                stdin.write("".join(f'{name} "{value}"\n' for name, value in settings.items()).encode())
            self._wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def _wait_until_ready(self):
        deadline = time.monotonic() + STARTUP_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            if "Ready to accept connections" in (self.folder / "log").read_text():
                return
            time.sleep(0.02)
        raise RuntimeError(f"Redis did not start:\n{(self.folder / 'log').read_text()[-4000:]}")


if __name__ == "__main__":
    fetch_redis()
