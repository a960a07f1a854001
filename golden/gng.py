"""Growing Neural Gas, with and without utility."""

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.growth import (
    KEEP_NODES,
    SETTLE,
    is_useless,
    move,
    place_between,
    population,
    reward,
    share_q,
    survey,
    worse,
)
from neurogas.golden.net import (
    ERRORS,
    FIRST,
    NONE,
    PATTERN,
    SECOND,
    Net,
    age_edge,
    cut,
    has_edge,
    inner,
    join,
    position_of,
    wipe,
)


@inner
def adapt(net: Net, entry: NDArray[np.int64]) -> None:
    """Steps 2 to 6."""
    s, s1, s2, x = net.scalars[0], entry[FIRST], entry[SECOND], entry[PATTERN:]
    ageing = 0 if s.rules & SETTLE and not s.rounds else 1
    join(net, s1, s2, s.age_limit, 0)
    reward(net, entry)
    move(net, s2, x, s.neighbour_shift)
    for position in range(net.used[s1]):
        neighbour = net.partners[s1, position]
        if neighbour == NONE:
            continue
        if neighbour != s2:
            move(net, neighbour, x, s.neighbour_shift)
        if age_edge(net, s1, position, ageing):
            joined = has_edge(net, neighbour)
            net.alive[neighbour] = joined or s.rules & KEEP_NODES != 0
            s.node_kept += net.alive[neighbour] and not joined
            s.node_deleted += not net.alive[neighbour]


@inner
def remove_useless(net: Net) -> None:
    """GNG-U's start of step 7. Nodes left alone go in order, until two remain."""
    s, (q, u, _) = net.scalars[0], survey(net)
    spare = population(net) - 2
    if spare <= 0 or not is_useless(net, u, net.tallies[ERRORS, q]):
        return
    wipe(net, u)
    s.node_useless += 1
    for node in range(len(net.alive)):
        position = position_of(net, u, node)
        if position != NONE:
            cut(net, u, position)
            if spare > 1 and not has_edge(net, node):
                wipe(net, node)
                spare -= 1
                s.node_orphaned += 1


@inner
def insert(net: Net) -> None:
    """Step 7, with α = 1/2."""
    s, (q, _, r), f = net.scalars[0], survey(net), NONE
    if q == NONE or r == NONE:
        return
    share_q(net, q, r)
    for position in range(net.used[q]):
        neighbour = net.partners[q, position]
        if neighbour != NONE and worse(net, neighbour, f):
            f = neighbour
    if f != NONE:
        cut(net, q, position_of(net, q, f))
        join(net, r, q, s.age_limit, 0)
        join(net, r, f, s.age_limit, 0)
        place_between(net, q, f, r)
