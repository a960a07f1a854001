"""How well a net's edges mirror its data. Memory grows with the points or with the nodes' pairs."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array
from scipy.spatial import distance

from neurogas.host.measures import CHUNK_VALUES, frame
from neurogas.host.scale import Floats

Edges = NDArray[np.intp]

#: Stands in for the distance between nodes in one place, as a share of the net's size.
_NEAREST = 2.0**-32


def components(nodes: int, edges: Edges) -> NDArray[np.int32]:
    """For each node, the number of its connected part, counted from 0."""
    return csgraph.connected_components(_graph(nodes, edges))[1]


def induced(pairs: Edges) -> Edges:
    """The distinct `pairs`, each a point's two nearest nodes: the edges that the data asks for."""
    width = int(pairs.max()) + 1
    return np.column_stack(np.divmod(np.unique(np.sort(pairs, axis=1) @ (width, 1)), width))


def topographic_error(pairs: Edges, edges: Edges) -> float:
    """The share of `pairs`, each a point's two nearest nodes, that no edge joins."""
    width = int(max(pairs.max(), edges.max(initial=0))) + 1
    wanted, joined = (np.sort(ends, axis=1) @ (width, 1) for ends in (pairs, edges))
    return float(np.isin(wanted, joined, invert=True).mean())


def topographic_product(nodes: Floats, edges: Edges) -> float:
    """Bauer and Pawelzik's measure, with hops as the distance in the net. 0 is ideal.

    Ties go to the lower node, and nodes that cannot reach each other are not compared.
    """
    origin, unit = frame(nodes)
    graph, labels = _graph(len(nodes), edges), components(len(nodes), edges)
    total = 0.0
    for label in np.flatnonzero(np.bincount(labels) > 1):
        members = np.flatnonzero(labels == label)
        total += _product_sum((nodes[members] - origin) / unit, graph[members][:, members])
    return total / (len(nodes) * (len(nodes) - 1))


def _product_sum(places: Floats, graph: csr_array) -> float:
    total = 0.0
    # The term of rank l is in every partial sum from k = l on, each time over 2k.
    weights = np.cumsum(0.5 / np.arange(len(places) - 1, 0, -1))[::-1]
    for rows, far in _hops(graph):
        hops = far.astype(np.int16)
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


def spearman(nodes: Floats, edges: Edges) -> float | None:
    """The rank correlation of lengths and hops, over the pairs of nodes that a path joins.

    1 is ideal. There is none if either is the same for all pairs.
    """
    from scipy.stats import spearmanr

    lengths, hops, _ = _pairs(nodes, edges)
    if not len(hops) or not np.ptp(hops) or not np.ptp(lengths):
        return None
    return float(spearmanr(lengths, hops).statistic)


def c_measure(nodes: Floats, edges: Edges) -> float | None:
    """Goodhill and Sejnowski's sum of length times hops, over the same pairs. More is better,
    among nets of one size and shape. There is none if it is too large for a float."""
    lengths, hops, unit = _pairs(nodes, edges)
    total = float(lengths @ hops) * unit
    return total if total < math.inf else None


def zrehen(nodes: Floats, edges: Edges) -> float:
    """The other nodes inside the spheres that have an edge as their diameter, per node."""
    origin, unit = frame(nodes)
    places, intruders = (nodes - origin) / unit, 0
    for some in np.array_split(edges, 1 + len(edges) * len(nodes) // CHUNK_VALUES):
        from_a, from_b = (distance.cdist(places[ends], places, "sqeuclidean") for ends in some.T)
        diameters = from_a[np.arange(len(some)), some[:, 1]]
        intruders += int((from_a + from_b < diameters[:, None]).sum())
    return intruders / len(nodes)


def topographic_function(
    nodes: int, pairs: Edges, edges: Edges, neighbours: Edges
) -> dict[int, float]:
    """Villmann's Φ, for each k up to where it no longer changes. All zeros is ideal.

    For k > 0, it is a node's mean number of neighbours in the data that are more than k hops away
    among `neighbours`. For k < 0, that of its `edges` that span over -k hops in the data.
    """
    function = {}
    for sign, ends, graph in ((-1, edges, induced(pairs)), (1, induced(pairs), neighbours)):
        hops = np.empty(len(ends))
        for rows, far in _hops(_graph(nodes, graph)):
            here = (rows[0] <= ends[:, 0]) & (ends[:, 0] <= rows[-1])
            hops[here] = far[ends[here, 0] - rows[0], ends[here, 1]]
        for k in range(1, int(hops[np.isfinite(hops)].max(initial=1)) + 1):
            function[sign * k] = 2 * int((hops > k).sum()) / nodes
    return dict(sorted((function | {0: function[-1] + function[1]}).items()))


def _pairs(nodes: Floats, edges: Edges) -> tuple[Floats, Floats, float]:
    """Their lengths, their hops, and the unit of the lengths."""
    (origin, unit), lengths, hops = frame(nodes), [], []
    places = (nodes - origin) / unit
    for rows, far in _hops(_graph(len(nodes), edges)):
        wanted = np.isfinite(far) & (rows[:, None] < np.arange(len(nodes)))
        lengths.append(distance.cdist(places[rows], places)[wanted])
        hops.append(far[wanted])
    return np.concatenate(lengths), np.concatenate(hops), unit


def _hops(graph: csr_array) -> Iterator[tuple[NDArray[np.intp], Floats]]:
    """Some nodes at a time, with their hops to all."""
    count = graph.shape[0]
    for rows in np.array_split(np.arange(count), math.ceil(count * count / CHUNK_VALUES)):
        yield rows, csgraph.dijkstra(graph, indices=rows, unweighted=True)


def _graph(nodes: int, edges: Edges) -> csr_array:
    ends = np.concatenate([edges, edges[:, ::-1]]).astype(np.int32)
    return csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(nodes, nodes))
