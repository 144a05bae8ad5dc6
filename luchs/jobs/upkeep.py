"""What every worker does every few seconds: send again what was lost, and clear what is old."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from luchs.jobs.broker import Broker, lane_of, log, queue_name
from luchs.jobs.ledger import Entry, Ledger
from luchs.jobs.paths import located, places_of
from luchs.jobs.pieces import Piece, Pieces
from luchs.jobs.presence import attendance, is_held, lock_of
from luchs.jobs.uploads import uploads_folder
from luchs_corpus.code_version import code_version

SECONDS_BETWEEN_ROUNDS = 2.0
# A message is in no queue for the moment between its delivery and its claim.
SECONDS_IN_TRANSIT = 5.0
SECONDS_BETWEEN_TRIES = 5.0


def resend(ledger: Ledger, broker: Broker, lanes: list[str]) -> None:
    with ledger.reading() as records:
        entries = [entry for entry in records.active() if lane_of(entry) in lanes]
    queues = {queue_name(lane_of(entry), entry.version) for entry in entries}
    empty = {queue for queue in queues if not broker.waiting(queue)}
    for seen in entries:
        with ledger.writing() as records:
            pieces = Pieces(records, records.entry(seen.job.id))
            again = _needed(ledger, pieces, empty) if pieces.job.is_active else []
        if again:
            log.info("Job %s: sending %d pieces again.", seen.job.id, len(again), extra={"job": seen.job.id})
            broker.send(pieces.entry, again)


def _needed(ledger: Ledger, pieces: Pieces, empty: set[str]) -> list[Piece]:
    entry = pieces.entry
    queue = queue_name(lane_of(entry), entry.version)
    if entry.version not in (None, code_version()):
        return [] if is_held(attendance(ledger, queue)) else pieces.begin()
    orphans = [piece for piece in pieces.idle("running", 0) if not is_held(lock_of(ledger, piece))]
    lost = pieces.idle("sent", SECONDS_IN_TRANSIT) if queue in empty else []
    needed = [*orphans, *lost, *pieces.idle("postponed", SECONDS_BETWEEN_TRIES)]
    pieces.sent_again(needed)
    return needed


def clear(ledger: Ledger, days: float) -> None:
    """Jobs that ended so long ago, with their files, and uploads as old that no job on record needs."""
    limit = time.time() - days * 86_400
    with ledger.writing() as records:
        old = records.execute("DELETE FROM jobs WHERE ended < ? RETURNING id", [limit]).fetchall()
        needed = {folder for entry in records.entries("1") for folder in _folders_of(entry)}
        known = {id for (id,) in records.execute("SELECT id FROM jobs")}
    # By age too, so that a folder is cleared even if the last attempt was interrupted.
    strays = [each for each in ledger.folder.glob("[0-9a-f]" * 12) if each.name not in known]
    for folder in {*uploads_folder().glob("*"), *strays} - needed:
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < limit or (folder.name,) in old:
                shutil.rmtree(folder, ignore_errors=True)


def _folders_of(entry: Entry) -> list[Path]:
    places = [Path(located(place)) for place in places_of(entry.job.request)]
    return [folder for place in places for folder in (place, *place.parents)]
