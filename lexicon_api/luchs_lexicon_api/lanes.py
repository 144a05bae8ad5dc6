"""Threads for the work of requests, so that the event loop stays free and short work never queues behind long."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from luchs_lexicon_api.errors import Code, Refusal

Result = TypeVar("Result")


class Lane:
    """Works on `threads` requests at once, and refuses more than `room` in all, since each holds memory."""

    def __init__(self, threads: int, room: int) -> None:
        self._pool, self._room = ThreadPoolExecutor(threads), room

    async def run(self, work: Callable[[], Result]) -> Result:
        if not self._room:
            raise Refusal(Code.unavailable, "The server is busy with requests like this one. Ask again shortly.")
        self._room -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        finally:
            self._room += 1


class Lanes:
    def __init__(self) -> None:
        self.short = Lane(threads=32, room=1024)
        self.long = Lane(threads=4, room=64)
