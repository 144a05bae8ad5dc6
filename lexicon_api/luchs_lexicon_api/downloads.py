"""Answers that are too large to hold in memory."""

from collections.abc import Sequence
from urllib.parse import quote

from starlette.responses import StreamingResponse

MEDIA_TYPE = "application/octet-stream"
CHUNK_BYTES = 1 << 20


class Download(StreamingResponse):
    """Bytes and mapped files, one after another. Replacing a file that is mapped changes nothing."""

    def __init__(self, name: str, parts: Sequence[bytes | memoryview]) -> None:
        headers = {
            "content-length": str(sum(map(len, parts))),
            "content-disposition": f'attachment; filename="{quote(name)}"',
        }
        chunks = (bytes(part[at : at + CHUNK_BYTES]) for part in parts for at in range(0, len(part), CHUNK_BYTES))
        super().__init__(chunks, headers=headers, media_type=MEDIA_TYPE)
