"""Celery on Redis, which carries pieces to workers. A message that it loses or repeats costs only a little time."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery
from kombu.exceptions import OperationalError
from msgspec import structs
from redis import RedisError

from luchs.jobs.ledger import Entry
from luchs.jobs.pieces import Piece
from luchs.jobs.requests import CrawlRequest, ListsRequest
from luchs_corpus.errors import SettingError, UnavailableError
from luchs_indexer.locations import shown_location

TASK = "luchs.piece"
WORK, CRAWLS = "work", "crawls"
# Upkeep sends a dead worker's pieces again within seconds, so Redis's own redelivery can be slow.
VISIBILITY_SECONDS = 6 * 3600
SOCKET_SECONDS = 10

log = logging.getLogger("luchs.jobs")


def lane_of(entry: Entry) -> str:
    """What writes to an index has a queue of its own, so that it neither waits for training nor holds it up."""
    return CRAWLS if isinstance(entry.job.request, CrawlRequest | ListsRequest) else WORK


def queue_name(lane: str, version: str | None) -> str:
    """Any worker may begin a job. Only those with the same code hear of its later pieces."""
    return ".".join(filter(None, ["luchs", lane, version]))


class Broker:
    def __init__(self, url: str | None = None) -> None:
        self._url = url or os.environ.get("LUCHS_BROKER", "")
        if not self._url.startswith(("redis://", "rediss://", "redis+socket://")):
            raise SettingError("Jobs need Redis. Set LUCHS_BROKER to its URL, such as redis://localhost:6379/0.")
        self.app = Celery("luchs", broker=self._url, set_as_current=False)
        self.app.conf.update(
            accept_content=["json"],
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_transport_options={
                "visibility_timeout": VISIBILITY_SECONDS,
                "socket_timeout": SOCKET_SECONDS,
                "socket_connect_timeout": SOCKET_SECONDS,
                "socket_keepalive": True,
            },
            task_acks_late=True,
            task_ignore_result=True,
            task_reject_on_worker_lost=True,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            # Free processes decide when to take a message. A count of unacknowledged ones would stop the worker for
            # good, if an acknowledgement failed while Redis was away.
            worker_disable_prefetch=True,
            worker_prefetch_multiplier=0,
            worker_enable_remote_control=False,
        )

    def check(self) -> None:
        with self._connection():
            pass

    def check_url(self) -> None:
        """For a process that waits for a Redis that is away, but would wait in vain for a mistyped one."""
        with suppress(UnavailableError):
            self.check()

    def send(self, entry: Entry, pieces: Sequence[Piece]) -> None:
        """If Redis is away, upkeep will send them later."""
        if not pieces:
            return
        queue = queue_name(lane_of(entry), entry.version)
        try:
            with self._connection() as connection:
                producer = self.app.amqp.Producer(connection, auto_declare=False)
                for piece in pieces:
                    self.app.send_task(TASK, kwargs=structs.asdict(piece), queue=queue, producer=producer, retry=False)
        except UnavailableError as error:
            log.warning("%s", error)

    def waiting(self, queue: str) -> int:
        with self._connection() as connection:
            return int(connection.default_channel.queue_declare(queue).message_count)

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        try:
            with self.app.connection_for_write() as connection:
                yield connection.ensure_connection(max_retries=0)
        except (OperationalError, RedisError, OSError) as error:
            cause = str(error).rstrip(".")
            raise UnavailableError(
                f"Cannot use the broker {shown_location(self._url)}: {cause}. Check LUCHS_BROKER and that Redis runs."
            ) from None
        except (TypeError, ValueError):  # Its text may quote the password.
            raise SettingError(
                "The broker's URL is malformed. Set LUCHS_BROKER to one such as redis://localhost:6379/0."
            ) from None
