"""What every engine offers, and how a whole net passes through its registers.

The procedures are generators that yield accesses, so that a blocking driver and a clocked test
bench run the same code. They yield many at a time, because each wait for a serial line is long.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden.config import Config, packed
from neurogas.golden.limits import Limits
from neurogas.golden.registers import (
    DATA_BITS,
    Command,
    check_settings,
    counters,
    pack_edge,
    per_axis,
    register_map,
    restarts,
    tags,
    tallies,
    unpack_edge,
)
from neurogas.golden.settings import Settings

#: A register, and the value to write or `None` to read.
Access = tuple[str, int | None]
#: Accesses that belong together. If one of them reads, they may all be repeated without harm.
Turn = Sequence[Access]
#: Yields turns, and is sent for each the words that its reads gave.
type Procedure[T] = Generator[Sequence[Turn], list[list[int]], T]

#: Hears how many patterns are done.
Progress = Callable[[int], None]


class Device(Protocol):
    config: Config
    #: Clocks from the first pattern of the last flushed run until the core was idle.
    cycles: int
    #: The most rows that `replay` takes, if there is a limit.
    samples: int | None = None

    def take_turns(self, turns: Sequence[Turn]) -> list[list[int]]:
        """What each read. Every access is a barrier. Raises `Refused`."""

    def replay(
        self, store: NDArray[np.integer], generator: int, count: int, progress: Progress
    ) -> int:
        """Learn `count` rows of `store` in the order of `golden.draw`, with no gap, and flush.

        Returns how many were taken, which is fewer if a real-time core was done before.
        """


class Node(NamedTuple):
    """What its core does not have is `None`."""

    slot: int
    weights: tuple[int, ...]
    error: int | None = None
    #: For Growing Cell Structures, its recent wins.
    utility: int | None = None
    label: int | None = None
    pin: int | None = None
    #: The registers of the adaptive distance, one for each axis.
    factors: tuple[int, ...] | None = None


def plain_node(config: Config, slot: int, weights: Iterable[int], **fields: Any) -> Node:
    """Zero in all that `config` has and `fields` do not give. The rest of them is ignored."""
    zeros: dict[str, Any] = dict.fromkeys([*tallies(config), *tags(config)], 0)
    zeros |= {"factors": (0,) * config.dimensions} if config.adaptive else {}
    return Node(slot, tuple(weights), **{key: fields.get(key, zeros[key]) for key in zeros})


def node_for(config: Config, node: Node, **changes: Any) -> Node:
    """On a core that has more or less for each node."""
    fields = {key: value for key, value in node._asdict().items() if value is not None}
    return plain_node(config, **fields | changes)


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
    #: The registers that `registers.counters` names.
    counters: dict[str, int]
    simplices: tuple[tuple[int, ...], ...] = ()


def empty_state(config: Config, settings: Settings) -> State:
    restarted = {counter: settings.values[name] for name, counter in restarts(config).items()}
    return State((), (), dict.fromkeys(counters(config), 0) | restarted)


def check_patterns(config: Config, patterns: NDArray[np.integer]) -> None:
    if patterns.ndim != 2 or patterns.shape[1] != config.columns:
        raise InputError(f"patterns must be rows of {config.columns}, not {patterns.shape}")
    parts = np.hsplit(patterns, [config.dimensions])
    for name, part, bits in zip(
        ("patterns", "classes"), parts, (config.input_bits, config.label_bits), strict=True
    ):
        if part.dtype.kind not in "iu" or (
            part.size and not 0 <= part.min() <= part.max() < 2**bits
        ):
            raise InputError(f"{name} must be whole numbers of {bits} bits")


def perform[T](device: Device, procedure: Procedure[T]) -> T:
    try:
        turns = next(procedure)
        while True:
            turns = procedure.send(device.take_turns(turns))
    except StopIteration as finished:
        return finished.value


def singly[T](procedure: Procedure[T]) -> Generator[Access, int, T]:
    """The same, one access at a time. It is sent what each read."""
    try:
        turns = next(procedure)
        while True:
            answers: list[list[int]] = [[] for _ in turns]
            for turn, words in zip(turns, answers, strict=True):
                for name, value in turn:
                    word = yield name, value
                    words += [word] * (value is None)
            turns = procedure.send(answers)
    except StopIteration as finished:
        return finished.value


def write_settings(config: Config, settings: Settings) -> Procedure[None]:
    """Also restarts the counters that follow from them: write a state after it."""
    check_settings(config, settings)
    _ = yield [list(settings.values.items())]


def write_limits(config: Config, limits: Limits) -> Procedure[None]:
    """The deadline then starts with the next pattern."""
    known = register_map(config)
    _ = yield [[(name, value) for name, value in asdict(limits).items() if name in known]]


def _window(config: Config) -> list[str]:
    halves = [f"{name}_{half}" for name in tallies(config) for half in ("low", "high")]
    return [*per_axis(config), *halves, *tags(config)]


def _node(config: Config, slot: int, words: list[int]) -> Node:
    axes, window = config.dimensions, dict(zip(_window(config), words, strict=True))
    wide = {
        name: packed((window[f"{name}_low"], window[f"{name}_high"]), DATA_BITS)
        for name in tallies(config)
    }
    factors = tuple(words[axes : 2 * axes])
    return plain_node(config, slot, words[:axes], factors=factors, **wide, **window)


def read_state(config: Config, slots: Iterable[int] | None = None) -> Procedure[State]:
    """With `slots`, only those nodes and their edges to higher ones, and no simplices."""
    whole, names = slots is None, counters(config)
    slots = range(config.nodes) if slots is None else list(slots)
    window = [(name, None) for name in ("alive", *_window(config))]
    _, counts, *windows = yield [
        [("hold", 1)],
        [(name, None) for name in names],
        *([("node", slot), ("command", Command.READ_NODE), *window] for slot in slots),
    ]
    nodes = tuple(
        _node(config, slot, words)
        for slot, (alive, *words) in zip(slots, windows, strict=True)
        if alive
    )
    edges = (yield from _read_edges(nodes)) if config.has_edges else ()
    simplices = (yield from _read_simplices(config)) if config.has_simplices and whole else ()
    _ = yield [[("hold", 0)]]
    return State(nodes, edges, dict(zip(names, counts, strict=True)), simplices)


def _read_edges(nodes: Sequence[Node]) -> Procedure[tuple[Edge, ...]]:
    """Each round finds one more edge of every node that may have one."""
    edges, latest = [], {node.slot: 0 for node in nodes}
    while latest:
        found = yield [
            [("node", slot), ("edge", word), ("command", Command.NEXT_EDGE), ("edge", None)]
            for slot, word in latest.items()
        ]
        latest = {slot: word for slot, (word,) in zip(latest, found, strict=True) if word}
        for slot, word in latest.items():
            edge = unpack_edge(word)
            edges.append(Edge(slot, edge["partner"], edge["life"], edge["position"]))
    return tuple(sorted(edges))


def _read_simplices(config: Config) -> Procedure[tuple[tuple[int, ...], ...]]:
    def turn(simplex: int) -> Turn:
        corners = (("corner", 4 * simplex + corner) for corner in range(config.corners))
        return [a for at in corners for a in (at, ("command", Command.READ_CORNER), ("node", None))]

    ((count,),) = yield [[("simplices", None)]]
    return tuple(map(tuple, (yield [turn(simplex) for simplex in range(count)]))) if count else ()


def write_state(state: State) -> Procedure[None]:
    writes: list[Access] = [("hold", 1), ("command", Command.CLEAR)]
    for node in state.nodes:
        writes.append(("node", node.slot))
        for kind, words in (("weight", node.weights), ("factor", node.factors or ())):
            writes += [(f"{kind}_{axis}", word) for axis, word in enumerate(words)]
        for name, tally in (("error", node.error), ("utility", node.utility)):
            if tally is not None:
                writes += zip(
                    (f"{name}_high", f"{name}_low"), divmod(tally, 2**DATA_BITS), strict=True
                )
        writes += [tag for tag in (("label", node.label), ("pin", node.pin)) if tag[1] is not None]
        writes.append(("command", Command.PLACE))
    for edge in state.edges:
        word = pack_edge(partner=edge.high, life=edge.life, position=edge.position)
        writes += [("node", edge.low), ("edge", word), ("command", Command.JOIN)]
    for corner in chain.from_iterable(state.simplices):
        writes += [("node", corner), ("command", Command.ADD_CORNER)]
    _ = yield [[*writes, *state.counters.items(), ("hold", 0)]]
