"""The routes that manage recurring crawls."""

from datetime import UTC, datetime

from msgspec import Struct, structs
from starlette.requests import Request

from luchs.jobs.queue import Queue
from luchs.jobs.requests import CrawlRequest
from luchs.jobs.schedules import Schedule
from luchs.server.queueing import Queueing, admin_operation
from luchs_lexicon_api.operations import Operation


class NewSchedule(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    cron: str
    timezone: str = "UTC"
    crawl: CrawlRequest


class Schedules(Struct):
    schedules: list[Schedule]


_NEW = NewSchedule(name="weekly", cron="30 2 * * MON", crawl=CrawlRequest(urls=["https://lists.example/"]))
_SCHEDULE = Schedule(**structs.asdict(_NEW), next_run=datetime(2030, 1, 7, 2, 30, tzinfo=UTC), trusted=False)


class ScheduleRoutes:
    def __init__(self, queueing: Queueing) -> None:
        self._run, self._confinement = queueing.run, queueing.confinement

    def operations(self) -> list[Operation]:
        show = admin_operation(
            path="/v1/schedules/{name}",
            summary="Give a schedule, with its last and next run",
            handler=self._show,
            gives=Schedule,
            answer_example=_SCHEDULE,
        )
        post = structs.replace(show, method="POST")
        return [
            admin_operation(
                path="/v1/schedules",
                summary="Schedule a crawl",
                handler=self._add,
                takes=NewSchedule,
                gives=Schedule,
                status=201,
                request_example=_NEW,
                answer_example=_SCHEDULE,
            ),
            admin_operation(
                path="/v1/schedules",
                summary="List the schedules, by name",
                handler=self._list,
                gives=Schedules,
                answer_example=Schedules([_SCHEDULE]),
            ),
            show,
            structs.replace(post, path=f"{show.path}/pause", summary="Pause a schedule", handler=self._pause),
            structs.replace(post, path=f"{show.path}/resume", summary="Resume a schedule", handler=self._resume),
            admin_operation(
                path=show.path, method="DELETE", summary="Remove a schedule", handler=self._remove, status=204
            ),
        ]

    async def _add(self, request: Request, new: NewSchedule) -> Schedule:
        def work(queue: Queue) -> Schedule:
            crawl = self._confinement.confined(new.crawl)
            return queue.schedules.add(new.name, new.cron, crawl, timezone=new.timezone, trusted=False)

        return await self._run(work)

    async def _list(self, request: Request, body: None) -> Schedules:
        return Schedules(await self._run(lambda queue: queue.schedules.list()))

    async def _show(self, request: Request, body: None) -> Schedule:
        return await self._run(lambda queue: queue.schedules.get(request.path_params["name"]))

    async def _pause(self, request: Request, body: None) -> Schedule:
        return await self._run(lambda queue: queue.schedules.pause(request.path_params["name"]))

    async def _resume(self, request: Request, body: None) -> Schedule:
        return await self._run(lambda queue: queue.schedules.resume(request.path_params["name"]))

    async def _remove(self, request: Request, body: None) -> None:
        await self._run(lambda queue: queue.schedules.remove(request.path_params["name"]))
