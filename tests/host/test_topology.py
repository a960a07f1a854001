"""Each measure against a case worked by hand.

Four nodes lie on a line at 0, 1, 3 and 7. The chain 0-2-1-3 doubles back.

    pair    01  02  03  12  13  23
    length   1   3   7   2   6   4
    hops     2   1   3   1   1   2
"""

import math
import tracemalloc

import numpy as np
import pytest

from neurogas.host import topology

NODES = np.array([[0.0], [1], [3], [7]])
TWISTED, STRAIGHT = np.array([(0, 2), (1, 2), (1, 3)]), np.array([(0, 1), (1, 2), (2, 3)])
#: The two nearest nodes of points at 0.2, 0.8, 1.9, 6 and 8.
PAIRS = np.array([(0, 1), (1, 0), (1, 2), (3, 2), (3, 2)])


def test_topographic_error():
    assert topology.topographic_error(PAIRS, TWISTED) == 4 / 5
    assert topology.topographic_error(PAIRS, STRAIGHT) == 0


def test_topographic_product():
    # Three nodes in the chain 0-2-1. Only first neighbours differ: for node 0, lengths 3 and 1
    # with hops 1 and 2; for node 1, lengths 2 and 1 with hops 1 and 2; for node 2, 3 and 2.
    expected = (math.log(3 / 2) + math.log(2 / 2) + math.log(3 / 2)) / 2 / 6
    assert topology.topographic_product(NODES[:3], TWISTED[:2]) == pytest.approx(expected)


def test_spearman():
    # Less their mean, the ranks are -2.5 -0.5 2.5 -1.5 1.5 0.5, and 1 -1.5 2.5 -1.5 -1.5 1.
    assert topology.spearman(NODES, TWISTED) == pytest.approx(5 / math.sqrt(17.5 * 15))
    assert topology.spearman(NODES, TWISTED[:1]) is None


def test_c_measure():
    assert topology.c_measure(NODES, TWISTED) == 2 + 3 + 21 + 2 + 6 + 8
    assert topology.c_measure(NODES, TWISTED[:1]) == 3


def test_zrehen():
    # Node 1 lies within the edge 0-2, and node 2 within 1-3.
    assert topology.zrehen(NODES, TWISTED) == 2 / 4
    assert topology.zrehen(NODES, STRAIGHT) == 0


def test_topographic_function():
    # The data's edges 01 and 23 take two hops in the net, and its 02 and 13 two in the data.
    function = topology.topographic_function(4, PAIRS, TWISTED, TWISTED)
    assert function == {-2: 0, -1: 1, 0: 2, 1: 1, 2: 0}
    assert topology.topographic_function(4, PAIRS, STRAIGHT, STRAIGHT) == {-1: 0, 0: 0, 1: 0}
    assert topology.topographic_function(4, PAIRS, STRAIGHT[:2], STRAIGHT[:2])[1] == 2 / 4


def test_memory_does_not_grow_with_edges_times_nodes():
    rng = np.random.default_rng(0)
    nodes, edges = rng.random((2000, 3)), rng.integers(2000, size=(20_000, 2))
    tracemalloc.start()
    topology.zrehen(nodes, edges)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6
