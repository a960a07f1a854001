"""A net's nearest nodes for any points, in floating point and by the net's own distance."""

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden import adaptive
from neurogas.golden.net import LOGARITHMS, called
from neurogas.host.net import Net
from neurogas.host.scale import Floats

#: Points are searched so many at a time, each in a lane of the processor's vectors.
_BLOCK = 256
#: In cells. Farther out, a float no longer tells one node's distance from another's.
_FARTHEST = 2.0**48


def stretches(net: Net) -> Floats:
    """Nodes × axes: the factors of the adaptive distance, which are otherwise 1."""
    if not net.config.adaptive:
        return np.ones_like(net.nodes)
    logarithms = [adaptive.unpacked(node.factors or ())[LOGARITHMS] for node in net.state.nodes]
    return adaptive.stretched.py_func(2**16, np.array(logarithms)) / 2**16


def nearest(net: Net, points: Floats, count: int = 1) -> NDArray[np.intp]:
    """Points × `count`, which is 1 or 2: rows of `net.nodes`. They need not be in its range."""
    found = np.empty((len(points), count), np.intp)
    steps = np.broadcast_to(net.scale.steps, points.shape[1]).copy()
    scratch = np.empty((points.shape[1] + 5, _BLOCK))
    places = net.scale.in_steps(net.nodes)
    frame = np.array(net.scale.low), steps
    if not _search(
        np.ascontiguousarray(points, float), *frame, places, stretches(net), scratch, found
    ):
        raise InputError("a point lies too far from the net to tell which node is nearest")
    return found


@called
def _search(
    points: Floats,
    low: Floats,
    steps: Floats,
    places: Floats,
    factors: Floats,
    scratch: Floats,
    found: NDArray[np.intp],
) -> bool:
    total, best, first, next_best, second = (
        scratch[-1],
        scratch[-2],
        scratch[-3],
        scratch[-4],
        scratch[-5],
    )
    near = True
    for start in range(0, len(points), _BLOCK):
        size = min(_BLOCK, len(points) - start)
        for i in range(size):
            best[i] = next_best[i] = np.inf
            first[i] = second[i] = 0
            for axis in range(len(low)):
                scratch[axis, i] = (points[start + i, axis] - low[axis]) / steps[axis]
                near &= abs(scratch[axis, i]) < _FARTHEST
        for node in range(len(places)):
            for axis in range(len(low)):
                column, place, factor = scratch[axis], places[node, axis], factors[node, axis]
                for i in range(size):
                    total[i] = ((column[i] - place) * factor) ** 2 + (total[i] if axis else 0.0)
            for i in range(size if found.shape[1] > 1 else 0):
                beaten = first[i] if total[i] < best[i] else node
                second[i] = beaten if total[i] < next_best[i] else second[i]
                next_best[i] = min(next_best[i], max(total[i], best[i]))
            for i in range(size):
                first[i] = node if total[i] < best[i] else first[i]
                best[i] = min(best[i], total[i])
        for i in range(size):
            found[start + i, -1] = second[i]
            found[start + i, 0] = first[i]
    return near
