"""How well a net fits its data. Memory grows with the points or the nodes, never their product."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from neurogas.host.scale import Floats

CHUNK_VALUES = 2**19


class Fit(NamedTuple):
    """Of the distance from a point to its nearest node."""

    quantisation_error: float
    rms_error: float
    #: `None` when it is too large for a float.
    mse: float | None


def fit(points: Floats, nodes: Floats, winners: NDArray[np.intp] | None = None) -> Fit:
    """`winners` are each point's node, where that need not be the nearest in these units."""
    origin, unit = frame(points, nodes)
    places = (nodes - origin) / unit
    total = squares = 0.0
    rows = CHUNK_VALUES // points.shape[1]
    for start in range(0, len(points), rows):
        chunk = (points[start : start + rows] - origin) / unit
        if winners is None:
            distances, _ = KDTree(places).query(chunk)
        else:
            distances = np.linalg.norm(chunk - places[winners[start : start + rows]], axis=1)
        total += float(distances.sum())
        squares += float(np.square(distances).sum())
    mean_square = squares / len(points)
    mse = mean_square * unit * unit
    return Fit(
        total / len(points) * unit, math.sqrt(mean_square) * unit, mse if mse < math.inf else None
    )


def frame(*clouds: Floats) -> tuple[Floats, float]:
    """An origin and a unit in which squares neither overflow nor vanish.

    The unit is a power of two, so that equal distances stay equal.
    """
    low = np.array([cloud.min(axis=0) for cloud in clouds]).min(axis=0)
    high = np.array([cloud.max(axis=0) for cloud in clouds]).max(axis=0)
    return low, math.ldexp(1, math.frexp((high - low).max())[1])
