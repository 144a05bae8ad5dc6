"""Answers that are too large to hold in memory."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import BinaryIO
from urllib.parse import quote

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

MEDIA_TYPE = "application/octet-stream"
CHUNK_BYTES = 1 << 20


class Download(StreamingResponse):
    """Bytes and files, one after another. The files are open already, so replacing them changes nothing."""

    def __init__(self, name: str, parts: Sequence[bytes | BinaryIO]) -> None:
        self._parts = parts
        headers = {
            "content-length": str(sum(map(size_of, parts))),
            "content-disposition": f'attachment; filename="{quote(name)}"',
        }
        super().__init__(self._chunks(), headers=headers, media_type=MEDIA_TYPE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            for part in self._parts:
                if not isinstance(part, bytes):
                    part.close()

    def _chunks(self) -> Iterator[bytes]:
        for part in self._parts:
            yield from [part] if isinstance(part, bytes) else iter(partial(part.read, CHUNK_BYTES), b"")


def size_of(part: bytes | BinaryIO) -> int:
    return len(part) if isinstance(part, bytes) else os.fstat(part.fileno()).st_size
