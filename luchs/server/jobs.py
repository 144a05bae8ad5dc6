"""The routes that submit and manage jobs."""

import re
from datetime import UTC, datetime

from msgspec import Struct
from starlette.requests import Request

from luchs.jobs import admission
from luchs.jobs.job import Job, State
from luchs.jobs.queue import LONGEST_KEY, Queue
from luchs.jobs.requests import JobRequest, TrainRequest
from luchs.server.queueing import Queueing, admin_operation
from luchs.server.results import result_of
from luchs_corpus.errors import SettingError, StoreError, require_known
from luchs_lexicon_api.downloads import Download
from luchs_lexicon_api.operations import File, Handler, Operation

DEFAULT_LISTED, MOST_LISTED = 100, 1000
KEY_HEADER = "Idempotency-Key"

_REQUEST = TrainRequest(inputs=["uploads/5d41402abc4b2a76b9719d911017c592/records.jsonl"], model="models/mountains")
_JOB = Job(id="3f9c2a71b0de", kind="train", submitted=datetime(2030, 1, 7, 9, tzinfo=UTC), request=_REQUEST)
_FILTERS: dict[str, dict[str, object]] = {
    "state": {"type": "string", "enum": list(State)},
    "limit": {"type": "integer", "minimum": 1, "maximum": MOST_LISTED, "default": DEFAULT_LISTED},
}


class Jobs(Struct):
    jobs: list[Job]


class JobRoutes:
    def __init__(self, queueing: Queueing) -> None:
        self._run, self._confinement = queueing.run, queueing.confinement

    def operations(self) -> list[Operation]:
        about_one: list[tuple[str, str, str, Handler]] = [
            ("GET", "", "Give a job's state, progress, counts, errors and result", self._show),
            ("POST", "/cancel", "Cancel a job", self._cancel),
            ("DELETE", "", "Cancel a job; its record stays", self._cancel),
            ("POST", "/retry", "Run a failed, incomplete or cancelled job again", self._retry),
        ]
        return [
            admin_operation(
                path="/v1/jobs",
                summary="Queue a job; paths start from LUCHS_HOME",
                handler=self._submit,
                takes=JobRequest,
                gives=Job,
                status=202,
                request_example=_REQUEST,
                answer_example=_JOB,
                headers={KEY_HEADER: {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY}},
            ),
            admin_operation(
                path="/v1/jobs",
                summary="List jobs, the newest first",
                handler=self._list,
                gives=Jobs,
                answer_example=Jobs([_JOB]),
                parameters=_FILTERS,
            ),
            *(
                admin_operation(
                    path="/v1/jobs/{id}" + verb,
                    method=method,
                    summary=summary,
                    handler=handler,
                    gives=Job,
                    answer_example=_JOB,
                )
                for method, verb, summary, handler in about_one
            ),
            admin_operation(
                path="/v1/jobs/{id}/result",
                summary="Download the facts, a crawl's hosts, or the model as a tar archive",
                handler=self._result,
                gives=File,
            ),
        ]

    async def _submit(self, request: Request, asked: JobRequest) -> Job:
        key = request.headers.get(KEY_HEADER)

        def work(queue: Queue) -> Job:
            with queue.ledger.reading() as records:
                earlier = next((entry.job.request for entry in records.entries("key = ?", key)), None)
            confined = self._confinement.confined(asked, earlier)
            if not earlier:
                _admit(confined)
            return queue.submit(confined, key=key, trusted=False)

        return await self._run(work)

    async def _list(self, request: Request, body: None) -> Jobs:
        state, limit = request.query_params.get("state"), request.query_params.get("limit", str(DEFAULT_LISTED))
        require_known("state", [] if state is None else [state[:100]], list(State), "jobs")
        if not (re.fullmatch("[0-9]{1,9}", limit) and 1 <= int(limit) <= MOST_LISTED):
            raise SettingError(f"`limit` is a whole number from 1 to {MOST_LISTED:,}.")
        return Jobs(await self._run(lambda queue: queue.jobs(State(state) if state else None, int(limit))))

    async def _show(self, request: Request, body: None) -> Job:
        return await self._run(lambda queue: queue.job(request.path_params["id"]))

    async def _cancel(self, request: Request, body: None) -> Job:
        return await self._run(lambda queue: queue.cancel(request.path_params["id"]))

    async def _retry(self, request: Request, body: None) -> Job:
        return await self._run(lambda queue: queue.retry(request.path_params["id"]))

    async def _result(self, request: Request, body: None) -> Download:
        return await self._run(lambda queue: result_of(queue, request.path_params["id"]))


def _admit(request: JobRequest) -> None:
    """A folder that is not a model is the caller's mistake, whereas the queue's own StoreErrors are the server's."""
    try:
        admission.check(request)
    except StoreError as error:
        raise SettingError(str(error)) from None
