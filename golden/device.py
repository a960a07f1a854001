"""What every engine offers, and how a whole net passes through its registers.

The procedures are generators that yield accesses, so that a blocking driver and a clocked test
bench run the same code.
"""

from collections.abc import Generator, Iterable
from dataclasses import asdict, dataclass
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden.config import Config
from neurogas.golden.registers import (
    DATA_BITS,
    Command,
    check_settings,
    pack_edge,
    register_map,
    unpack_edge,
)
from neurogas.golden.settings import Settings

T = TypeVar("T")
#: Yields (register name, value to write or `None` to read), and is sent what was read.
Procedure = Generator[tuple[str, int | None], int, T]

COUNTERS = ("seeded", "until_insertion", "until_halving", "epoch", "given_up")


class Device(Protocol):
    config: Config
    #: Clocks from the first pattern of the last flushed run until the core was idle.
    cycles: int

    def access(self, address: int, value: int | None = None) -> int:
        """Read a register, or write `value` to it. Either is a barrier. Raises `Refused`."""

    def feed(self, patterns: NDArray[np.integer], flush: bool) -> None:
        """Stream `patterns` (rows × dimensions) with no gap, also none between calls.

        With `flush`, the last carries the flush bit and the call returns when the core is idle.
        """


class Node(NamedTuple):
    slot: int
    weights: tuple[int, ...]
    error: int


class Edge(NamedTuple):
    low: int
    high: int
    #: The further wins of its ends that it survives: the age limit less its age.
    life: int
    #: Its place in both ends' neighbour lists; 0 in a core with the full table.
    position: int


@dataclass(frozen=True)
class State:
    """All that a core has learnt: with its settings, enough to go on bit for bit."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    #: The registers in `COUNTERS`.
    counters: dict[str, int]


def check_patterns(config: Config, patterns: NDArray[np.integer]) -> None:
    if patterns.ndim != 2 or patterns.shape[1] != config.dimensions:
        raise InputError(f"patterns must be rows of {config.dimensions}, not {patterns.shape}")
    if patterns.dtype.kind not in "iu" or (
        patterns.size and not 0 <= patterns.min() <= patterns.max() < 2**config.input_bits
    ):
        raise InputError(f"patterns must be whole numbers of {config.input_bits} bits")


def perform(device: Device, procedure: Procedure[T]) -> T:
    registers = register_map(device.config)
    try:
        name, value = next(procedure)
        while True:
            name, value = procedure.send(device.access(registers[name].address, value))
    except StopIteration as finished:
        return finished.value


def write_settings(config: Config, settings: Settings) -> Procedure[None]:
    """Also restarts the counts towards the next insertion and halving: write a state after it."""
    check_settings(config, settings)
    for write in asdict(settings).items():
        _ = yield write


def read_state(config: Config, slots: Iterable[int] | None = None) -> Procedure[State]:
    """With `slots`, only those nodes and their edges to higher ones."""
    nodes, edges, counters = [], [], {}
    yield "hold", 1
    for slot in range(config.nodes) if slots is None else slots:
        yield "node", slot
        yield "command", Command.READ_NODE
        if not (yield "alive", None):
            continue
        weights = []
        for axis in range(config.dimensions):
            weights.append((yield f"weight_{axis}", None))
        error = (yield "error_high", None) << DATA_BITS | (yield "error_low", None)
        nodes.append(Node(slot, tuple(weights), error))
        while True:
            yield "command", Command.NEXT_EDGE
            edge = unpack_edge((yield "edge", None))
            if not edge["found"]:
                break
            edges.append(Edge(slot, edge["partner"], edge["life"], edge["position"]))
    for name in COUNTERS:
        counters[name] = yield name, None
    yield "hold", 0
    return State(tuple(nodes), tuple(sorted(edges)), counters)


def write_state(state: State) -> Procedure[None]:
    yield "hold", 1
    yield "command", Command.CLEAR
    for node in state.nodes:
        yield "node", node.slot
        for axis, weight in enumerate(node.weights):
            yield f"weight_{axis}", weight
        yield "error_high", node.error >> DATA_BITS
        yield "error_low", node.error % 2**DATA_BITS
        yield "command", Command.PLACE
    for edge in state.edges:
        yield "node", edge.low
        yield "edge", pack_edge(partner=edge.high, life=edge.life, position=edge.position)
        yield "command", Command.JOIN
    for name in COUNTERS:
        yield name, state.counters[name]
    yield "hold", 0
