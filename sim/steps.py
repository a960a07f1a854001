"""What episodes are made of: loading, configuring and reading a core."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from neurogas.golden.clocked import Access
from neurogas.golden.config import EPOCHS
from neurogas.golden.device import (
    Edge,
    Node,
    State,
    empty_state,
    plain_node,
    read_state,
    write_settings,
    write_state,
)
from neurogas.golden.net import cell_centre
from neurogas.golden.ramps import Course
from neurogas.golden.registers import register_map
from neurogas.golden.settings import Settings
from neurogas.sim.choices import Choices
from neurogas.sim.trace import Trace, Tracer

#: Reading a net takes about nodes² clocks. So larger cores are read whole only at the end, and in
#: part at the other barriers.
WHOLE_READ_NODES = 24
_SAMPLED_NODES = 3


class Steps:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer, self.config, self._rng = tracer, tracer.config, tracer.rng
        self._any = Choices(self.config, self._rng)
        self._top = 2**self.config.input_bits - 1

    def _load(self, places: dict[int, int], error: int, **changes: int) -> Trace:
        """A chain of nodes on the diagonal, whose edges are about to expire."""
        config, slots = self.config, sorted(places)
        short = Course.usual(config, 9).settings
        settings = Settings.of(config).changed(lag=config.max_lag, **changes, **short)
        nodes = [
            plain_node(
                config,
                slot,
                [cell_centre(places[slot], config.fraction_bits)] * config.dimensions,
                error=error,
                utility=error * (slot != 1),
            )
            for slot in slots
        ]
        runs = (slots[i : i + config.corners] for i in range(len(slots) - config.corners + 1))
        yield from self._start(settings, nodes, pairwise(slots), runs)

    def _start(
        self,
        settings: Settings,
        nodes: Sequence[Node],
        pairs: Iterable[Sequence[int]],
        simplices: Iterable[Sequence[int]],
        life: int = 0,
    ) -> Trace:
        """With those of the edges and simplices that the core has."""
        config = self.config
        counters = empty_state(config, settings).counters | {"seeded": config.seeds}
        counters |= {"epoch": EPOCHS - 1} if config.grows else {}
        edges = tuple(Edge(low, high, life, 0) for low, high in pairs if config.has_edges)
        cells = tuple(tuple(corners) for corners in simplices if config.has_simplices)
        yield from self.tracer.perform(write_settings(config, settings))
        yield from self._write(State(tuple(nodes), edges, counters, cells))

    def _write(self, state: State) -> Trace:
        yield from self.tracer.perform(write_state(state))
        self.tracer.forget_wins()

    def _read(self, *slots: int, whole: bool = False) -> Trace:
        """Every word read is checked like any other output."""
        config, alive = self.config, self.tracer.clocked.model.net.alive.nonzero()[0].tolist()
        whole = whole or config.nodes <= WHOLE_READ_NODES
        some = slots or self._rng.sample(alive, min(len(alive), _SAMPLED_NODES))
        yield from self.tracer.perform(read_state(config, None if whole else some))
        self.tracer.cases["whole_state_read"] += whole

    def _configure(self, **changes: int) -> Trace:
        self.tracer.idling = self._rng.choice([0, 0, 0.3, 0.7])
        self.tracer.stalling = self._rng.choice([0, 0, 0.3, 0.8])
        settings = self._any.settings().changed(**changes)
        yield from self.tracer.perform(write_settings(self.config, settings))

    def _access(self, name: str, value: int | None = None) -> Trace:
        address = register_map(self.config)[name].address
        yield from self.tracer.access(Access(address, None if value is None else int(value)))
