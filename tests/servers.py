"""What the tests' real servers share: programs fetched from conda-forge on first use, and free ports."""

import asyncio
import fcntl
import socket
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / ".servers"


def fetch(package, version, alone=False, folder=None):
    """The folder in which the package is installed: with all that it needs, or `alone` with Python."""
    prefix, mark = FOLDER / (folder or package), FOLDER / f"{package}-{version}.installed"
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / f"{package}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not mark.exists():
            asyncio.run(_install(package, version, prefix, alone))
            mark.touch()
    return prefix


async def _install(package, version, prefix, alone):
    import rattler

    wanted = [f"{package} {version}.*"]
    packages = await rattler.solve(["conda-forge"], wanted, virtual_packages=rattler.VirtualPackage.detect())
    packages = [each for each in packages if not alone or each.name.normalized in (package, "python")]
    await rattler.install(packages, prefix, show_progress=False)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
