"""The adaptive weighted distance: each node stretches each axis by a factor of its own.

Factors are kept as logarithms whose sum is 0, so their product stays 1 and none can drift.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.config import STRETCH_BITS
from neurogas.golden.net import DEVIATIONS, LOGARITHMS, Net, compiled, inner
from neurogas.golden.registers import DEVIATION_BITS, FACTOR_BITS

#: The bits of a logarithm below its point, and how many of those a product uses.
OCTAVE_BITS, MANTISSA_BITS = FACTOR_BITS - STRETCH_BITS, 3
#: k1, the rate at which a mean deviation follows, is 2 to the minus this.
FOLLOWING_SHIFT = 4
_LIMIT = 2 ** (FACTOR_BITS - 1)


def words(factors: NDArray[np.int32]) -> list[int]:
    """A node's registers, from its logarithms and deviations."""
    return [log % 2**FACTOR_BITS << DEVIATION_BITS | mean for log, mean in factors.T.tolist()]


def unpacked(registers: Sequence[int]) -> NDArray[np.int64]:
    logs, means = np.divmod(np.array(registers, np.int64), 2**DEVIATION_BITS)
    return np.array([(logs + _LIMIT) % 2**FACTOR_BITS - _LIMIT, means])


@compiled
def stretched(length: int, logarithm: int) -> int:
    """Between powers of two, a straight line stands in for the exponential."""
    octave, within = (logarithm + _LIMIT) >> OCTAVE_BITS, logarithm & 2**OCTAVE_BITS - 1
    mantissa = 2**MANTISSA_BITS + (within >> OCTAVE_BITS - MANTISSA_BITS)
    return length * mantissa << octave >> MANTISSA_BITS + STRETCH_BITS


@inner
def deviation(net: Net, axis: int, node: int, x: int) -> int:
    length = abs(x - (net.weights[axis, node] >> net.scalars[0].fraction_bits))
    return stretched(length, net.factors[LOGARITHMS, axis, node])


@inner
def _scaled(net: Net, axis: int, node: int, x: int) -> int:
    """As wide as a mean deviation."""
    return (
        deviation(net, axis, node, x) << DEVIATION_BITS - STRETCH_BITS - net.scalars[0].input_bits
    )


@inner
def _direction(net: Net, axis: int, node: int, x: int, total: int) -> int:
    return np.sign(total - len(net.weights) * _scaled(net, axis, node, x))


@inner
def learn(net: Net, winner: int, x: NDArray[np.int64]) -> None:
    """Before it moves. No factor changes if that would take one out of its range."""
    s, axes, total, directions = net.scalars[0], len(net.weights), 0, 0
    logarithms, means = net.factors[LOGARITHMS], net.factors[DEVIATIONS]
    for axis in range(axes):
        gap = _scaled(net, axis, winner, x[axis]) - means[axis, winner]
        means[axis, winner] += gap >> FOLLOWING_SHIFT
        total += means[axis, winner]
    for axis in range(axes):
        directions += _direction(net, axis, winner, x[axis], total)
    for axis in range(axes):
        step = axes * _direction(net, axis, winner, x[axis], total) - directions
        if not -_LIMIT <= logarithms[axis, winner] + step < _LIMIT:
            s.factors_at_limit += 1
            return
    for axis in range(axes):
        step = axes * _direction(net, axis, winner, x[axis], total) - directions
        logarithms[axis, winner] += step
        s.factors_changed += step != 0
