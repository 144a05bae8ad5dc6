import os
from itertools import count, islice

import pytest

from luchs_corpus.errors import LuchsError
from luchs_corpus.parallel import parallel_map


def test_results_come_in_order_from_an_endless_stream():
    assert list(islice(parallel_map(abs, count(0, -1), jobs=2), 50)) == list(range(50))


def test_a_worker_that_dies_gives_a_message():
    with pytest.raises(LuchsError, match="worker process died"):
        list(parallel_map(os._exit, [1, 1], jobs=2))
