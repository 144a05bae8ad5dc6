"""Writing one generation into a new index, and making sure that all of it arrived."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from luchs_corpus.errors import StoreError
from luchs_indexer.embedded import Snapshot
from luchs_indexer.engine.connection import Connection
from luchs_indexer.engine.documents import bulk_actions, index_definition

BYTES_PER_REQUEST = 4 << 20
REQUESTS_IN_FLIGHT = 2


def upload(connection: Connection, snapshot: Snapshot, index: str, generation: int) -> None:
    connection.request("PUT", f"/{index}", index_definition(snapshot, generation))
    with ThreadPoolExecutor(REQUESTS_IN_FLIGHT) as pool:
        sent: deque[Future[None]] = deque()
        for actions in _requests(bulk_actions(snapshot)):
            if len(sent) == REQUESTS_IN_FLIGHT:
                sent.popleft().result()
            sent.append(pool.submit(connection.write, index, actions))
        for request in sent:
            request.result()

    connection.request("POST", f"/{index}/_refresh")
    written, found = snapshot.stats().lists + snapshot.stats().phrases, connection.request("GET", f"/{index}/_count")
    if found["count"] != written:
        raise StoreError(
            f"{connection.address.shown} holds {found['count']:,} of the {written:,} documents that it accepted, "
            "so nothing was published. See the engine's log, and run the command again."
        )


def _requests(actions: Iterable[bytes]) -> Iterator[list[bytes]]:
    waiting, size = [], 0
    for action in actions:
        waiting.append(action)
        size += len(action)
        if size >= BYTES_PER_REQUEST:
            yield waiting
            waiting, size = [], 0
    if waiting:
        yield waiting
