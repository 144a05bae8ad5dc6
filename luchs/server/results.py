"""A job's result as one file."""

import tarfile
import time

from luchs.jobs.queue import Queue
from luchs.server.confinement import stays_in_home
from luchs_corpus.errors import NotFoundError
from luchs_extractor.packing import mapped
from luchs_extractor.storage import MANIFEST, StoredModel
from luchs_lexicon_api.downloads import Download
from luchs_lexicon_api.errors import Code, Refusal


def result_of(queue: Queue, id: str) -> Download:
    path = queue.result_path(id)
    if not stays_in_home(path):
        raise Refusal(Code.forbidden, f"The result of job {id} is outside LUCHS_HOME, so it is not served.")
    if (path / MANIFEST).is_file():
        return Download(f"{path.name}.tar", _archive(path.name, StoredModel(path).files()))
    if path.is_file():
        return Download(path.name, [mapped(path)] if path.stat().st_size else [])
    raise NotFoundError(f"The result of job {id} has been moved or deleted. Submit the job again.")


def _archive(folder: str, files: dict[str, memoryview]) -> list[bytes | memoryview]:
    """A tar archive in parts. `tarfile.open` can only push its bytes, and a download pulls them."""
    parts: list[bytes | memoryview] = []
    for name, content in files.items():
        member = tarfile.TarInfo(f"{folder}/{name}")
        member.size, member.mtime = len(content), int(time.time())
        parts += [member.tobuf(), content, bytes(-member.size % tarfile.BLOCKSIZE)]
    return [*parts, bytes(2 * tarfile.BLOCKSIZE)]
