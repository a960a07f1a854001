"""The nets of a fixed size: Neural Gas, the map, competitive learning and LVQ.

Each gives every node an exponent. Added to the schedule's rate, that is the node's shift.
"""

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.config import SHIFT_BITS
from neurogas.golden.net import (
    COLUMNS,
    DEAD,
    ERROR,
    FIRST,
    INDEX_BITS,
    LABELS,
    LVQ,
    NG,
    NONE,
    PATTERN,
    PINS,
    ROWS,
    SECOND,
    SOM,
    SPREAD_FOR,
    UTILITY,
    Net,
    age_edge,
    cell_centre,
    inner,
    join,
    moved,
)
from neurogas.golden.ramps import EXPONENTS, FINE_BITS, OUT_OF_REACH, RAMP_BITS, RAMPS

#: These nets collect no error, so those fields of an entry hold what the schedule was.
_RATE, _LIFE = ERROR, UTILITY
_COARSE_BITS = RAMP_BITS - FINE_BITS
_RATES, _REACHES, _AGES = (2**bits for bits in RAMPS.values())
_LONGEST = 2**SHIFT_BITS - 1
#: A shift by this moves nothing.
_STILL = 31
_VECTOR = 8


@inner
def _exponent(net: Net, level: int) -> int:
    s = net.scalars[0]
    index = min(max(level - (s.reach >> _COARSE_BITS), 0), EXPONENTS - 1)
    return net.exponents[index + s.bubble * EXPONENTS]


@inner
def _rank(net: Net, row: NDArray[np.int32], keys: NDArray[np.int64], rate: int) -> None:
    """Takes the nodes out of `keys` in order, for as long as any would move."""
    for node in range(len(row)):
        row[node] = OUT_OF_REACH
    for rank in range(len(row)):
        exponent, nearest = _exponent(net, net.levels[rank]), DEAD
        if rate + exponent >> FINE_BITS > _LONGEST:
            break
        for node in range(len(keys)):
            nearest = min(nearest, keys[node])
        if nearest == DEAD:
            break
        row[nearest % 2**INDEX_BITS], keys[nearest % 2**INDEX_BITS] = exponent, DEAD


@inner
def _spread(net: Net, row: NDArray[np.int32], winner: int) -> None:
    s, columns, rows = net.scalars[0], net.tags[COLUMNS], net.tags[ROWS]
    spread, purpose = net.spreads[winner], 1 + 2 * (s.reach >> _COARSE_BITS) + s.bubble
    if net.tags[SPREAD_FOR, winner] != purpose:
        net.tags[SPREAD_FOR, winner] = purpose
        for node in range(len(row)):
            across, down = abs(columns[node] - columns[winner]), abs(rows[node] - rows[winner])
            spread[node] = _exponent(net, net.levels[down << s.column_bits | across >> s.staggered])
    for node in range(len(row)):
        row[node] = spread[node]


@inner
def prepare(net: Net, place: int, keys: NDArray[np.int64]) -> None:
    """Note the rates of the pattern that has just been searched, and advance the schedule."""
    s, entry = net.scalars[0], net.queue[place]
    # The count backwards, so that rounding up and down take turns as evenly as they can.
    dither = 0
    for bit in range(FINE_BITS):
        dither = dither << 1 | s.dither >> bit & 1
    entry[_RATE] = (s.rate >> _COARSE_BITS) + dither
    # Between powers of two, a straight line stands in for the exponential.
    mantissa = 2**FINE_BITS + (s.age >> _COARSE_BITS) % 2**FINE_BITS
    entry[_LIFE] = min(mantissa << (s.age >> RAMP_BITS) >> FINE_BITS, s.max_age)
    if s.algorithm == NG:
        _rank(net, net.rows[place], keys, entry[_RATE])
    elif s.algorithm == SOM and entry[FIRST] != NONE:
        _spread(net, net.rows[place], entry[FIRST])

    s.dither = (s.dither + 1) % 2**FINE_BITS
    s.until_step -= 1
    if s.until_step == 0:
        s.until_step = s.step_every
        if s.steps_left:
            s.steps_left -= 1
            s.schedule_ended += s.steps_left == 0
            s.rate = (s.rate + s.rate_step) % _RATES
            s.reach = (s.reach + s.reach_step) % _REACHES
            s.age = (s.age + s.age_step) % _AGES


@inner
def _shift(net: Net, node: int, exponent: int) -> int:
    shift = (exponent >> FINE_BITS) + net.tags[PINS, node]
    return shift if 0 < shift <= _LONGEST else _STILL


@inner
def _move_all(net: Net, entry: NDArray[np.int64], row: NDArray[np.int32]) -> None:
    low, high = len(row), 0
    for node in range(len(row)):
        row[node] = _shift(net, node, entry[_RATE] + row[node])
        moves = row[node] != _STILL
        low, high = min(low, node if moves else len(row)), max(high, node + 1 if moves else 0)
    if high <= low:
        return
    # Whole vectors are quicker than the few single nodes that they take along.
    size = min(high - low + _VECTOR - 1 & -_VECTOR, len(row))
    low = min(low, len(row) - size)
    high = low + size
    shifts = row[low:high]
    for axis in range(len(net.weights)):
        weights = net.weights[axis, low:high]
        target = np.int32(cell_centre(entry[PATTERN + axis], net.scalars[0].fraction_bits))
        for node in range(len(shifts)):
            weights[node] = moved(weights[node], target, shifts[node])


@inner
def _move_winner(net: Net, entry: NDArray[np.int64]) -> None:
    s, winner = net.scalars[0], entry[FIRST]
    shift = _shift(net, winner, entry[_RATE])
    repels = s.algorithm == LVQ and entry[-1] != net.tags[LABELS, winner]
    s.repelled += repels
    for axis in range(len(net.weights)):
        weight = net.weights[axis, winner]
        step = moved(weight, cell_centre(entry[PATTERN + axis], s.fraction_bits), shift) - weight
        wanted = weight - step if repels else weight + step
        net.weights[axis, winner] = min(max(wanted, 0), (1 << s.input_bits + s.fraction_bits) - 1)
        s.weight_saturated += net.weights[axis, winner] != wanted


@inner
def adapt(net: Net, place: int) -> None:
    s, entry = net.scalars[0], net.queue[place]
    winner = entry[FIRST]
    s.node_pinned += net.tags[PINS, winner] != 0
    if s.algorithm in (NG, SOM):
        _move_all(net, entry, net.rows[place])
    else:
        _move_winner(net, entry)
    if s.algorithm == NG:
        join(net, winner, entry[SECOND], entry[_LIFE], 0)
        for position in range(net.used[winner]):
            if net.partners[winner, position] != NONE:
                age_edge(net, winner, position, 1)
