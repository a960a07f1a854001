"""A net's nearest nodes for any points, in floating point and by the net's own distance.

Points need not lie in the net's range, and memory does not grow with points times nodes.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden import adaptive
from neurogas.golden.net import LOGARITHMS, called
from neurogas.host.net import Net
from neurogas.host.scale import Floats

#: The scores of one block of points, which then stay in the processor's cache.
_BLOCK_SCORES, _LEAST_BLOCK = 2**16, 64
#: In cells. Beyond it, a square could overflow.
_FARTHEST = 1e150


def stretches(net: Net) -> Floats:
    """Nodes × axes: the factors of the adaptive distance, which are otherwise 1."""
    if not net.config.adaptive:
        return np.ones_like(net.nodes)
    logarithms = [adaptive.unpacked(node.factors or ())[LOGARITHMS] for node in net.state.nodes]
    return adaptive.stretched.py_func(2**16, np.array(logarithms)) / 2**16


def nearest(net: Net, points: NDArray[np.number], count: int = 1) -> NDArray[np.intp]:
    """Points × `count` rows of `net.nodes`, the nearest first."""
    found = np.empty((count, len(points)), np.intp)
    places, squares = _in_cells(net, net.nodes), np.square(stretches(net))
    # |x - w|² as a product of matrices. Its x² tells nodes apart only if their factors differ.
    weights = np.hstack([-2 * squares * places, *[squares] * net.config.adaptive])
    offsets = (squares * places * places).sum(axis=1)
    for rows, cells in _blocks(net, points):
        scores = weights @ (np.hstack([cells, cells * cells]) if net.config.adaptive else cells).T
        for rank in range(count):
            _take_least(scores, offsets, np.empty(len(cells)), found[rank, rows])
    return found.T


def distances(net: Net, points: Floats) -> Floats:
    """Points × nodes, in the units of the axis that is scaled least."""
    from scipy.spatial.distance import cdist

    result = np.empty((len(points), len(net.nodes)))
    places, squares = _in_cells(net, net.nodes), np.square(stretches(net))
    for rows, cells in _blocks(net, points):
        if net.config.adaptive:
            result[rows] = np.sqrt((np.square(cells[:, None] - places) * squares).sum(axis=2))
        else:
            cdist(cells, places, out=result[rows])
    result *= net.scale.step
    return result


def _blocks(net: Net, points: NDArray[np.number]) -> Iterator[tuple[slice, Floats]]:
    size = max(_LEAST_BLOCK, _BLOCK_SCORES // len(net.nodes))
    frame = _frame(net)
    for start in range(0, len(points), size):
        rows = slice(start, start + size)
        yield rows, _in_cells(net, points[rows], frame)


def _frame(net: Net) -> tuple[Floats, Floats]:
    """The middle of the net's range, about which the products round least; and cells to a unit."""
    steps = np.broadcast_to(net.scale.steps, net.config.dimensions)
    return net.scale.low + steps * 2 ** (net.config.input_bits - 1), 1 / steps


def _in_cells(
    net: Net, points: NDArray[np.number], frame: tuple[Floats, Floats] | None = None
) -> Floats:
    cells = np.empty(points.shape)
    if not _convert(np.ascontiguousarray(points, float), *(frame or _frame(net)), cells):
        raise InputError("a point is not finite, or too far from the net to have a nearest node")
    return cells


@called
def _convert(points: Floats, middle: Floats, density: Floats, cells: Floats) -> bool:
    for row in range(len(points)):
        for axis in range(len(middle)):
            cells[row, axis] = (points[row, axis] - middle[axis]) * density[axis]
    beyond = 0
    for cell in cells.reshape(cells.size):
        beyond += not abs(cell) < _FARTHEST
    return beyond == 0


@called
def _take_least(scores: Floats, offsets: Floats, least: Floats, found: NDArray[np.intp]) -> None:
    """Of each column. Taken scores become infinite."""
    for point in range(len(found)):
        least[point], found[point] = np.inf, 0
    for node in range(len(scores)):
        row, offset = scores[node], offsets[node]
        for point in range(len(found)):
            score, best = row[point] + offset, least[point]
            found[point] = node if score < best else found[point]
            least[point] = score if score < best else best
    for point in range(len(found)):
        scores[found[point], point] = np.inf
