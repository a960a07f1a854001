"""The map between the input's own units and the core's fixed-point numbers."""

import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError

Floats = NDArray[np.float64]

#: Sums and differences of a few numbers up to this size are still finite.
LARGEST = 1e307


@dataclass(frozen=True)
class Scale:
    """Cells of one size on all axes, so that distances keep their proportions."""

    low: tuple[float, ...]
    step: float

    @classmethod
    def covering(cls, lows: Floats, highs: Floats, bits: int) -> "Scale":
        """The finest scale that holds this box, with the box in its middle.

        Each of `lows` is the centre of a cell, so that a constant column keeps its value.
        """
        last, spans = 2**bits - 1, highs - lows
        step = float(spans.max()) / last
        if step < sys.float_info.min:
            raise InputError(f"the data spans only {spans.max():g}; give it in smaller units")
        centred = lows - (np.maximum(last - spans / step, 0) // 2 + 0.5) * step
        # Far from the origin, rounding `centred` can push the box's far side out.
        return cls(
            tuple(np.where((highs - centred) / step <= last + 0.75, centred, lows).tolist()), step
        )

    def in_steps(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (points - self.low) / self.step

    def holds(self, points: Floats, bits: int) -> NDArray[np.bool_]:
        steps = self.in_steps(points)
        return np.asarray(((steps >= 0) & (steps < 2**bits)).all(axis=1))

    def patterns(self, points: Floats, bits: int) -> NDArray[np.uint16]:
        if not self.holds(points, bits).all():
            raise InputError("a point lies outside the net's range")
        return self.in_steps(points).astype(np.uint16)

    def places(self, weights: NDArray[np.int64], fraction_bits: int) -> Floats:
        return self.low + (weights + 0.5) / 2**fraction_bits * self.step
