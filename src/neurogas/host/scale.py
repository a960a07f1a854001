"""The map between the input's own units and the core's fixed-point numbers."""

import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden import Config

Floats = NDArray[np.float64]

#: Sums and differences of a few numbers up to this size are still finite.
LARGEST = 1e307
#: Between the factors of two axes.
LARGEST_FACTOR = 1e30


@dataclass(frozen=True)
class Scale:
    """Cells of one size on all axes, so that distances keep their proportions."""

    low: tuple[float, ...]
    step: float
    #: Unless each axis is first multiplied by its own.
    factors: tuple[float, ...] | None = None
    #: Points are brought to unit length before they come here, and nodes stay in those units.
    unit_length: bool = False

    @classmethod
    def covering(
        cls,
        lows: Floats,
        highs: Floats,
        bits: int,
        factors: tuple[float, ...] | None = None,
        unit_length: bool = False,
    ) -> Scale:
        """The finest scale that holds this box, with the box in its middle.

        Each of `lows` is the centre of a cell, so that a constant column keeps its value.
        """
        last, spans = 2**bits - 1, highs - lows
        step = float((spans * (factors or 1)).max()) / last
        if unit_length and not step:
            raise InputError("all points have one direction")
        if step < sys.float_info.min:
            raise InputError(f"the data spans only {spans.max():g}; give it in smaller units")
        if step > 4 * LARGEST / 2**bits * min(factors or [1]):
            raise InputError("with these scales, the data spans too much; give it in larger units")
        steps = np.divide(step, factors or 1)
        centred = lows - (np.maximum(last - spans / steps, 0) // 2 + 0.5) * steps
        # Far from the origin, rounding `centred` can push the box's far side out.
        low = np.where((highs - centred) / steps <= last + 0.75, centred, lows)
        return cls(tuple(low.tolist()), step, factors, unit_length)

    @property
    def steps(self) -> Floats:
        """The size of a cell on each axis, or on all."""
        return np.divide(self.step, self.factors or (1,))

    def in_steps(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (points - self.low) / self.steps

    def holds(self, points: Floats, bits: int) -> NDArray[np.bool_]:
        steps = self.in_steps(points)
        return np.asarray(((steps >= 0) & (steps < 2**bits)).all(axis=1))

    def patterns(self, points: Floats, bits: int) -> NDArray[np.uint16]:
        steps = self.in_steps(points)
        if not 0 <= steps.min() <= steps.max() < 2**bits:
            raise InputError("a point lies outside the net's range")
        return steps.astype(np.uint16)

    def weights(self, places: Floats, config: Config) -> list[tuple[int, ...]]:
        if not self.holds(places, config.input_bits).all():
            raise InputError("--range must also hold the nodes")
        weights = (self.in_steps(places) * 2**config.fraction_bits).astype(np.int64)
        return list(map(tuple, weights.tolist()))

    def places(self, weights: NDArray[np.int64], fraction_bits: int) -> Floats:
        return self.low + (weights + 0.5) / 2**fraction_bits * self.steps
