"""How well a net fits its data. Memory grows with the points or the nodes, never their product."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree, distance

from neurogas.host.scale import Floats

Edges = NDArray[np.intp]

_CHUNK_VALUES = 2**19
#: Stands in for the distance between nodes in one place, as a share of the net's size.
_NEAREST = 2.0**-32


class Fit(NamedTuple):
    """Of the distance from a point to its nearest node."""

    quantisation_error: float
    rms_error: float
    #: `None` when it is too large for a float.
    mse: float | None


def fit(points: Floats, nodes: Floats, winners: NDArray[np.intp] | None = None) -> Fit:
    """`winners` are each point's node, where that need not be the nearest in these units."""
    origin, unit = _frame(points, nodes)
    tree = KDTree((nodes - origin) / unit)
    total = squares = 0.0
    rows = _CHUNK_VALUES // points.shape[1]
    for start in range(0, len(points), rows):
        chunk = (points[start : start + rows] - origin) / unit
        if winners is None:
            distances, _ = tree.query(chunk)
        else:
            distances = np.linalg.norm(chunk - tree.data[winners[start : start + rows]], axis=1)
        total += float(distances.sum())
        squares += float(np.square(distances).sum())
    mean_square = squares / len(points)
    mse = mean_square * unit * unit
    return Fit(
        total / len(points) * unit, math.sqrt(mean_square) * unit, mse if mse < math.inf else None
    )


def components(nodes: int, edges: Edges) -> NDArray[np.int32]:
    """For each node, the number of its connected part, counted from 0."""
    return csgraph.connected_components(_graph(nodes, edges))[1]


def topographic_error(pairs: NDArray[np.intp], edges: Edges) -> float:
    """The share of `pairs`, each a point's two nearest nodes, that no edge joins."""
    width = max(pairs.max(), edges.max(initial=0)) + 1
    wanted, joined = (np.sort(ends, axis=1) @ (width, 1) for ends in (pairs, edges))
    return float(np.isin(wanted, joined, invert=True).mean())


def topographic_product(nodes: Floats, edges: Edges) -> float:
    """Bauer and Pawelzik's measure, with hops as the distance in the net. 0 is ideal.

    Ties go to the lower node, and nodes that cannot reach each other are not compared.
    """
    origin, unit = _frame(nodes)
    graph, labels = _graph(len(nodes), edges), components(len(nodes), edges)
    total = 0.0
    for label in np.flatnonzero(np.bincount(labels) > 1):
        members = np.flatnonzero(labels == label)
        total += _product_sum((nodes[members] - origin) / unit, graph[members][:, members])
    return total / (len(nodes) * (len(nodes) - 1))


def _product_sum(places: Floats, graph: csr_array) -> float:
    count, total = len(places), 0.0
    # The term of rank l is in every partial sum from k = l on, each time over 2k.
    weights = np.cumsum(0.5 / np.arange(count - 1, 0, -1))[::-1]
    for rows in np.array_split(np.arange(count), math.ceil(count * count / _CHUNK_VALUES)):
        hops = csgraph.dijkstra(graph, indices=rows, unweighted=True).astype(np.int16)
        lengths = np.maximum(distance.cdist(places[rows], places), _NEAREST)
        lengths[hops == 0] = 0
        both = lengths * hops
        # A node comes first in both of its own lists, and is dropped from them.
        by_hops, by_length = (
            np.take_along_axis(both, np.argsort(key, kind="stable")[:, 1:], axis=1)
            for key in (hops, lengths)
        )
        total += float((np.log(by_hops / by_length) * weights).sum())
    return total


def _graph(nodes: int, edges: Edges) -> csr_array:
    ends = np.concatenate([edges, edges[:, ::-1]]).astype(np.int32)
    return csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(nodes, nodes))


def _frame(*clouds: Floats) -> tuple[Floats, float]:
    """An origin and a unit in which squares neither overflow nor vanish.

    The unit is a power of two, so that equal distances stay equal.
    """
    low = np.min([cloud.min(axis=0) for cloud in clouds], axis=0)
    high = np.max([cloud.max(axis=0) for cloud in clouds], axis=0)
    return low, math.ldexp(1, math.frexp((high - low).max())[1])
