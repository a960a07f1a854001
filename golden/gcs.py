"""Growing Cell Structures. The simplices are the net, and its edges follow from them."""

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.growth import (
    is_useless,
    move,
    place_between,
    population,
    reward,
    share_q,
    survey,
)
from neurogas.golden.net import (
    FIRST,
    NONE,
    PATTERN,
    UTILITIES,
    Net,
    inner,
    join,
    wipe,
)

#: What a win adds to a node's utility. It is large, so that decay rounds little of it away.
WIN = 2**7


@inner
def adapt(net: Net, entry: NDArray[np.int64]) -> None:
    reward(net, entry)
    for position in range(net.used[entry[FIRST]]):
        neighbour = net.partners[entry[FIRST], position]
        if neighbour != NONE:
            move(net, neighbour, entry[PATTERN:], net.scalars[0].neighbour_shift)


@inner
def join_seed(net: Net, node: int) -> None:
    """The last seed makes the first simplex."""
    for earlier in range(node):
        join(net, node, earlier, 0, 0)
    if node == net.corners.shape[1] - 1:
        for corner in range(node + 1):
            net.corners[0, corner] = corner
        net.scalars[0].simplices = 1


@inner
def _holds(net: Net, simplex: int, node: int) -> bool:
    found = False
    for corner in net.corners[simplex]:
        found |= corner == node
    return found


@inner
def _copy(net: Net, simplex: int, to: int, old: int, new: int) -> None:
    for corner in range(net.corners.shape[1]):
        node = net.corners[simplex, corner]
        net.corners[to, corner] = new if node == old else node


@inner
def _farthest(net: Net, q: int) -> int:
    """Of its neighbours, by the bits that the search uses."""
    f, longest, low = NONE, -1, net.scalars[0].fraction_bits
    for position in range(net.used[q]):
        node = net.partners[q, position]
        if node != NONE:
            length = 0
            for axis in range(len(net.weights)):
                length += ((net.weights[axis, q] >> low) - (net.weights[axis, node] >> low)) ** 2
            if length > longest or (length == longest and node < f):
                f, longest = node, length
    return f


@inner
def _split(net: Net, q: int, r: int) -> None:
    s, f = net.scalars[0], _farthest(net, q)
    count, room = s.simplices, len(net.corners) // len(net.alive) * (population(net) + 1)
    share_q(net, q, r)
    if f == NONE:
        return
    needed = count
    for simplex in range(count):
        needed += _holds(net, simplex, q) and _holds(net, simplex, f)
    if needed > room:
        s.simplices_full += 1
        return
    for simplex in range(count):
        if _holds(net, simplex, q) and _holds(net, simplex, f):
            _copy(net, simplex, s.simplices, q, r)
            _copy(net, simplex, simplex, f, r)
            s.simplices += 1
    place_between(net, q, f, r)


@inner
def insert(net: Net) -> int:
    """Split the longest edge of the node with the largest error.

    Returns the node to remove, as it was judged before that: the one with the fewest wins, if the
    other has over k times as many, the net is over half full, and some simplex would be left.
    """
    q, u, r = survey(net)
    if q == NONE:
        return NONE
    spared = False
    for simplex in range(net.scalars[0].simplices):
        spared |= not _holds(net, simplex, u)
    # A small net spans its gaps with every simplex, and would never grow if it lost them.
    grown = 2 * population(net) > net.scalars[0].node_limit
    useless = u if spared and grown and is_useless(net, u, net.tallies[UTILITIES, q]) else NONE
    if r != NONE:
        _split(net, q, r)
    return useless


@inner
def remove(net: Net, useless: int) -> None:
    """Drop its simplices, if any. Then keep just the edges and nodes that some simplex has."""
    s, kept = net.scalars[0], 0
    for simplex in range(s.simplices):
        if not _holds(net, simplex, useless):
            _copy(net, simplex, kept, NONE, NONE)
            kept += 1
    s.simplices = kept
    s.node_useless += useless != NONE
    for node in range(len(net.alive)):
        for position in range(net.used[node]):
            net.partners[node, position] = NONE
        net.used[node] = 0
    for simplex in range(kept):
        for a in net.corners[simplex]:
            for b in net.corners[simplex]:
                if a < b:
                    join(net, a, b, 0, 0)
    for node in range(len(net.alive)):
        if not net.used[node]:
            s.node_orphaned += net.alive[node] and node != useless
            wipe(net, node)
