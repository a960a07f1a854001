"""One pattern, from its search to its moves, with lag. The algorithms differ only in the moves."""

import numpy as np
from numpy.typing import NDArray

from neurogas.golden import adaptive, gcs, gng, scheduled
from neurogas.golden.config import EPOCHS
from neurogas.golden.growth import STOP_WHEN_FULL, begin_round, population
from neurogas.golden.limits import Stop
from neurogas.golden.net import (
    DEAD,
    ERROR,
    FIRST,
    GCS,
    GNG_U,
    INDEX_BITS,
    LABELS,
    LVQ,
    NONE,
    PATTERN,
    PINS,
    RESCALE,
    SECOND,
    UTILITY,
    Net,
    Scratch,
    called,
    cell_centre,
    compiled,
    inner,
)

#: What a pattern led to, as bits. The cycle model needs to know nothing else about it.
LEARNT, SEEDED, INSERTED, RESCALED, FLUSHED, STOPPED = (1 << bit for bit in range(6))
_FULL, _ERROR = map(int, Stop)


# A part of `Net` that is `None` is left out only where it is an argument.
Part = bool | None


@inner
def _search(net: Net, x: NDArray[np.int32], scratch: Scratch, is_adaptive: Part) -> tuple[int, int]:
    """Step 1: the two smallest of distance above index, so that ties go to the lower node."""
    s, keys, sums = net.scalars[0], scratch.keys, scratch.sums
    fraction_bits = s.fraction_bits & 31
    for node in range(len(keys)):
        keys[node] = node if net.alive[node] else DEAD + node
    # Squares are summed in 32 bits for as long as they fit, which is twice as fast.
    for start in range(0, len(net.weights), s.summed_axes):
        for axis in range(start, min(start + s.summed_axes, len(net.weights))):
            weights, at = net.weights[axis], x[axis]
            for node in range(len(sums)):
                difference = np.int32(at - (weights[node] >> fraction_bits))
                if is_adaptive is not None:
                    keys[node] += adaptive.deviation(net, axis, node, at) ** 2 << INDEX_BITS
                else:
                    sums[node] += np.uint32(difference * difference)
        for node in range(len(keys)):
            keys[node] += np.int64(sums[node]) << INDEX_BITS
        for node in range(len(sums)):
            sums[node] = 0
    first = second = 2 * DEAD
    for node in range(len(keys)):
        first = min(first, keys[node])
    for node in range(len(keys)):
        second = min(second, 2 * DEAD if keys[node] == first else keys[node])
    return first, second


@inner
def _adapt(
    net: Net,
    entry: NDArray[np.int64],
    is_gng: Part,
    is_gcs: Part,
    is_scheduled: Part,
    is_adaptive: Part,
) -> None:
    if is_gng is not None:
        gng.adapt(net, entry)
    if is_gcs is not None:
        gcs.adapt(net, entry)
    if is_adaptive is not None:
        adaptive.learn(net, entry[FIRST], entry[PATTERN:])
    if is_scheduled is not None:
        scheduled.adapt(net, net.scalars[0].oldest)


@inner
def _apply(net: Net, keep: int) -> None:
    """Apply the oldest searched patterns until only `keep` wait."""
    s = net.scalars[0]
    while s.pending > keep:
        entry = net.queue[s.oldest]
        if entry[FIRST] != NONE:
            _adapt(net, entry, net.gng, net.gcs, net.scheduled, net.adaptive)
        if entry[RESCALE]:
            for tally in range(len(net.tallies)):
                for node in range(len(net.alive)):
                    net.tallies[tally, node] >>= EPOCHS
            s.rescaled += 1
        s.oldest = (s.oldest + 1) & len(net.queue) - 1
        s.pending -= 1


@called
def barrier(net: Net) -> None:
    _apply(net, np.int64(0))


@called
def _grow(net: Net, is_gng: Part, is_gcs: Part) -> None:
    """One round of insertions, after each of which a full net or a small error may stop the run."""
    s = net.scalars[0]
    for _ in range(begin_round(s)):
        useless = NONE
        if is_gcs is not None:
            useless = gcs.insert(net)
        if is_gng is not None:
            if s.algorithm == GNG_U:
                gng.remove_useless(net)
            gng.insert(net)
        if s.rules & STOP_WHEN_FULL and population(net) == s.node_limit:
            s.stopped |= _FULL
        if is_gcs is not None:
            gcs.remove(net, NONE if s.stopped & _FULL else useless)
    s.stopped |= _ERROR if s.excess < 0 else 0
    s.stopped_early += s.stopped != 0
    s.excess = 0


