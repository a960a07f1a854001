"""What the growing nets share: errors, moves at a set rate, and the halves of an insertion."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.limits import ENDLESS, Rule
from neurogas.golden.net import (
    ERROR,
    ERRORS,
    FIRST,
    NONE,
    PATTERN,
    UTILITIES,
    Net,
    cell_centre,
    compiled,
    inner,
    midpoint,
    moved,
)

KEEP_NODES, SETTLE, STOP_WHEN_FULL = map(int, Rule)


@inner
def add(net: Net, tally: int, node: int, amount: int) -> None:
    s = net.scalars[0]
    s.error_saturated += net.tallies[tally, node] + amount > s.max_error
    net.tallies[tally, node] = min(net.tallies[tally, node] + amount, s.max_error)


@inner
def move(net: Net, node: int, x: NDArray[np.int64], shift: int) -> None:
    s = net.scalars[0]
    for axis in range(len(x)):
        target = cell_centre(x[axis], s.fraction_bits)
        net.weights[axis, node] = moved(net.weights[axis, node], target, shift)
    s.node_revived += not net.alive[node]
    net.alive[node] = True


@inner
def reward(net: Net, entry: NDArray[np.int64]) -> None:
    """The winner collects its error, and moves."""
    for tally in range(len(net.tallies)):
        add(net, tally, entry[FIRST], entry[ERROR + tally])
    move(net, entry[FIRST], entry[PATTERN:], net.scalars[0].winner_shift)


@inner
def worse(net: Net, node: int, worst: int) -> bool:
    if worst == NONE:
        return True
    errors = net.tallies[ERRORS]
    return node < worst if errors[node] == errors[worst] else bool(errors[node] > errors[worst])


@inner
def population(net: Net) -> int:
    living = 0
    for node in range(min(net.scalars[0].node_limit, len(net.alive))):
        living += net.alive[node]
    return living


@inner
def survey(net: Net) -> tuple[int, int, int]:
    """The node with the largest error, the first with the least utility, and the first free."""
    q = u = r = NONE
    utilities = net.tallies[min(UTILITIES, len(net.tallies) - 1)]
    for node in range(len(net.alive)):
        if net.alive[node]:
            q = node if worse(net, node, q) else q
            u = node if u == NONE or utilities[node] < utilities[u] else u
        elif r == NONE and node < net.scalars[0].node_limit:
            r = node
    return q, u, r


@inner
def is_useless(net: Net, u: int, rival: int) -> bool:
    """Whether `rival` is above k times the utility. The product could overflow."""
    s = net.scalars[0]
    return bool(
        not s.rules & KEEP_NODES and rival - 1 >> s.utility_shift >= net.tallies[UTILITIES, u]
    )


@inner
def share_q(net: Net, q: int, r: int) -> None:
    for tally in range(len(net.tallies)):
        net.tallies[tally, r] = net.tallies[tally, q] >> 2
        net.tallies[tally, q] >>= 1


@inner
def place_between(net: Net, q: int, f: int, r: int) -> None:
    """With `share_q`, it halves the errors of q and f, and gives r their mean."""
    s = net.scalars[0]
    for tally in range(len(net.tallies)):
        add(net, tally, r, net.tallies[tally, f] >> 2)
        net.tallies[tally, f] >>= 1
    for axis in range(len(net.weights)):
        net.weights[axis, r] = midpoint(net.weights[axis, q], net.weights[axis, f])
    net.alive[r] = True
    s.inserted += 1
    s.slot_reused += r <= s.highest_used
    s.highest_used = max(s.highest_used, r)


@compiled
def round_size(s: Any) -> int:
    """The insertions of the next round, from a record with the fields of `Limits`."""
    return s.last_batch if s.rounds == 1 else s.batch if s.rounds else 0


@compiled
def begin_round(s: Any) -> int:
    size = round_size(s)
    s.rounds -= s.rounds != ENDLESS
    return size
