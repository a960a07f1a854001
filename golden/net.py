"""A net in fixed point, and what all algorithms do to it. Plain NumPy, which Numba compiles."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from neurogas.golden import ramps
from neurogas.golden.config import ALGORITHMS, GIVEN_UP_BITS, Config
from neurogas.golden.limits import ENDLESS

NONE = -1
#: A search's key is a distance above a node's number. Those of free slots start at `DEAD`.
INDEX_BITS, DEAD = 13, 1 << 60
#: The values of the scalar `algorithm`.
GNG, GNG_U, NG, GCS, SOM, COMPETITIVE, LVQ = range(len(ALGORITHMS))
#: The rows of `Net.tallies`, of `Net.tags`, and of `Net.factors`.
ERRORS, UTILITIES = 0, 1
LABELS, PINS, SPREAD_FOR, COLUMNS, ROWS = range(5)
LOGARITHMS, DEVIATIONS = 0, 1
#: The fields of an entry of `Net.queue`. The pattern follows them.
FIRST, SECOND, ERROR, UTILITY, RESCALE, PATTERN = range(6)

#: Rare events that tests must show they reached.
CASES = (
    *("tie", "edge_expired", "node_deleted", "node_revived", "slot_reused", "error_saturated"),
    *("same_edge_twice", "last_node_won", "inserted", "rescaled", "node_useless"),
    *("node_orphaned", "node_kept", "stopped_early", "simplices_full", "schedule_ended"),
    *("repelled", "weight_saturated", "node_pinned", "factors_changed", "factors_at_limit"),
)
SCALARS = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("algorithm", "grows", "seeds", "input_bits", "fraction_bits", "max_error", "max_age"),
            *("learning", "winner_shift", "neighbour_shift", "lag"),
            *("age_limit", "node_limit", "insert_every", "half_life"),
            *("seeded", "until_insertion", "until_halving", "epoch", "given_up"),
            *("oldest", "pending", "last_edge", "highest_used", "utility_shift"),
            *("batch", "last_batch", "rounds", "rules", "error_target", "excess", "stopped"),
            *("step_every", "until_step", "steps_left", "dither", "bubble", "simplices"),
            *("rate", "rate_step", "reach", "reach_step", "age", "age_step"),
            *("staggered", "column_bits", "summed_axes"),
            *CASES,
        )
    ]
)


class Net(NamedTuple):
    """An array that the algorithm does not need is empty."""

    #: One record of `SCALARS`.
    scalars: NDArray[Any]
    #: Dimensions × nodes.
    weights: NDArray[np.int32]
    alive: NDArray[np.bool_]
    #: Each node's error and its utility, which is treated alike.
    tallies: NDArray[np.int64]
    #: Nodes × positions. An edge has the same position in the lists of both its ends.
    partners: NDArray[np.int32]
    #: The further wins of its ends that an edge survives: the age limit less its age.
    lives: NDArray[np.int32]
    #: No list position at or above a node's has been used.
    used: NDArray[np.int32]
    #: Searched patterns whose moves wait.
    queue: NDArray[np.int64]
    #: For each of those, every node's exponent; see `ramps.exponents`.
    rows: NDArray[np.int32]
    #: Each node's class, its pin, what its row of `spreads` was made for, and its place.
    tags: NDArray[np.int32]
    #: For each winner on a grid, the exponents that it last gave. They seldom change.
    spreads: NDArray[np.uint8]
    #: The adaptive distance: 2 × dimensions × nodes.
    factors: NDArray[np.int32]
    #: Simplices × corners. The scalar `simplices` says how many are in use.
    corners: NDArray[np.int32]
    #: Those of `ramps`.
    levels: NDArray[np.int32]
    exponents: NDArray[np.int32]
    #: `None` for the parts that it lacks. Numba sees that in its type, and does not compile them.
    gng: bool | None
    gcs: bool | None
    scheduled: bool | None
    adaptive: bool | None


class Scratch(NamedTuple):
    #: Room for one for each node.
    keys: NDArray[np.int64]
    #: The same, and zero between searches.
    sums: NDArray[np.uint32]
    #: Of the last pattern: found, s1, s2, distance.
    winners: NDArray[np.int64]


def empty_scratch(nodes: int) -> Scratch:
    return Scratch(np.zeros(nodes, np.int64), np.zeros(nodes, np.uint32), np.zeros(4, np.int64))


def empty_net(config: Config) -> Net:
    nodes, axes, pending = config.nodes, config.dimensions, 2 ** config.max_lag.bit_length()
    # Two lists of at most N - 1 edges always share one of 2N positions, so the table is never full.
    positions = (2 * nodes if config.has_table else config.list_length) * config.has_edges
    scalars = np.zeros(1, SCALARS)
    for name in ("grows", "seeds", "input_bits", "fraction_bits", "max_age"):
        scalars[name] = getattr(config, name)
    scalars["algorithm"] = list(ALGORITHMS).index(config.algorithm)
    scalars["max_error"] = 2**config.error_bits - 1
    scalars["summed_axes"] = 4 ** (16 - config.input_bits)
    scalars["batch"], scalars["rounds"] = 1, ENDLESS
    tags, grid = np.zeros((5, nodes), np.int32), config.map_grid
    if config.has_grid:
        tags[COLUMNS:] = np.transpose([grid.place(node) for node in range(nodes)])
        scalars["staggered"], scalars["column_bits"] = grid.staggered, (grid.width - 1).bit_length()
    parts = config.grows and config.ages, config.has_simplices, not config.grows, config.adaptive
    return Net(
        scalars,
        np.zeros((axes, nodes), np.int32),
        np.zeros(nodes, np.bool_),
        np.zeros((config.grows + config.has_utility, nodes), np.int64),
        np.full((nodes, positions), NONE, np.int32),
        np.zeros((nodes, positions), np.int32),
        np.zeros(nodes, np.int32),
        np.zeros((pending, PATTERN + config.columns), np.int64),
        np.zeros((pending * (not config.grows), nodes), np.int32),
        tags,
        np.zeros((nodes * config.has_grid, nodes), np.uint8),
        np.zeros((2, axes * config.adaptive, nodes), np.int32),
        np.zeros((config.simplices_per_node * nodes, config.corners), np.int32),
        np.array(ramps.levels(config), np.int32),
        np.array(ramps.exponents(config), np.int32),
        *(part or None for part in parts),
    )


# Calls would cost more than the work: inline them, and count no references, since every array
# belongs to the caller and outlives the call.
_OPTIONS: dict[str, Any] = {"cache": True, "_nrt": False, "no_cfunc_wrapper": True}
compiled = njit(**_OPTIONS, forceinline=True)
#: For what is large or rare: one copy serves all callers.
called = njit(**_OPTIONS)
#: Python must not call these. The way in for a `Net` takes longer to compile than most of them.
inner = njit(**_OPTIONS, forceinline=True, no_cpython_wrapper=True)  # type: ignore[call-overload]


@compiled
def cell_centre(x: int, fraction_bits: int) -> int:
    """The weight half a unit below the middle of the weights whose top bits are `x`."""
    return (x << fraction_bits) + (1 << fraction_bits - 1) - 1


@compiled
def moved(weight: int, target: int, shift: int) -> int:
    """Rounds to nearest. The true centre is `target` + 1/2, so there is no tie to drift on."""
    # Saying that it all fits 32 bits doubles the nodes in one of the processor's vectors.
    half = np.int32(np.uint32(1 << (shift & 31)) >> 1)
    return weight + (np.int32(target - weight + half) >> (shift & 31))  # type: ignore[return-value]


@compiled
def midpoint(a: int, b: int) -> int:
    """Halves round to the odd neighbour, which is as often up as down."""
    return (a + b) >> 1 | (a + b) & 1


@inner
def position_of(net: Net, a: int, b: int) -> int:
    for position in range(net.used[a]):
        if net.partners[a, position] == b:
            return position
    return NONE


@compiled
def join(net: Net, a: int, b: int, life: int, first_position: int) -> None:
    """A new edge takes the first position that is free at both ends, or is given up."""
    position = position_of(net, a, b)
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
        net.used[end] = max(net.used[end], position + 1)


@inner
def cut(net: Net, a: int, position: int) -> None:
    net.partners[net.partners[a, position], position] = NONE
    net.partners[a, position] = NONE


@inner
def has_edge(net: Net, node: int) -> bool:
    degree = 0
    for position in range(net.used[node]):
        degree += net.partners[node, position] != NONE
    return degree > 0


@inner
def wipe(net: Net, node: int) -> None:
    net.alive[node] = False
    for axis in range(len(net.weights)):
        net.weights[axis, node] = 0


@inner
def age_edge(net: Net, node: int, position: int, ageing: int) -> bool:
    """Whether that has deleted it."""
    life = net.lives[node, position] - ageing
    net.lives[node, position] = net.lives[net.partners[node, position], position] = life
    if life < 0:
        cut(net, node, position)
        net.scalars[0].edge_expired += 1
    return bool(life < 0)
