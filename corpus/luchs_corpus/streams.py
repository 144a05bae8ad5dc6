"""The inputs' records as one stream: straight from their shards, or for a dump by way of a spool."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from luchs_corpus.inputs import Sources
from luchs_corpus.parallel import parallel_map
from luchs_corpus.pieces import ReadyShard, shard_sized
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, ReadOptions, Shard
from luchs_corpus.spool import Spool
from luchs_corpus.tables.records import RowsShard
from luchs_corpus.tally import Tally


def read_records(sources: Sources, options: ReadOptions, tally: Tally, jobs: int | None = None) -> Iterator[Record]:
    """The inputs' records in order. A dump's come only once it is all read: any later page may add to them."""
    shards = sources.shards(options)
    if sources.has_dump:
        return _spooled(shards, tally, jobs)
    # Unless it is a web page, parsing a record takes less time than receiving one from a worker.
    return streamed_records(shards, tally, jobs if sources.has_web_pages else 1)


def completed_shards(sources: Sources, options: ReadOptions, tally: Tally, jobs: int | None) -> Iterable[Shard]:
    """Shards whose records have their merged classes, synonyms and ancestors, for which a dump is first read whole."""
    if not sources.has_dump:
        return sources.shards(options)
    return shards_of_records(read_records(sources, options, tally, jobs))


def shards_of_records(records: Iterable[Record]) -> Iterator[Shard]:
    return (ReadyShard(Batch(run)) for run in shard_sized(records, lambda record: len(record.text)))


def streamed_records(shards: Iterable[Shard], tally: Tally, jobs: int | None) -> Iterator[Record]:
    batches = map(_read, _in_parts(shards)) if jobs == 1 else parallel_map(_read, shards, jobs)
    for batch in batches:
        tally.add(batch.tally)
        yield from batch.records


def _in_parts(shards: Iterable[Shard]) -> Iterator[Shard]:
    for shard in shards:
        yield from shard.parts() if isinstance(shard, RowsShard) else [shard]


def _spooled(shards: Iterable[Shard], tally: Tally, jobs: int | None) -> Iterator[Record]:
    with TemporaryDirectory(prefix="luchs-") as folder:
        spool = Spool(Path(folder, "spool.sqlite"))
        spool.fill(shards, jobs)
        tally.add(spool.tally())
        yield from spool.records()


def _read(shard: Shard) -> Batch:
    return shard.read()