@inner
def seeds_left(net: Net) -> bool:
    s = net.scalars[0]
    return bool(s.seeded < min(s.seeds, s.node_limit))


@inner
def _seed(net: Net, x: NDArray[np.int32], is_gcs: Part) -> None:
    s = net.scalars[0]
    # The stopwatch's stand-in has fewer nodes than seeds.
    node = min(s.seeded, len(net.alive) - 1)
    for axis in range(len(net.weights)):
        net.weights[axis, node] = cell_centre(x[axis], s.fraction_bits)
    for axis in range(net.factors.shape[1]):
        net.factors[0, axis, node] = net.factors[1, axis, node] = 0
    net.tags[LABELS, node], net.tags[PINS, node] = x[-1] if s.algorithm == LVQ else 0, 0
    net.alive[node] = True
    if is_gcs is not None:
        gcs.join_seed(net, node)
    s.highest_used = max(s.highest_used, node)
    s.seeded += 1


@inner
def _weigh(net: Net, entry: NDArray[np.int64], distance: int, margin: int) -> int:
    """Step 8: doubling the weight of new error is the same as halving the old."""
    s = net.scalars[0]
    entry[ERROR] = distance << s.epoch
    entry[UTILITY] = (gcs.WIN if s.algorithm == GCS else margin) << s.epoch
    s.excess += distance - s.error_target if s.rounds and entry[FIRST] != NONE else 0
    s.until_halving -= 1
    if s.until_halving == 0:
        s.until_halving = s.half_life
        s.epoch = (s.epoch + 1) % EPOCHS
        entry[RESCALE] = s.epoch == 0
    return RESCALED if entry[RESCALE] else 0


@inner
def _learn(
    net: Net,
    x: NDArray[np.int32],
    first: int,
    second: int,
    keys: NDArray[np.int64],
    is_scheduled: Part,
) -> int:
    s, events = net.scalars[0], LEARNT
    place = (s.oldest + s.pending) & len(net.queue) - 1
    entry, distance = net.queue[place], first >> INDEX_BITS
    entry[FIRST] = first % 2**INDEX_BITS if second < DEAD else NONE
    entry[SECOND], entry[RESCALE] = second % 2**INDEX_BITS, 0
    for column in range(len(x)):
        entry[PATTERN + column] = x[column]
    if s.grows:
        events |= _weigh(net, entry, distance, (second >> INDEX_BITS) - distance)
    if is_scheduled is not None:
        scheduled.prepare(net, place, keys)
    s.pending += 1
    _apply(net, s.lag)

    s.until_insertion -= s.grows
    if s.grows and s.until_insertion == 0:
        s.until_insertion = s.insert_every
        if s.rounds:
            barrier(net)
            _grow(net, net.gng, net.gcs)
            events |= INSERTED | STOPPED if s.stopped else INSERTED
    return events


@called
def present(net: Net, x: NDArray[np.int32], flush: bool, scratch: Scratch) -> int:
    """Search and learn one pattern. Returns its events, and leaves its winners in `scratch`."""
    s, winners = net.scalars[0], scratch.winners
    first, second = _search(net, x, scratch, net.adaptive)
    winners[0] = winners[1] = winners[2] = winners[3] = 0
    if second < DEAD:
        s1, s2 = first % 2**INDEX_BITS, second % 2**INDEX_BITS
        distance = first >> INDEX_BITS
        winners[0], winners[1], winners[2], winners[3] = 1, s1, s2, distance
        edge = (min(s1, s2) << INDEX_BITS) + max(s1, s2)
        s.tie += distance == second >> INDEX_BITS
        s.same_edge_twice += edge == s.last_edge
        s.last_node_won += s1 == len(net.alive) - 1
        s.last_edge = edge
    events = 0
    if s.learning and seeds_left(net):
        _seed(net, x, net.gcs)
        events = SEEDED
    elif s.learning:
        events = _learn(net, x, first, second, scratch.keys, net.scheduled)
    if flush:
        barrier(net)
    return events | FLUSHED if flush else events


@compiled
def present_all(
    net: Net,
    patterns: NDArray[np.int32],
    flush: bool,
    scratch: Scratch,
    winners: NDArray[np.int64],
    events: NDArray[np.uint8],
) -> None:
    """Outside time. Fills a row of `winners` and one of `events` for each; the last has `flush`."""
    for t in range(len(patterns)):
        events[t] = present(net, patterns[t], flush and t == len(patterns) - 1, scratch)
        for field in range(len(scratch.winners)):
            winners[t, field] = scratch.winners[field]
