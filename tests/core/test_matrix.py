import tracemalloc
from dataclasses import replace

import numpy as np

from clustty.core import prepare
from clustty.core.matrix import Axis


def test_numbered_rows_are_named_like_any_others():
    assert Axis.numbered(3) == Axis(("1", "2", "3"))
    assert Axis.numbered(3).take([2, 0]).names == ("3", "1")
    assert replace(Axis.numbered(2), title="row").names == ("1", "2")


def test_an_array_costs_no_names_until_they_are_read():
    x = np.zeros((200_000, 1))
    prepare(x[:2])
    tracemalloc.start()
    data = prepare(x)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 2 * x.nbytes
    assert data.all_rows.names[-1] == "200000"
