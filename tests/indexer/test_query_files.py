import pytest

from luchs_corpus.errors import InputError
from luchs_corpus.tally import Tally
from luchs_indexer.queries import Query, TierQuery
from luchs_indexer.query_files import read_queries
from reading import json_lines, write


def test_a_lines_keys_override_the_defaults(tmp_path):
    lines = json_lines({"seeds": ["a", 1], "id": 4}, {"seeds": ["b"], "top": 5, "not": "c", "ranking": "paper"})
    queries = read_queries(write(tmp_path / "queries", lines), Query([], top=9), Tally())
    assert list(queries) == [Query(["a", "1"], 9), Query(["b"], 5, ["c"], "paper")]


@pytest.mark.parametrize("bad", [{}, {"seeds": []}, {"seeds": "a"}, {"seeds": ["a"], "not": ["b"]}])
def test_a_bad_query_is_refused(tmp_path, bad):
    lines = json_lines({"seeds": ["a"], "thresholds": [0.5]}, bad)
    with pytest.raises(InputError, match=r"q\.jsonl:2: .*A query looks like"):
        list(read_queries(write(tmp_path / "q.jsonl", lines), TierQuery([]), Tally()))
