"""Inputs that were no file under LUCHS_HOME until a job needed them."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from xxhash import xxh3_128

from luchs.settings import home
from luchs_corpus.atomic import replacing


def uploads_folder() -> Path:
    return home().absolute() / "uploads"


def store(name: str, chunks: Iterable[bytes]) -> Path:
    """Its folder is named after its content, so that sending it twice makes the same request."""
    aside, digest = uploads_folder() / f".{secrets.token_hex(8)}", xxh3_128()
    aside.mkdir(parents=True)
    try:
        with replacing(aside / name) as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
        folder = uploads_folder() / digest.hexdigest()
        folder.mkdir(exist_ok=True)
        if not (folder / name).exists():
            (aside / name).replace(folder / name)
        os.utime(folder)
        return folder / name
    finally:
        shutil.rmtree(aside)
