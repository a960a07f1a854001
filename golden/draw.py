"""The order in which stored patterns are presented: xorshift32, then a multiply and a shift.

A chip makes one such draw per clock, so a board that replays its own store learns the same net.
Among n patterns, the chances of any two differ by at most n / 2**32 of themselves.
"""

import hashlib
from functools import cache, reduce
from operator import xor

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.net import compiled

#: Also the period: the generator passes through every state from 1 to this.
MAX_STATE = 2**32 - 1


def first_state(seed: int) -> int:
    """Hashed, because xorshift is linear: seeds 1, 2 and 3 would give related streams."""
    return int.from_bytes(hashlib.sha256(str(seed).encode()).digest()) % MAX_STATE + 1


@compiled
def advanced(state: int) -> int:
    state ^= state << 13 & MAX_STATE
    state ^= state >> 17
    return state ^ state << 5 & MAX_STATE


@compiled
def draw(state: int, stored: int, indices: NDArray[np.int64]) -> int:
    """Fill `indices` with numbers below `stored`, which is below 2**31. Returns the next state."""
    for t in range(len(indices)):
        state = advanced(state)
        indices[t] = state * stored >> 32
    return state


def skipped(state: int, draws: int) -> int:
    """The state after so many draws."""
    for bit in range(draws.bit_length()):
        state = _stepped(_images(bit), state) if draws >> bit & 1 else state
    return state


@cache
def _images(doublings: int) -> list[int]:
    """Of each bit after 2**`doublings` draws. A step is linear, so it is squared like a matrix."""
    if not doublings:
        return [advanced.py_func(1 << bit) for bit in range(MAX_STATE.bit_length())]
    half = _images(doublings - 1)
    return [_stepped(half, image) for image in half]


def _stepped(images: list[int], value: int) -> int:
    return reduce(xor, (image for bit, image in enumerate(images) if value >> bit & 1), 0)
