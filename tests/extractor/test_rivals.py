from types import SimpleNamespace

import numpy as np
import pytest

from luchs_extractor.rivals import LIST_GAP, rivalry


@pytest.mark.parametrize("seed", range(5))
def test_rivalry_equals_a_look_at_every_pair(seed):
    rng = np.random.default_rng(seed)
    spans = np.unique(rng.integers([0, 0, 0, 1], [2, 2, 8, 4], (40, 4)), axis=0)
    documents, attributes, starts, lengths = rng.permutation(spans).T
    starts = starts + 10 * documents  # One document's last token is next to the other's first.
    ends, chances = starts + lengths, rng.random(len(starts))
    found = rivalry(SimpleNamespace(documents=documents, attributes=attributes, starts=starts, ends=ends), chances)
    for row, (start, end) in enumerate(zip(starts, ends, strict=True)):
        others = chances * (documents == documents[row]) * (attributes == attributes[row])
        others[row] = 0
        overlap = (starts < end) & (ends > start)
        around, within = (starts <= start) & (ends >= end), (starts >= start) & (ends <= end)
        assert found.around[row] == pytest.approx(others @ around)
        assert found.within[row] == pytest.approx(others @ within)
        assert found.across[row] == pytest.approx(others @ (overlap & ~around & ~within))
        assert found.beaten_by[row] == sum(others * overlap > chances[row])
        assert found.just_before[row] == max(others * (ends <= start) * (ends + LIST_GAP >= start))
        assert found.just_after[row] == max(others * (starts >= end) * (starts <= end + LIST_GAP))
        assert others @ (starts < start) - 1e-9 <= found.earlier[row] <= others @ (starts <= start) + 1e-9
