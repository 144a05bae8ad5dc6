"""A Celery worker that takes pieces, and does the upkeep between them."""

import fcntl
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from celery import bootsteps, signals

from luchs.jobs import upkeep
from luchs.jobs.broker import TASK, Broker, log, queue_name
from luchs.jobs.ledger import Ledger
from luchs.jobs.pieces import Piece
from luchs.jobs.presence import attendance, holding
from luchs.jobs.working import work_on
from luchs_corpus.code_version import code_version
from luchs_corpus.errors import LuchsError, explained
from luchs_corpus.parallel import available_cores

SECONDS_BETWEEN_CLEARINGS = 3600


def work(broker: Broker, lanes: list[str], processes: int | None, keep_days: float, heartbeat: Path | None) -> int:
    """Until SIGTERM, which lets running pieces finish. Gives the exit status."""
    broker.check_url()
    ledger, app = Ledger(), broker.app
    queues = [queue_name(lane, version) for lane in lanes for version in (None, code_version())]
    with ledger.reading():  # A ledger that cannot be used is refused now.
        pass

    def piece(**message: Any) -> None:
        try:
            work_on(Piece(**message), broker)
        except (LuchsError, OSError) as error:  # The ledger could not be told; upkeep will send the piece again.
            log.error("%s", explained(error))

    class Upkeep(bootsteps.StartStopStep):  # type: ignore[misc]
        """Runs on the consumer's timer, which goes only while the broker is connected."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        cleared, timer = 0.0, None

        def start(self, consumer: Any) -> None:
            self.timer = consumer.timer.call_repeatedly(upkeep.SECONDS_BETWEEN_ROUNDS, self.round)
            log.info("Ready for %s, on code version %s.", " and ".join(lanes), code_version())

        def stop(self, consumer: Any) -> None:
            if self.timer:
                self.timer.cancel()

        def round(self) -> None:
            try:
                if time.time() - self.cleared > SECONDS_BETWEEN_CLEARINGS:
                    self.cleared = time.time()
                    upkeep.clear(ledger, keep_days)
                ledger.make_room()
                upkeep.resend(ledger, broker, lanes)
                if heartbeat:
                    heartbeat.touch()
            except (LuchsError, OSError) as error:
                log.warning("%s", explained(error))

    app.task(piece, name=TASK)
    app.steps["consumer"].add(Upkeep)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Keeps Celery from replacing our handlers.
    with ExitStack() as stack:
        for queue in queues:
            stack.enter_context(holding(attendance(ledger, queue), fcntl.LOCK_SH))
        worker = app.Worker(
            queues=queues,
            concurrency=processes or available_cores(),
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        worker.start()
    return int(worker.exitcode or 0)
