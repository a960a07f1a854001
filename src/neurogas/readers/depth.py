"""Turn a depth image into points, through a pinhole camera."""

import math

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError

Intrinsics = tuple[float, float, float, float]
"""The focal lengths fx and fy and the principal point cx, cy, all in pixels."""


def unproject(
    depth: NDArray, pixels: NDArray[np.integer], intrinsics: Intrinsics, scale: float
) -> NDArray[np.float64]:
    """Place each (column, row) of `pixels` with x right, y down and z away from the camera."""
    if len(intrinsics) != 4 or not all(map(math.isfinite, intrinsics)) or min(intrinsics[:2]) <= 0:
        raise InputError("--intrinsics must be four numbers FX,FY,CX,CY, with FX and FY above 0")
    if not 0 < scale < math.inf:
        raise InputError("--depth-scale must be a number above 0")
    if not len(pixels):
        raise InputError("the depth image has no reading: every pixel is zero")
    fx, fy, cx, cy = intrinsics
    column, row = pixels.T
    z = depth[row, column].astype(np.float64) * scale
    return np.column_stack([(column - cx) * z / fx, (row - cy) * z / fy, z])
