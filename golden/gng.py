"""Growing Neural Gas in fixed point, with lag. Plain NumPy, which Numba compiles."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from neurogas.golden.config import EPOCHS, GIVEN_UP_BITS, Config

#: What a pattern led to, as bits. The cycle model needs to know nothing else about it.
LEARNT, SEEDED, INSERTED, RESCALED, FLUSHED = (1 << bit for bit in range(5))
NONE = -1

_INDEX_BITS = 13
_DEAD = 1 << 60

#: Rare events that tests must show they reached.
CASES = (
    "tie",
    "edge_expired",
    "node_deleted",
    "node_revived",
    "slot_reused",
    "error_saturated",
    "same_edge_twice",
    "last_node_won",
    "inserted",
    "rescaled",
)
SCALARS = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("fraction_bits", "max_error", "learning", "winner_shift", "neighbour_shift", "lag"),
            *("age_limit", "node_limit", "insert_every", "half_life"),
            *("seeded", "until_insertion", "until_halving", "epoch", "given_up"),
            *("oldest", "pending", "last_edge", "highest_used"),
            *CASES,
        )
    ]
)


class Net(NamedTuple):
    #: One record of `SCALARS`.
    scalars: NDArray[Any]
    #: Dimensions × nodes.
    weights: NDArray[np.int32]
    alive: NDArray[np.bool_]
    errors: NDArray[np.int64]
    #: Nodes × positions. An edge has the same position in the lists of both its ends.
    partners: NDArray[np.int32]
    #: The further wins of its ends that an edge survives: the age limit less its age.
    lives: NDArray[np.int32]
    #: No list position at or above a node's reach has been used.
    reach: NDArray[np.int32]
    #: Searched patterns whose moves wait: s1, s2, the error to add, a rescale flag, the pattern.
    queue: NDArray[np.int64]


def empty_net(config: Config) -> Net:
    # Two lists of at most N - 1 edges always share one of 2N positions, so the table is never full.
    positions = 2 * config.nodes if config.has_table else config.list_length
    scalars = np.zeros(1, SCALARS)
    scalars["fraction_bits"] = config.fraction_bits
    scalars["max_error"] = 2**config.error_bits - 1
    return Net(
        scalars,
        np.zeros((config.dimensions, config.nodes), np.int32),
        np.zeros(config.nodes, np.bool_),
        np.zeros(config.nodes, np.int64),
        np.full((config.nodes, positions), NONE, np.int32),
        np.zeros((config.nodes, positions), np.int32),
        np.zeros(config.nodes, np.int32),
        np.zeros((2 ** config.max_lag.bit_length(), 4 + config.dimensions), np.int64),
    )


# Calls would cost more than the work: inline them, and count no references, since every array
# belongs to the caller and outlives the call.
compiled = njit(cache=True, forceinline=True, _nrt=False)  # type: ignore[call-overload]


@compiled
def cell_centre(x: int, fraction_bits: int) -> int:
    """The weight half a unit below the middle of the weights whose top bits are `x`."""
    return (x << fraction_bits) + (1 << fraction_bits - 1) - 1


@compiled
def moved(weight: int, target: int, shift: int) -> int:
    """Rounds to nearest. The true centre is `target` + 1/2, so there is no tie to drift on."""
    return weight + (target - weight + (1 << shift - 1) >> shift)


@compiled
def midpoint(a: int, b: int) -> int:
    """Halves round to the odd neighbour, which is as often up as down."""
    return (a + b) >> 1 | (a + b) & 1


@compiled
def _search(net: Net, x: NDArray[np.int32], keys: NDArray[np.int64]) -> tuple[int, int]:
    """Step 1: the two smallest of distance above index, so that ties go to the lower node."""
    fraction_bits = net.scalars[0].fraction_bits
    for node in range(len(keys)):
        keys[node] = node if net.alive[node] else _DEAD + node
    for axis in range(len(x)):
        weights, at = net.weights[axis], x[axis]
        for node in range(len(keys)):
            difference = np.int32(at - (weights[node] >> fraction_bits))
            keys[node] += difference * difference << _INDEX_BITS
    first = second = 2 * _DEAD
    for node in range(len(keys)):
        first = min(first, keys[node])
    for node in range(len(keys)):
        second = min(second, 2 * _DEAD if keys[node] == first else keys[node])
    return first, second


@compiled
def _position(net: Net, a: int, b: int) -> int:
    for position in range(net.reach[a]):
        if net.partners[a, position] == b:
            return position
    return NONE


@compiled
def join(net: Net, a: int, b: int, life: int, first_position: int) -> None:
    """A new edge takes the first position that is free at both ends, or is given up."""
    position = _position(net, a, b)
    if position == NONE:
        for position in range(first_position, net.partners.shape[1]):
            if net.partners[a, position] == NONE and net.partners[b, position] == NONE:
                break
        else:
            s = net.scalars[0]
            s.given_up = min(s.given_up + 1, 2**GIVEN_UP_BITS - 1)
            return
    for end, other in ((a, b), (b, a)):
        net.partners[end, position] = other
        net.lives[end, position] = life
        net.reach[end] = max(net.reach[end], position + 1)


@compiled
def _cut(net: Net, a: int, position: int) -> None:
    net.partners[net.partners[a, position], position] = NONE
    net.partners[a, position] = NONE


@compiled
def _has_edge(net: Net, node: int) -> bool:
    degree = 0
    for position in range(net.reach[node]):
        degree += net.partners[node, position] != NONE
    return degree > 0


@compiled
def _add_error(net: Net, node: int, error: int) -> None:
    s = net.scalars[0]
    s.error_saturated += net.errors[node] + error > s.max_error
    net.errors[node] = min(net.errors[node] + error, s.max_error)


@compiled
def _move(net: Net, node: int, x: NDArray[np.int64], shift: int) -> None:
    s = net.scalars[0]
    for axis in range(len(x)):
        target = cell_centre(x[axis], s.fraction_bits)
        net.weights[axis, node] = moved(net.weights[axis, node], target, shift)
    s.node_revived += not net.alive[node]
    net.alive[node] = True


@compiled
def _adapt(net: Net, s1: int, s2: int, error: int, x: NDArray[np.int64]) -> None:
    """Steps 2 to 6."""
    s = net.scalars[0]
    join(net, s1, s2, s.age_limit, 0)
    _add_error(net, s1, error)
    _move(net, s1, x, s.winner_shift)
    _move(net, s2, x, s.neighbour_shift)
    for position in range(net.reach[s1]):
        neighbour = net.partners[s1, position]
        if neighbour == NONE:
            continue
        if neighbour != s2:
            _move(net, neighbour, x, s.neighbour_shift)
        life = net.lives[s1, position] - 1
        net.lives[s1, position] = net.lives[neighbour, position] = life
        if life < 0:
            _cut(net, s1, position)
            net.alive[neighbour] = _has_edge(net, neighbour)
            s.edge_expired += 1
            s.node_deleted += not net.alive[neighbour]


@compiled
def apply_pending(net: Net, keep: int) -> None:
    """Apply the oldest searched patterns until only `keep` wait. Keeping none is a barrier."""
    s = net.scalars[0]
    while s.pending > keep:
        entry = net.queue[s.oldest]
        if entry[0] != NONE:
            _adapt(net, entry[0], entry[1], entry[2], entry[4:])
        if entry[3]:
            for node in range(len(net.errors)):
                net.errors[node] >>= EPOCHS
            s.rescaled += 1
        s.oldest = (s.oldest + 1) & len(net.queue) - 1
        s.pending -= 1


@compiled
def _worse(net: Net, node: int, worst: int) -> bool:
    if worst == NONE:
        return True
    if net.errors[node] == net.errors[worst]:
        return node < worst
    return bool(net.errors[node] > net.errors[worst])


@compiled
def _insert(net: Net) -> None:
    """Step 7, with α = 1/2."""
    s = net.scalars[0]
    q = f = r = NONE
    for node in range(len(net.alive)):
        if net.alive[node]:
            q = node if _worse(net, node, q) else q
        elif r == NONE and node < s.node_limit:
            r = node
    if q == NONE or r == NONE:
        return
    net.errors[r] = net.errors[q] >> 2
    net.errors[q] >>= 1
    for position in range(net.reach[q]):
        neighbour = net.partners[q, position]
        if neighbour != NONE and _worse(net, neighbour, f):
            f = neighbour
    if f == NONE:
        return
    _add_error(net, r, net.errors[f] >> 2)
    net.errors[f] >>= 1
    _cut(net, q, _position(net, q, f))
    join(net, r, q, s.age_limit, 0)
    join(net, r, f, s.age_limit, 0)
    for axis in range(len(net.weights)):
        net.weights[axis, r] = midpoint(net.weights[axis, q], net.weights[axis, f])
    net.alive[r] = True
    s.inserted += 1
    s.slot_reused += r <= s.highest_used
    s.highest_used = max(s.highest_used, r)


@compiled
def _seed(net: Net, x: NDArray[np.int32]) -> None:
    s = net.scalars[0]
    for axis in range(len(x)):
        net.weights[axis, s.seeded] = cell_centre(x[axis], s.fraction_bits)
    net.alive[s.seeded] = True
    s.highest_used = max(s.highest_used, s.seeded)
    s.seeded += 1


@compiled
def _learn(net: Net, x: NDArray[np.int32], s1: int, s2: int, distance: int) -> int:
    s = net.scalars[0]
    events = LEARNT
    # Step 8: doubling the weight of new error is the same as halving the old.
    error = distance << s.epoch
    s.until_halving -= 1
    if s.until_halving == 0:
        s.until_halving = s.half_life
        s.epoch = (s.epoch + 1) % EPOCHS
        events |= RESCALED if s.epoch == 0 else 0

    entry = net.queue[(s.oldest + s.pending) & len(net.queue) - 1]
    entry[0], entry[1], entry[2], entry[3] = s1, s2, error, events & RESCALED
    for axis in range(len(x)):
        entry[4 + axis] = x[axis]
    s.pending += 1
    apply_pending(net, s.lag)

    s.until_insertion -= 1
    if s.until_insertion == 0:
        s.until_insertion = s.insert_every
        apply_pending(net, 0)
        _insert(net)
        events |= INSERTED
    return events


@compiled
def present(
    net: Net,
    patterns: NDArray[np.int32],
    flush: bool,
    keys: NDArray[np.int64],
    winners: NDArray[np.int64],
    events: NDArray[np.uint8],
) -> None:
    """Search and learn `patterns`, the last one with `flush`. `keys` is room for one per node.

    Fills a row of `winners` (found, s1, s2, distance) and one of `events` for each.
    """
    s = net.scalars[0]
    for t in range(len(patterns)):
        x = patterns[t]
        first, second = _search(net, x, keys)
        s1, s2, distance = NONE, NONE, 0
        winners[t] = 0
        if second < _DEAD:
            s1, s2 = first % 2**_INDEX_BITS, second % 2**_INDEX_BITS
            distance = first >> _INDEX_BITS
            winners[t, 0], winners[t, 1], winners[t, 2], winners[t, 3] = 1, s1, s2, distance
            edge = (min(s1, s2) << _INDEX_BITS) + max(s1, s2)
            s.tie += distance == second >> _INDEX_BITS
            s.same_edge_twice += edge == s.last_edge
            s.last_node_won += s1 == len(keys) - 1
            s.last_edge = edge
        if not s.learning:
            events[t] = 0
        elif s.seeded < 2:
            _seed(net, x)
            events[t] = SEEDED
        else:
            events[t] = _learn(net, x, s1, s2, distance)
    if flush and len(patterns):
        apply_pending(net, 0)
        events[-1] |= FLUSHED
