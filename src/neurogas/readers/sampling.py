"""Samples of areas that are the same, bit for bit, on every machine.

NumPy promises a stable stream only for a bit generator's raw output, and IEEE 754 promises exact
rounding only for + − × ÷ and the square root. So nothing else is used here or in `shapes`: no
`Generator` methods, no trigonometry, and no sums whose order NumPy may choose.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError

SAMPLE_SIZE = 2**18
_SEED = 0

Floats = NDArray[np.float64]
Region = Callable[[Floats, Floats], NDArray[np.bool_]]


def sample_region(contains: Region) -> Floats:
    """Draw evenly from the part of the unit square where `contains(x, y)` holds."""
    bits = np.random.PCG64(_SEED)
    points = np.empty((0, 2))
    while len(points) < SAMPLE_SIZE:
        batch = _uniform(bits, 2)
        points = np.concatenate([points, batch[contains(*batch.T)]])
    return points[:SAMPLE_SIZE]


def sample_surface(triangles: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Draw evenly by area from n × 3 × 3 corners. Also return each point's triangle."""
    origin = triangles[:, 0]
    side_a, side_b = triangles[:, 1] - origin, triangles[:, 2] - origin
    # Areas go with the fourth power before the root, so very large or small units need scaling.
    scale = max(np.abs(side_a).max(), np.abs(side_b).max()) or 1.0
    x, y, z = np.cross(side_a / scale, side_b / scale).T
    running_area = np.cumsum(np.sqrt(x * x + y * y + z * z))
    if not running_area[-1] > 0:
        raise InputError("the mesh has no area")

    choice, a, b = _uniform(np.random.PCG64(_SEED), 3).T
    chosen = np.searchsorted(running_area, choice * running_area[-1], side="right")
    # The far half of the parallelogram folds back onto the triangle.
    beyond = a + b > 1
    a, b = np.where(beyond, 1 - a, a), np.where(beyond, 1 - b, b)
    return origin[chosen] + a[:, None] * side_a[chosen] + b[:, None] * side_b[chosen], chosen


def _uniform(bits: np.random.BitGenerator, columns: int) -> Floats:
    return (bits.random_raw((SAMPLE_SIZE, columns)) >> np.uint64(11)) / 2**53
