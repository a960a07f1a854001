import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csgraph

from neurogas.host import measures, topology


def by_definition(nodes, edges):
    count, total = len(nodes), 0.0
    graph = np.zeros((count, count))
    graph[edges[:, 0], edges[:, 1]] = 1
    hops = csgraph.shortest_path(graph, directed=False)
    for j in range(count):
        far = np.linalg.norm(nodes - nodes[j], axis=1)
        others = [i for i in range(count) if i != j and hops[j, i] < math.inf]
        pairs = zip(sorted(others, key=hops[j].item), sorted(others, key=far.item), strict=True)
        logs = [math.log(far[a] / far[v] * hops[j, a] / hops[j, v]) for a, v in pairs]
        total += sum(sum(logs[:k]) / (2 * k) for k in range(1, len(logs) + 1))
    return total / (count * (count - 1))


@given(st.integers(0, 999), st.integers(2, 12))
def test_the_topographic_product_is_its_definition(seed, count):
    rng = np.random.default_rng(seed)
    nodes, edges = rng.random((count, 2)), np.argwhere(np.triu(rng.random((count, count)) < 0.3, 1))
    assert topology.topographic_product(nodes, edges) == pytest.approx(by_definition(nodes, edges))


def test_errors_are_distances_to_the_nearest_node():
    fit = measures.fit(np.array([[3.0, 4], [10, 1]]), np.array([[0.0, 0], [10, 0]]))
    assert (fit.quantisation_error, fit.mse) == pytest.approx((3, 13))


def test_measuring_builds_no_table_of_points_by_nodes():
    points = np.random.default_rng(0).random((200_000, 3))
    tracemalloc.start()
    measures.fit(points, points[:1024])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * points.nbytes
