import pickle
import shutil
import subprocess
import sys

import pytest

from luchs_corpus.errors import StoreError
from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.embedded import EmbeddedIndex
from luchs_indexer.filters import ALREADY_HELD
from luchs_indexer.tiers import tiers


def numbered(number):
    return [PhraseList([f"{letter}{number}" for letter in "abc"])]


def test_adding_the_same_again_changes_no_byte(index, folder, cities):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    assert index.add(cities, tally := Tally()) == 1
    assert contents() == before
    assert (tally.counts, tally.skipped) == ({"lists added": 0}, {ALREADY_HELD: 2})


def test_an_index_may_be_empty(folder):
    index = EmbeddedIndex(folder / "deep" / "down")
    assert index.add([]) == 1
    assert list(index.snapshot().lists()) == []
    assert tiers(index.snapshot(), ["Rome"]).unknown == ["Rome"]


def test_an_open_snapshot_outlives_later_loads(index, folder, cities):
    snapshot = index.snapshot()
    for number in range(3):
        index.add(numbered(number))
    assert len(pickle.dumps(snapshot)) < 500
    assert list(pickle.loads(pickle.dumps(snapshot)).lists()) == cities

    del snapshot
    index.add(numbered(3))
    assert sorted(path.name for path in (folder / "generations").iterdir()) == ["4", "5"]
    for gone in (0, 1, 6):
        with pytest.raises(StoreError, match=f"no generation {gone}"):
            index.snapshot(gone)


def test_a_pickled_snapshot_notices_a_rebuilt_index(index, folder, rivers):
    pickled = pickle.dumps(index.snapshot())
    shutil.rmtree(folder)
    index.add(rivers)
    with pytest.raises(StoreError, match="replaced"):
        pickle.loads(pickled)


def test_someone_elses_folder_or_file_is_left_alone(tmp_path, cities):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(StoreError, match="something other than an index"):
        EmbeddedIndex(tmp_path).add(cities)
    with pytest.raises(StoreError, match="is a file"):
        EmbeddedIndex(tmp_path / "notes.txt").add(cities)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_missing_index_says_how_to_make_one(folder):
    index = EmbeddedIndex(folder)
    for use in (index.snapshot, index.rollback, lambda: index.remove_host("a.example")):
        with pytest.raises(StoreError, match="luchs lists add"):
            use()
    assert not folder.exists()


def test_queries_import_nothing_heavy():
    script = "import sys, luchs_indexer.embedded, luchs_indexer.tiers; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "scipy"} & set(modules)
