"""Loads that fail, die or race, and files that are damaged."""

import errno
import multiprocessing
import os
import signal
from contextlib import contextmanager
from itertools import count

import pytest

from luchs_corpus.errors import StoreError
from luchs_corpus.records import PhraseList
from luchs_indexer.embedded import EmbeddedIndex, files
from luchs_indexer.embedded import index as index_module
from luchs_indexer.embedded.folder import HEAD, LOCK
from luchs_indexer.tiers import tiers

processes = multiprocessing.get_context("fork")


def held(index):
    return list(index.snapshot().lists())


def then_failing(lists):
    yield from lists
    raise OSError("the source broke")


def test_a_failing_source_changes_nothing_and_keeps_its_own_error(index, cities, rivers):
    with pytest.raises(OSError, match="the source broke"):
        index.add(then_failing(rivers))
    assert held(index) == cities


def test_a_failing_first_load_leaves_no_trace(tmp_path, folder, rivers):
    with pytest.raises(OSError, match="the source broke"):
        EmbeddedIndex(folder).add(then_failing(rivers))
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_is_explained(index, cities, rivers, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StoreError, match="No space left"):
        index.add(rivers)
    assert held(index) == cities


def add_and_die(index, lists, last_step):
    steps = count()

    def fatal(write):
        return lambda *given: os.kill(os.getpid(), signal.SIGKILL) if next(steps) == last_step else write(*given)

    files.append, os.fsync = fatal(files.append), fatal(os.fsync)
    index.add(lists)


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("is_first_load", [True, False])
def test_a_load_killed_at_any_write_happens_wholly_or_not_at_all(tmp_path, cities, rivers, is_first_load, stride):
    before, later = [] if is_first_load else cities, [PhraseList(["Etna", "Vesuvius", "Stromboli"])]
    for step in count(0, stride):
        index = EmbeddedIndex(tmp_path / str(step))
        if before:
            index.add(before)
        loader = processes.Process(target=add_and_die, args=(index, rivers, step))
        loader.start()
        loader.join()
        if loader.exitcode == 0:
            break
        assert loader.exitcode == -signal.SIGKILL
        if before:
            assert held(index) in (before, before + rivers)
        index.add(later)
        assert held(index) in (before + later, before + rivers + later)
        index.add(rivers)
        assert sorted(held(index), key=str) == sorted(before + rivers + later, key=str)
    assert step > 50


def add_one_by_one(index, loader):
    for number in range(5):
        index.add([PhraseList(["shared", f"loader {loader}", f"number {number}"])])


def test_concurrent_loaders_lose_nothing_and_a_reader_sees_whole_generations(folder):
    index = EmbeddedIndex(folder)
    loaders = [processes.Process(target=add_one_by_one, args=(index, loader)) for loader in range(3)]
    for loader in loaders:
        loader.start()
    add_one_by_one(index, "main")
    while any(loader.is_alive() for loader in loaders):
        snapshot = index.snapshot()
        assert tiers(snapshot, ["shared"]).similar_lists == snapshot.generation
    assert [loader.exitcode for loader in loaders] == [0, 0, 0]
    assert len(held(index)) == 20


def test_a_slow_source_holds_up_no_other_load(index, cities, rivers):
    def slow_source():
        assert index.add(rivers) == 2
        yield PhraseList(["a", "b", "c"])

    assert index.add(slow_source()) == 3
    assert len(held(index)) == len(cities) + 2


DAMAGES = {
    "missing": lambda path, content: path.unlink(),
    "emptied": lambda path, content: path.write_bytes(b""),
    "cut": lambda path, content: path.write_bytes(content[:-1]),
    "flipped": lambda path, content: path.write_bytes(content[:-9] + bytes(byte ^ 1 for byte in content[-9:])),
    "overwritten": lambda path, content: path.write_bytes(b"\xff" * len(content)),
}


@contextmanager
def damaging(path, damage):
    content = path.read_bytes()
    DAMAGES[damage](path, content)
    yield
    path.write_bytes(content)


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_to_any_file_is_named_and_never_built_upon(index, folder, cities, rivers, damage):
    for path in [path for path in folder.rglob("*") if path.is_file() and path.name != LOCK]:
        with damaging(path, damage):
            for use in (index.snapshot, lambda: index.add(rivers), lambda: index.remove_host("a.example")):
                with pytest.raises(StoreError, match=f"damaged: .*{path.name} .*Restore"):
                    use()
    assert held(index) == cities


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("tables/list.phrases", "cut"),
        ("generations/1/ranked.phrases", "overwritten"),
        ("generations/1/phrase.text", "overwritten"),
        ("generations/1/phrase.lists", "overwritten"),
        ("generations/1/ranked.norm", "overwritten"),
    ],
)
def test_damage_to_an_index_too_large_to_check_on_opening(index, folder, monkeypatch, name, damage):
    monkeypatch.setattr(index_module, "VERIFIED_ON_OPENING", 0)
    with damaging(folder / name, damage), pytest.raises(StoreError, match=name):
        tiers(index.snapshot(), ["Rome"])


def test_rollback_escapes_a_damaged_generation(index, folder, cities, rivers):
    index.add(rivers)
    (folder / "generations/2/ranked.norm").unlink()
    assert index.rollback() == 1
    assert held(index) == cities


def test_an_unknown_format_version_is_refused(index, folder, rivers):
    (folder / HEAD).write_text('{"format": 99, "anything": "else"}')
    for use in (index.snapshot, index.rollback, lambda: index.add(rivers)):
        with pytest.raises(StoreError, match="format version 99"):
            use()
