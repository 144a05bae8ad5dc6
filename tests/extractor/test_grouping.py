import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from luchs_extractor.grouping import Groups


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.sampled_from([0, 0.25, 0.5, 1]))))
def test_group_statistics_equal_the_obvious_ones(rows):
    first, second, values = np.array(rows, float).reshape(-1, 3).T
    groups = Groups(first.astype(int), second.astype(int))
    for at, (*key, value) in enumerate(rows):
        others = {row: each[2] for row, each in enumerate(rows) if list(each[:2]) == key and row != at}
        assert groups.sum(values)[at] == pytest.approx(value + sum(others.values()))
        assert groups.max_of_others(values)[at] == max(others.values(), default=0)
        assert groups.ordinals[at] == sum(row < at for row in others)
        assert groups.ranks(values)[at] == sum((other, -row) > (value, -at) for row, other in others.items())
