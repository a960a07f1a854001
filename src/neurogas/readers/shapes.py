"""The built-in shapes, as regions of the unit square with y pointing up."""

import numpy as np
from numpy.typing import NDArray

from neurogas.readers.dataset import Dataset, make_dataset
from neurogas.readers.sampling import Floats, Region, sample_region

# Each is a line with round ends: x and y of one end, x and y of the other, and the radius.
_HAND_STROKES = (
    (0.48, 0.42, 0.48, 0.17, 0.13),  # palm, thumb side
    (0.65, 0.42, 0.62, 0.17, 0.13),  # palm, far side
    (0.55, 0.42, 0.55, 0.00, 0.14),  # wrist
    (0.43, 0.19, 0.24, 0.34, 0.062),  # root of the thumb
    (0.24, 0.34, 0.12, 0.50, 0.052),  # tip of the thumb
    (0.41, 0.46, 0.32, 0.87, 0.046),  # index finger
    (0.53, 0.48, 0.52, 0.95, 0.047),  # middle finger
    (0.63, 0.48, 0.71, 0.89, 0.045),  # ring finger
    (0.73, 0.42, 0.88, 0.72, 0.041),  # little finger
)


def _from_centre_squared(x: Floats, y: Floats) -> Floats:
    return np.square(x - 0.5) + np.square(y - 0.5)


def _hand(x: Floats, y: Floats) -> NDArray[np.bool_]:
    inside = np.zeros(len(x), dtype=bool)
    for x0, y0, x1, y1, radius in _HAND_STROKES:
        dx, dy = x1 - x0, y1 - y0
        along = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
        inside |= np.square(x - x0 - along * dx) + np.square(y - y0 - along * dy) <= radius * radius
    return inside


_REGIONS: dict[str, Region] = {
    "square": lambda x, y: np.ones(len(x), dtype=bool),
    "circle": lambda x, y: _from_centre_squared(x, y) <= 1 / 4,
    "ring": lambda x, y: np.digitize(_from_centre_squared(x, y), (1 / 16, 1 / 4)) == 1,
    "four-squares": lambda x, y: (np.abs(x - 0.5) >= 0.1) & (np.abs(y - 0.5) >= 0.1),
    "hand": _hand,
}

SHAPES = tuple(_REGIONS)


def make_shape(name: str) -> Dataset:
    return make_dataset(sample_region(_REGIONS[name]), name, "point {}")
