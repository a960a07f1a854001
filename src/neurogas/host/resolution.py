"""How many input bits some data needs, so that rounding does not spoil the net."""

import heapq
import math
from itertools import count

import numpy as np

from neurogas.errors import InputError
from neurogas.golden.draw import draw, first_state
from neurogas.golden.net import called
from neurogas.host.scale import Floats, Scale
from neurogas.readers import Dataset

MAX_BITS = 16
#: The largest rounding noise, as a share of the net's expected MSE.
MAX_NOISE = 0.02
_SAMPLE, _SAMPLE_PER_NODE = 2**14, 16


def bits_needed(points: Floats, scale: Scale, bits: int, nodes: int) -> int | None:
    """The fewest bits, `bits` or more, that are enough for the range of `scale`; or `None`."""
    sample = _sample(points, max(_SAMPLE, _SAMPLE_PER_NODE * nodes))
    # Up to twice the nodes matter, which the first few rows mostly have.
    distinct = len(np.unique(sample[: 4 * nodes], axis=0))
    distinct = distinct if distinct >= 2 * nodes else len(np.unique(sample, axis=0))
    if distinct < 2:
        return bits
    steps = scale.in_steps(sample)
    # A node on every point would have no error, and no width would be enough for that.
    expected = expected_mse(steps, min(nodes, math.ceil(distinct / 2)))
    variances = spread(steps)[1] / len(steps)
    for wider in range(bits, MAX_BITS + 1):
        noise = math.fsum(np.minimum(variances, 4.0 ** (bits - wider) / 12))
        if noise < MAX_NOISE * expected:
            return wider
    return None


def too_coarse(data: Dataset, bits: int, needed: int | None) -> InputError:
    farthest = int(np.abs(data.points - np.median(data.points, axis=0)).max(axis=1).argmax())
    cure = f"give --input-bits {needed}" if needed else "narrow the range, use fewer nodes"
    return InputError(
        f"{data.name}: {bits if needed else MAX_BITS}-bit inputs are too coarse for this data, "
        f"and {data.locate(farthest)} lies farthest from the rest; "
        f"remove any outliers, {cure}, or accept a worse net with --allow-coarse"
    )


def expected_mse(points: Floats, nodes: int) -> float:
    """A quick stand-in for a learnt net: keep halving the cell with the largest error."""
    cells: list[tuple[float, int, Floats, Floats, int]] = []
    order = count()

    def add(cell: Floats) -> None:
        mean, errors = spread(cell)
        heapq.heappush(cells, (-math.fsum(errors), next(order), cell, mean, int(errors.argmax())))

    add(points)
    for _ in range(nodes - 1):
        _, _, cell, mean, axis = cells[0]
        below = cell[:, axis] < mean[axis]
        if below.all() or not below.any():
            break
        heapq.heappop(cells)
        add(cell[below])
        add(cell[~below])
    return -math.fsum(cell[0] for cell in cells) / len(points)


@called
def _sum_up(points: Floats, mean: Floats, squares: Floats) -> None:
    for row in range(1, len(points)):
        for axis in range(len(mean)):
            mean[axis] += points[row, axis] - points[0, axis]
    for axis in range(len(mean)):
        mean[axis] = points[0, axis] + mean[axis] / len(points)
    for row in range(len(points)):
        for axis in range(len(mean)):
            squares[axis] += (points[row, axis] - mean[axis]) ** 2


def spread(points: Floats) -> tuple[Floats, Floats]:
    """Each axis's mean and sum of squares about it. They decide the width of the core and the
    scale, so they must be the same on every machine: unlike `sum`, this adds in one order."""
    mean, squares = np.zeros((2, points.shape[1]))
    _sum_up(np.ascontiguousarray(points), mean, squares)
    return mean, squares


def _sample(points: Floats, size: int) -> Floats:
    if len(points) <= size:
        return points
    indices = np.empty(size, np.int64)
    draw(first_state(0), len(points), indices)
    return points[indices]
