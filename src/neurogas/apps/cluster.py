"""Clusters as the connected parts of a Growing Neural Gas."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from neurogas.host import topology, winners
from neurogas.host.net import Net
from neurogas.host.scale import Floats

Labels = NDArray[np.intp]
PATTERNS_PER_NODE, _MOST_NODES = 2000, 256
#: A row is on the border of two nodes if its distances from them differ by at most so many times
#: the radius of their cells, or the reach of its own nearest rows. Chosen on ten sets of shapes.
_RADII, _REACHES, _NEAREST_ROWS = 1.5, 2, 5
#: An edge needs one such row for so many of an average node's.
_ROWS_PER_WITNESS = 25


def distinct_rows(points: Floats) -> tuple[Floats, Labels]:
    """In their order, and which of them each point is. Repeats say nothing of how far apart rows
    lie."""
    # Adding 0 turns -0 into 0, so that equal rows have equal bytes.
    whole_rows = np.ascontiguousarray(points + 0.0).view(f"V{points[0].nbytes}").ravel()
    _, firsts, of_points = np.unique(whole_rows, return_index=True, return_inverse=True)
    in_order = np.argsort(firsts)
    return points[firsts[in_order]], np.argsort(in_order)[of_points]


def usual_nodes(rows: int) -> int:
    """Some rows for each node, or nodes would settle on single rows and part from each other."""
    return max(2, min(round(2 * math.sqrt(rows)), max(rows // 4, min(rows // 2, 8)), _MOST_NODES))


def clusters(net: Net, points: Floats) -> tuple[Labels, Labels]:
    """Each point's cluster, numbered by first rows, and each node's; -1 for one that wins none.

    An edge across a gap can outlive a run, and a node can be left in one. So only the edges count
    that have rows on their border, between nodes that win rows.
    """
    used = np.unique(winners.nearest(net, points))
    if len(used) == 1:
        return np.zeros(len(points), np.intp), np.isin(np.arange(len(net.nodes)), used) - 1
    pairs = winners.nearest(net.only(used), points, 2)
    edges, counts = _borders(net.scale.in_steps(net.nodes[used]), net.scale.in_steps(points), pairs)

    # A node in a thin tail keeps its best edge, however few rows that has.
    best = np.zeros(len(used), np.intp)
    np.maximum.at(best, edges.ravel(), np.repeat(counts, 2))
    needed = np.minimum(len(points) / len(used) / _ROWS_PER_WITNESS, best[edges].min(axis=1))
    parts = topology.components(len(used), edges[counts >= needed])

    _, first_rows = np.unique(parts[pairs[:, 0]], return_index=True)
    of_nodes = np.full(len(net.nodes), -1)
    of_nodes[used] = np.argsort(np.argsort(first_rows))[parts]
    return of_nodes[used][pairs[:, 0]], of_nodes


def _borders(places: Floats, cells: Floats, pairs: Labels) -> tuple[Labels, Labels]:
    """The pairs of nodes that have rows on their border, and how many."""
    first, second = (np.linalg.norm(cells - places[ends], axis=1) for ends in pairs.T)
    radii = np.sqrt(np.bincount(pairs[:, 0], first * first) / np.bincount(pairs[:, 0]))
    gaps, pairs = second - first, np.sort(pairs, axis=1)
    near = gaps <= _RADII * radii[pairs].max(axis=1)
    # Where rows are sparse, even a pair's best may be far from its border.
    keys, of_rows = np.unique(pairs @ (len(places), 1), return_inverse=True)
    least = np.full(len(keys), np.inf)
    np.minimum.at(least, of_rows, gaps)
    best = np.flatnonzero(gaps == least[of_rows])
    best = best[np.unique(of_rows[best], return_index=True)[1]]
    best = best[~near[best]]
    tree = KDTree(cells, balanced_tree=False)
    reaches, _ = tree.query(cells[best], [min(_NEAREST_ROWS, len(cells) // 4) + 1])
    near[best] = gaps[best] <= _REACHES * reaches[:, 0]
    counts = np.bincount(of_rows[near], minlength=len(keys))
    return np.column_stack(np.divmod(keys[counts > 0], len(places))), counts[counts > 0]
