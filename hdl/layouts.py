"""What the blocks of the core hand to each other."""

from enum import IntEnum
from typing import Any, NamedTuple

from amaranth import Cat, Const, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from neurogas.golden.config import EPOCHS, SHIFT_BITS, Config
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS, register_map, tags


def pattern_layout(config: Config) -> data.StructLayout:
    x = data.ArrayLayout(config.input_bits, config.dimensions)
    label = {"label": config.label_bits} if config.has_labels else {}
    return data.StructLayout({"x": x, **label, "flush": 1})


def contents(config: Config, pattern: Any) -> Value:
    """Its axes and its class, as a store keeps them."""
    return pattern.as_value()[: config.pattern_bits]


def top_bits(config: Config, weights: Value) -> list[Value]:
    """Of each axis: those that a pattern has too."""
    axes = range(config.dimensions)
    return [weights.word_select(k, config.weight_bits)[config.fraction_bits :] for k in axes]


def cell_centres(config: Config, x: Value) -> Value:
    """A pattern as weights; see `golden.net.cell_centre`."""
    below = Const(2 ** (config.fraction_bits - 1) - 1, config.fraction_bits)
    return Cat(Cat(below, x.word_select(k, config.input_bits)) for k in range(config.dimensions))


def winners_layout(config: Config) -> data.StructLayout:
    node = range(config.nodes)
    return data.StructLayout(
        {"found": 1, "first": node, "second": node, "distance": config.distance_bits}
    )


def searched_layout(config: Config) -> data.StructLayout:
    """The winners and, above them, the second's distance where a utility needs it."""
    more = {"runner_up": config.distance_bits} if config.has_margin else {}
    return data.StructLayout({**winners_layout(config).members, **more})


#: The host holds its request until the one clock on which `ready` is high. `read_data` and
#: `refused` count on that clock only.
BUS = wiring.Signature(
    {
        "valid": Out(1),
        "address": Out(ADDRESS_BITS),
        "write": Out(1),
        "write_data": Out(DATA_BITS),
        "ready": In(1),
        "read_data": In(DATA_BITS),
        "refused": In(1),
    }
)


class CorePorts(wiring.Component):
    """What every kind of core shows; `Core` says what it means."""

    patterns: Any
    winners: Any
    bus: Any
    idle: Signal
    done: Signal

    def __init__(self, config: Config) -> None:
        self.config = config
        super().__init__(
            {
                "patterns": In(stream.Signature(pattern_layout(config))),
                "winners": Out(stream.Signature(winners_layout(config))),
                "bus": In(BUS),
                "idle": Out(1),
                **({"done": Out(1)} if config.real_time else {}),
            }
        )


def point_layout(config: Config) -> data.StructLayout:
    """A pattern as a wrapper takes it."""
    return data.StructLayout(
        {**pattern_layout(config).members, "last": 1, "invalid": 1, "clipped": 1}
    )


def record_layout(config: Config) -> data.StructLayout:
    """See `golden.sampler.Record`."""
    return data.StructLayout(
        {"kind": 2, "head": DATA_BITS, "words": data.ArrayLayout(DATA_BITS, config.dimensions)}
    )


def order_layout(config: Config) -> data.StructLayout:
    """One slot's work for all but the node bank, from a pattern or from the sequencer."""
    fields = {
        "a": config.index_bits,
        # For a probe: the first of the `fold` nodes or list positions to show.
        "b": config.index_bits,
        # Join a and b, or cut them apart unless `keep`.
        "edit": 1,
        "keep": 1,
        # It is a pattern, which a has won: age its edges, and add `distance` to its error.
        "learn": 1,
        # Take the edge's life and position from the window, not from the age limit.
        "restore": 1,
        "probe": 1,
        "sweep": 1,
        "clear": 1,
    }
    if config.grows:
        # What else becomes of a's error: replaced by or added to the largest found, or a quarter
        # of it; halved; shifted back after the last epoch.
        fields |= dict.fromkeys(
            ("set_error", "add_error", "whole", "quarter", "halve", "rescale"), 1
        )
        fields |= {"distance": config.distance_bits, "epoch": (EPOCHS - 1).bit_length()}
    if config.has_margin:
        # What a's utility gains; a cut that belongs to a's deletion.
        fields |= {"margin": config.distance_bits, "isolate": 1}
    if config.has_one_mover:
        fields["set_weights"] = 1
    if tags(config):
        fields |= {"set_tags": 1, "read_tags": 1, "tags": tags_layout(config).size}
    return data.StructLayout(fields | ({"label": config.label_bits} if config.has_labels else {}))


def tags_layout(config: Config) -> data.StructLayout:
    return data.StructLayout({name: register_map(config)[name].bits for name in tags(config)})


def shift_layout(config: Config) -> data.StructLayout:
    """What a pattern does to one node of a scheduled net. A shift of 0 is no move."""
    flags = ["repels"] * config.has_labels + ["wins"] * config.adaptive
    return data.StructLayout({"shift": SHIFT_BITS, **dict.fromkeys(flags, 1)})


def move_bits(config: Config) -> int:
    return max(Move).bit_length() if config.grows else shift_layout(config).size


def visit_layout(config: Config) -> data.StructLayout:
    """One slot's work for the node bank, from the sequencer."""
    return data.StructLayout(
        {
            "node": config.index_bits,
            # Show the node; with `scan`, the whole lane that starts at it.
            "look": 1,
            "scan": 1,
            # Free the node, and zero its weights.
            "wipe": 1,
            # Give a wiped node the window's weights, and make it alive.
            "place": 1,
        }
    )


class Move(IntEnum):
    """What a pattern does to one node of a growing net."""

    NONE = 0
    NEIGHBOUR = 1
    WINNER = 2
    #: A neighbour that has lost its last edge.
    LAST = 3


class NodeView(NamedTuple):
    """One node a clock, from `Pipeline.node_view`."""

    shown: Value
    alive: Value
    weights: Value
    #: Empty, unless the distance is adaptive.
    factors: Value


class EdgeView(NamedTuple):
    """One possible edge a clock, from `Pipeline.probed`."""

    live: Value
    #: `None` where the partner is the position itself.
    partner: Value | None
    life: Value


class Rows(NamedTuple):
    """An edit's outcome for each lane's node, one node a clock from `Pipeline.rows`."""

    was_neighbour: list[Value]
    stays_neighbour: list[Value]
    #: Each lane's copy of the number of edges that node a has now.
    degree: list[Value]
