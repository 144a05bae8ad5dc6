import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from luchs_indexer.embedded.postings import among, union_size

SHORT = st.sets(st.integers(0, 3000), max_size=8).map(sorted)
LONG = st.builds(range, st.integers(0, 50), st.integers(0, 3000), st.integers(1, 7))
ROW = (SHORT | LONG).map(lambda lists: np.array(lists, np.uint32))


@given(st.lists(ROW, min_size=1, max_size=4), ROW)
def test_probing_and_flagging_agree_with_sets(rows, lists):
    assert union_size(rows) == len(set().union(*rows))
    found = among(rows, lists).views(np.arange(len(rows)))
    assert [row.tolist() for row in found] == [sorted(set(row) & set(lists)) for row in rows]
