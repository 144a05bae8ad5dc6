"""What the routes of jobs, schedules and uploads share."""

from collections.abc import Callable
from functools import partial

from luchs.indexes import Index
from luchs.jobs.queue import Queue
from luchs.server.confinement import Confinement
from luchs_corpus.errors import LuchsError
from luchs_lexicon_api.errors import Code, Refusal, log
from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.lanes import Lane, Result
from luchs_lexicon_api.operations import Operation

admin_operation = partial(Operation, role=Role.ADMIN)


class Queueing:
    """Without a broker it makes no ledger, and does not import Celery."""

    def __init__(self, broker: str | None, index: Index, lexicon_api: str | None) -> None:
        if lexicon_api:
            from luchs_lexicon_api.asking import checked_url

            lexicon_api = checked_url(lexicon_api)
        self.confinement = Confinement(index, lexicon_api)
        self._queue = Queue(broker) if broker else None
        if self._queue:
            self._queue.broker  # noqa: B018  (a URL that is not Redis's is refused at the start)
        # A lane of its own, so that a broker that hangs holds up no lexicon.
        self._lane = Lane(threads=8, room=256)

    def require_broker(self) -> Queue:
        if not self._queue:
            raise Refusal(Code.unavailable, "The server takes no jobs. It needs --broker or LUCHS_BROKER.")
        return self._queue

    async def run(self, work: Callable[[Queue], Result]) -> Result:
        return await self._lane.run(partial(work, self.require_broker()))

    def counts(self) -> dict[str, int]:
        """Of jobs, by state. Empty if the ledger cannot be read, so that the other metrics still come."""
        try:
            with self.require_broker().ledger.reading() as records:
                return {state.value: count for state, count in records.counts().items()}
        except (LuchsError, OSError) as error:
            log.warning("%s", error)
            return {}
