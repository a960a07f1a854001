"""The front end for sensors: a fair sample of each frame, replayed at random."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.device import State
from neurogas.golden.draw import advanced, draw, first_state
from neurogas.golden.net import compiled

#: A frame's count of points stops here. Later points of a larger frame are kept too often.
SEEN_BITS = 24
#: After reset, the states of the generators that choose what to keep and what to learn.
KEEPING_STATE, REPLAYING_STATE = first_state(1), first_state(0)


class Kind(IntEnum):
    NODE = 0
    EDGE = 1
    END = 2


class Record(NamedTuple):
    """One word of the stream on which a net leaves."""

    kind: Kind
    #: A node's slot, or an edge's lower end; from bit 16, its class or the higher end. Or else
    #: the patterns learnt.
    head: int
    #: A node's weights. The end has first the number of the frame that was learnt, from 1.
    words: tuple[int, ...]


def records(state: State, dimensions: int, frame: int, learnt: int) -> list[Record]:
    """Each node is followed by its edges to higher nodes."""
    zeros = (0,) * dimensions
    parts = [
        ((node.slot, 0, 0, 0), Record(Kind.NODE, node.slot | (node.label or 0) << 16, node.weights))
        for node in state.nodes
    ]
    parts += [
        (
            (edge.low, 1, edge.position, edge.high),
            Record(Kind.EDGE, edge.low | edge.high << 16, zeros),
        )
        for edge in state.edges
    ]
    return [*(record for _, record in sorted(parts)), Record(Kind.END, learnt, (frame, *zeros[1:]))]


@compiled
def _keep(state: int, points: int, most_seen: int, kept: NDArray[np.int64]) -> int:
    """Vitter's algorithm R: the k-th point replaces a random one with a chance of N in k."""
    for point in range(points):
        state = advanced(state)
        slot = point if point < len(kept) else state * min(point + 1, most_seen) >> 32
        if slot < len(kept):
            kept[slot] = point
    return state


def subset(points: int, size: int, seed: int) -> NDArray[np.int64]:
    """Which `size` of so many `points` to keep: the same on every machine."""
    kept = np.empty(min(size, points), np.int64)
    # Negative, so that it is unrelated to the order of any seed's patterns.
    _keep(first_state(-1 - seed), points, points, kept)
    return np.sort(kept)


class Sampler:
    def __init__(self, size: int) -> None:
        self._size, self._keeping, self._replaying = size, KEEPING_STATE, REPLAYING_STATE
        self.store: NDArray[np.integer] = np.empty((0, 0), np.int64)

    def take_frame(self, valid_points: NDArray[np.integer]) -> None:
        """The frame's sample replaces the last one's."""
        kept = np.empty(min(self._size, len(valid_points)), np.int64)
        self._keeping = _keep(self._keeping, len(valid_points), 2**SEEN_BITS - 1, kept)
        self.store = valid_points[kept]

    def replay(self, count: int) -> NDArray[np.integer]:
        """The next `count` patterns for the core."""
        indices = np.empty(count, np.int64)
        self._replaying = draw(self._replaying, len(self.store), indices)
        return self.store[indices]
