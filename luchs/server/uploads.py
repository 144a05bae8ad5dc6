"""The route by which a caller without a shell gets a file into LUCHS_HOME."""

import shutil
from asyncio import to_thread
from collections.abc import AsyncIterator

from msgspec import Struct
from starlette.requests import Request

from luchs.jobs.paths import portable
from luchs.jobs.uploads import Upload, uploads_folder
from luchs.server.confinement import LONGEST_NAME, NAME_RULE, is_plain_name
from luchs.server.queueing import Queueing, admin_operation
from luchs_lexicon_api.errors import Code, Refusal
from luchs_lexicon_api.operations import File, Operation, stated_length


class Uploaded(Struct):
    """`path` is what a job's `inputs` take."""

    path: str
    size: int


class UploadRoute:
    def __init__(self, queueing: Queueing) -> None:
        self._queueing = queueing

    def operation(self) -> Operation:
        return admin_operation(
            path="/v1/uploads/{name}",
            method="PUT",
            summary="Store a file for jobs to read; the end of its name tells its kind",
            handler=self._upload,
            takes=File,
            gives=Uploaded,
            status=201,
            answer_example=Uploaded("uploads/5d41402abc4b2a76b9719d911017c592/records.jsonl", 48_213),
            parameters={"name": {"type": "string", "maxLength": LONGEST_NAME, "examples": ["records.jsonl"]}},
        )

    async def _upload(self, request: Request, chunks: AsyncIterator[bytes]) -> Uploaded:
        self._queueing.require_broker()
        if not is_plain_name(name := request.path_params["name"]):
            raise Refusal(Code.invalid, f"A file's name must be {NAME_RULE}.")
        upload, size = await to_thread(Upload, name), 0
        try:
            free = (await to_thread(shutil.disk_usage, uploads_folder())).free
            if stated_length(request) > free:
                raise Refusal(Code.disk_full, f"The server's disk has room for only {free:,} bytes. Make more.")
            # A thread for each write, not for the whole upload, so that a slow sender holds none.
            async for chunk in chunks:
                await to_thread(upload.write, chunk)
                size += len(chunk)
            return Uploaded(portable(await to_thread(upload.keep)), size)
        finally:
            await to_thread(upload.close)
