import pickle
import subprocess
import sys
from operator import methodcaller

import pytest

from luchs_corpus.cross_references import MOST_ANCESTORS, REDIRECTS_PER_PAGE
from luchs_corpus.errors import InputError, StoreError
from luchs_corpus.inputs import Sources
from luchs_corpus.parallel import parallel_map
from luchs_corpus.pieces import ReadyShard
from luchs_corpus.records import PhraseList, Record
from luchs_corpus.shards import Batch, ReadOptions
from luchs_corpus.spool import Spool
from luchs_corpus.streams import read_records
from luchs_corpus.tally import Tally
from reading import json_lines, write


class BrokenShard:
    def read(self):
        raise InputError("broken")


def record(id="r", class_=None, text="Text.", **fields):
    return Record(id=str(id), class_=class_, text=text, **fields)


def shard(*records, **tables):
    return ReadyShard(Batch(list(records), tally=Tally({"records read": len(records)}), **tables))


def filled(path, *shards):
    spool = Spool(path / "spool.sqlite")
    spool.fill(shards, jobs=1)
    return spool


def test_what_went_in_comes_out_in_order(tmp_path):
    records = [record(2, "peak", attributes={"a": ["b"]}), record(1), record(0, "peak")]
    lists = [PhraseList(["a"], "url", "heading"), PhraseList(["b"])]
    spool = filled(tmp_path / "odd ?#% name", shard(*records[:2], lists=lists[:1]), shard(records[2], lists=lists[1:]))
    assert list(spool.records()) == records
    assert list(spool.lists()) == lists
    assert spool.tally().counts == {"records read": 3}
    assert spool.classes() == {"peak": 2, None: 1}
    assert (spool.sample(None, None), spool.sample("unknown", 5)) == ([records[1]], [])


def test_a_sample_depends_on_neither_shards_nor_order(tmp_path):
    records = [record(number % 20, "peak", text=f"Text {number}.") for number in range(40)]
    together = filled(tmp_path / "together", shard(*records))
    apart = filled(tmp_path / "apart", *map(shard, reversed(records)))
    everything = together.sample("peak", None)
    assert everything == apart.sample("peak", None) != records
    assert len(everything) == 40
    assert apart.sample("peak", 7) == everything[:7]


def test_an_interrupted_fill_resumes_and_a_finished_one_reads_nothing(tmp_path):
    spool, steps = Spool(tmp_path / "spool.sqlite"), []
    with pytest.raises(InputError):
        spool.fill([shard(record(0), record(1)), BrokenShard()], jobs=1)
    with pytest.raises(StoreError, match="only part"):
        spool.classes()
    spool.fill([BrokenShard(), shard(record(2))], jobs=1, progress=steps.append)
    spool.fill([BrokenShard()] * 3, jobs=1)
    assert [each.id for each in spool.records()] == ["0", "1", "2"]
    assert steps == [2, 1]
    assert (spool.tally().counts, spool.classes()) == ({"records read": 3}, {None: 3})


@pytest.mark.slow
def test_a_killed_fill_resumes(tmp_path):
    path = write(tmp_path / "r.jsonl", json_lines(*({"id": number, "text": "x" * 500} for number in range(60_000))))
    program = f"""
import pathlib
from luchs_corpus.inputs import Sources
from luchs_corpus.shards import ReadOptions
from luchs_corpus.spool import Spool
spool = Spool(pathlib.Path({str(tmp_path)!r}, "spool.sqlite"))
spool.fill(Sources([{str(path)!r}]).shards(ReadOptions()), 1, lambda number: print(number, flush=True))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.kill()
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    assert [int(each.id) for each in Spool(tmp_path / "spool.sqlite").records()] == list(range(60_000))


def test_workers_fill_and_read_a_spool(tmp_path):
    spool = Spool(tmp_path / "spool.sqlite")
    spool.fill([shard(record(number)) for number in range(4)], jobs=2)
    assert pickle.loads(pickle.dumps(spool)) == spool
    assert list(parallel_map(methodcaller("sample", None, 3), [spool] * 2, jobs=2)) == [spool.sample(None, 3)] * 2


def test_a_damaged_spool_is_one_clear_error(tmp_path):
    write(tmp_path / "spool.sqlite", "not a database " * 100)
    with pytest.raises(StoreError, match="delete it"):
        filled(tmp_path, shard(record()))


def test_aliases_merge_classes_through_chains_and_cycles(tmp_path):
    records = [record(class_, class_) for class_ in ["hill", "peak", "mountain", "into", "yin", "yang", "self"]]
    aliases = {"hill": "peak", "peak": "mountain", "into": "yin", "yin": "yang", "yang": "yin", "self": "self"}
    spool = filled(tmp_path, shard(*records), shard(class_aliases=aliases))
    assert spool.classes() == {"mountain": 3, "yang": 3, "self": 1}
    assert {each.id: each.class_ for each in spool.sample("mountain", None)} == dict.fromkeys(
        ["hill", "peak", "mountain"], "mountain"
    )


def test_ancestors_go_two_levels_up(tmp_path):
    parents = {"A": ["B"], "B": ["C", "A"], "C": ["D"], "Crowded": [f"P{number}" for number in range(99)]}
    records = shard(record(categories=["A"]), record(categories=["Crowded"]))
    plain, crowded = filled(tmp_path, records, shard(category_parents=parents)).records()
    assert plain.ancestors == ["B", "C"]
    assert len(crowded.ancestors) == MOST_ANCESTORS


def test_redirects_give_synonyms_to_values_their_parts_and_link_labels(tmp_path):
    redirects = {"NYC": "New York City", "Gotham": "New York City", "PSV (club)": "PSV Eindhoven", "Novels": "Novel"}
    redirects |= {f"Much {number}": "Much" for number in range(30)}
    given = record(
        attributes={"place": ["Brooklyn, NYC"], "other": ["PSV", "novel", "Much", "Unknown"]},
        synonyms={"PSV": ["PSV Eindhoven"]},
    )
    [found] = filled(tmp_path, shard(given), shard(redirects=redirects)).records()
    assert len(found.synonyms.pop("Much")) == REDIRECTS_PER_PAGE
    assert found.synonyms == {
        "NYC": ["New York City", "Gotham"],
        "PSV": ["PSV Eindhoven", "PSV (club)"],
        "novel": ["Novels"],
    }


def test_records_stream_with_their_tally(tmp_path):
    tally = Tally()
    inputs = [write(tmp_path / "r.jsonl", json_lines({"text": "A"}, {})), {"text": "B"}]
    assert [each.id for each in read_records(Sources(inputs), ReadOptions(), tally, jobs=1)] == ["r.jsonl:1", "1"]
    assert (tally.counts, tally.skipped) == ({"records read": 2}, {"no text": 1})
