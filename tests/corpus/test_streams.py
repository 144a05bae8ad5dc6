import gc
import tracemalloc

from dumps import page, write_dump
from luchs_corpus.inputs import Sources
from luchs_corpus.shards import ReadOptions
from luchs_corpus.streams import read_records
from luchs_corpus.tally import Tally
from reading import read, write


def streamed(path, tally=None):
    return read_records(Sources([path]), ReadOptions(), tally or Tally(), jobs=1)


def test_a_streamed_table_is_the_same_as_one_read_by_shards(tmp_path):
    rows = ["It is.,1.234", "a,b,c", ","] * 300 + ['It is.,"12,5"']
    path = write(tmp_path / "a.csv", "\n".join(["text,size", *rows]))
    records = list(streamed(path, tally := Tally()))
    assert (records, tally) == read(path) and len(records) == 301


def test_a_streamed_table_makes_few_records_ahead(tmp_path):
    records = streamed(write(tmp_path / "a.csv", "text,colour\n" + "It is.,red\n" * 10_000))
    gc.collect()
    before = len(gc.get_objects())
    next(records)
    rows = 2 * 10_000  # a row is a number with a list of cells, and so would a record's attributes be two objects
    assert len(gc.get_objects()) - before < 1.3 * rows


def test_the_memory_for_a_dump_levels_off_within_two_megabytes(tmp_path):
    def peak(pages):
        path = write_dump(tmp_path / "a.xml", [page("Inn", f"It is.<!--{'a' * 10_000}-->")] * pages)
        tracemalloc.start()
        try:
            assert sum(1 for _ in streamed(path)) == pages
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # imports
    assert peak(2000) < 1.25 * peak(200)
