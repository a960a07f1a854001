"""What `verify` puts a core through: directed episodes first, then random ones."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, islice, pairwise

from neurogas.golden.bounds import Bounds
from neurogas.golden.clocked import Access
from neurogas.golden.config import EPOCHS, Config
from neurogas.golden.device import (
    Edge,
    Node,
    State,
    empty_state,
    plain_node,
    read_state,
    write_limits,
    write_settings,
    write_state,
)
from neurogas.golden.limits import Limits, Rule
from neurogas.golden.net import cell_centre
from neurogas.golden.ramps import Course
from neurogas.golden.registers import DATA_BITS, Command, register_map
from neurogas.golden.settings import Settings
from neurogas.sim.choices import Choices
from neurogas.sim.trace import Trace, Tracer

#: Reading a net takes about nodes² clocks. So larger cores are read whole only at the end, and in
#: part at the other barriers.
WHOLE_READ_NODES = 24
_SAMPLED_NODES = 3


class Scenario:
    """The trace depends on the model alone, never on the core under test."""

    def __init__(self, config: Config, seed: int, patterns: int) -> None:
        self.config, self._patterns = config, patterns
        self._rng = random.Random(seed)
        self.tracer = Tracer(config, self._rng)
        self._any = Choices(config, self._rng)
        self._top = 2**config.input_bits - 1

    def clocks(self) -> Trace:
        tracer, config = self.tracer, self.config
        yield from tracer.reset()
        for episode in (self._without_host, self._crowd, self._revival, self._reset, self._watched):
            yield from episode()
        yield from self._useless() if config.has_margin else ()
        yield from self._cells() if config.has_simplices else ()
        yield from self._kept_and_stopped() if config.real_time and config.grows else ()
        episodes = {self._mixed: 6, self._one_place: 1, self._watched: 1, self._reset: 1}
        episodes |= {self._reload: 1, self._timed: 30 * config.real_time}
        if config.has_simplices or not config.grows:
            yield from self._any_net()
            episodes[self._any_net] = 3 + 6 * config.real_time
        while tracer.cases["patterns"] < self._patterns:
            yield from self._rng.choices(list(episodes), list(episodes.values()))[0]()
        yield from self._read(whole=True)
        yield from tracer.until(lambda: tracer.clocked.outputs.idle)

    def _without_host(self) -> Trace:
        """The settings after reset, at the full rate."""
        yield from self.tracer.stream(
            self._any.scattered(2 * self.config.max_lag + self.config.seeds + 6)
        )
        yield from self._read()

    def _crowd(self) -> Trace:
        """The last node, alone in the top corner, with its error nearly full; the others tie."""
        config, top = self.config, self._top
        places = {slot: 0 for slot in (0, 1, config.nodes // 2)} | {config.nodes - 1: top}
        yield from self._load(places, error=2**config.error_bits - 2, half_life=3)
        xs = [top - 1, top, top, top // 2, 0, 0, top // 2 + 1, 1] * 2
        yield from self.tracer.stream(map(self._any.pattern, xs))
        yield from self._read(*places)

    def _revival(self) -> Trace:
        """The first pattern deletes the last node, which the pending second has as its winner.
        The third deletes it for good, and an insertion then takes its slot."""
        config, top = self.config, self._top
        places = {0: 0, 1: top // 4, min(2, config.nodes - 1): top}
        yield from self._load(places, error=1, age_limit=1, insert_every=5)
        xs = [top // 4, top, top // 4, top // 4, 0, 1]
        yield from self.tracer.stream(map(self._any.pattern, xs))
        yield from self._read(*places)

    def _reset(self) -> Trace:
        """At any moment of learning, inserting, sweeping or serving an access."""
        tracer, rng = self.tracer, self._rng
        yield from self._configure()
        tracer.waiting.extend(self._any.scattered(60))
        work = tracer.stream() if rng.random() < 0.7 else tracer.perform(read_state(self.config))
        yield from islice(work, rng.randrange(1, 80 * self.config.fold))
        yield from tracer.reset()
        yield from tracer.stream(self._any.scattered(12))
        yield from self._read()

    def _watched(self) -> Trace:
        """Stop at every barrier, and read the state."""
        insert_every = self._rng.randint(2, 9)
        yield from self._configure(insert_every=insert_every, learning=1)
        for _ in range(2):
            yield from self.tracer.stream(self._any.scattered(insert_every))
            yield from self._read()
        yield from self.tracer.stream(p._replace(flush=True) for p in self._any.scattered(1))
        yield from self._read()

    def _mixed(self) -> Trace:
        """Patterns flow through barriers, flushes, refused accesses and changes of settings."""
        tracer, rng = self.tracer, self._rng
        yield from self._configure()
        for _ in range(4):
            patterns = self._any.scattered(rng.randrange(5, 90))
            tracer.waiting.extend(p._replace(flush=rng.random() < 0.01) for p in patterns)
            left = rng.randrange(len(tracer.waiting))
            yield from tracer.until(lambda left=left: len(tracer.waiting) <= left)  # type: ignore[misc]
            yield from tracer.access(self._any.access())
        # Some patterns are still waiting, and must neither get in nor be lost.
        yield from self._read()
        yield from tracer.stream()

    def _one_place(self) -> Trace:
        """A few nodes win again and again: win counts wrap, and the others' edges stand still."""
        yield from self._configure(insert_every=1000)
        places = list(self._any.scattered(2))
        count = min(2**self.config.stamp_bits + 40, 150)
        yield from self.tracer.stream(self._rng.choices(places, [30, 1], k=count))
        yield from self._read()

    def _useless(self) -> Trace:
        """Node 1 of a chain has no utility. It goes, and takes node 0 with it."""
        places = {slot: slot * self._top // 3 for slot in range(min(4, self.config.nodes))}
        yield from self._load(places, error=5, insert_every=1)
        yield from self.tracer.stream([self._any.pattern(self._top)])
        yield from self._read(*places)

    def _cells(self) -> Trace:
        """Node 1 has no wins. It goes with its simplices, and takes node 0 with it. Then a list
        that is full leaves no room for a split."""
        config, top = self.config, self._top
        count = min(config.corners + 2, config.nodes)
        places = {slot: slot * top // (count - 1) for slot in range(count)}
        limit = min(count + 1, config.nodes)
        yield from self._load(places, error=5, insert_every=1, node_limit=limit)
        yield from self.tracer.stream([self._any.pattern(top)])
        yield from self._read(*places)

        corners = range(config.corners)
        copies = [corners] * min(
            config.simplices_per_node * config.nodes + 1, 8 * config.corners + 8
        )
        settings = Settings.of(config, insert_every=2)
        yield from self._start(
            settings, [*map(self._any.node, corners)], combinations(corners, 2), copies
        )
        yield from self.tracer.stream(self._any.scattered(2))
        yield from self._read(*corners)
        for corner in (3, 4 * config.simplices_per_node * config.nodes - 4):
            turn = [("corner", corner), ("command", Command.READ_CORNER), ("node", None)]
            for name, value in turn:
                yield from self.tracer.access(Access(register_map(config)[name].address, value))

    def _any_net(self) -> Trace:
        """Whatever a host may load: free slots, and simplices with any corners."""
        config, rng = self.config, self._rng
        count = min(rng.choice([config.nodes, rng.randint(2, config.nodes)]), WHOLE_READ_NODES)
        slots = sorted(rng.sample(range(config.nodes), count))
        simplices = [rng.choices(slots, k=config.corners) for _ in range(rng.randrange(count + 1))]
        nodes = [*map(self._any.node, slots)]
        yield from self._start(
            self._any.settings().changed(learning=1), nodes, pairwise(slots), simplices
        )
        yield from self.tracer.stream(self._any.scattered(70))
        yield from self._read()

    def _kept_and_stopped(self) -> Trace:
        """The node that would be deleted stays. Then a small error, and a full net, end a run."""
        tracer, config = self.tracer, self.config
        yield from tracer.perform(write_limits(config, Limits(rules=Rule.KEEP_NODES)))
        yield from self._revival()
        largest = 2 ** min(config.distance_bits, DATA_BITS) - 1
        for limits in (Limits(error_target=largest), Limits(rules=Rule.STOP_WHEN_FULL)):
            yield from self._load(
                {seed: seed for seed in range(config.seeds)},
                error=1,
                insert_every=3,
                node_limit=min(config.seeds + 1, config.nodes),
            )
            yield from tracer.perform(write_limits(config, limits))
            yield from tracer.stream([self._any.pattern(0)] * 3)
            yield from tracer.until(lambda: tracer.clocked.outputs.idle)
            yield from tracer.access(Access(register_map(config)["stopped"].address))
        yield from tracer.perform(write_limits(config, Limits()))

    def _timed(self) -> Trace:
        """A deadline or a stop ends the patterns, or they end first. The host may interfere."""
        tracer, rng, config = self.tracer, self._rng, self.config
        yield from self._configure()
        limits = replace(
            self._any.growth(),
            rules=rng.randrange(2 ** len(Rule)),
            error_target=rng.choice([0, 0, rng.randrange(min(self._top**2 // 8, 2**DATA_BITS))]),
        )
        reserve = replace(Bounds.of(config), batch=limits.batch).reserve
        deadline = max(1, reserve + rng.randrange(-3, rng.choice([4, 90 * config.fold])))
        yield from tracer.perform(write_limits(config, replace(limits, deadline=deadline)))
        if rng.random() < 0.2:
            yield from tracer.access(Access(register_map(config)["start"].address, 1))
        tracer.waiting.extend(self._any.scattered(rng.choice([1, 5, 90, 90])))
        while not tracer.clocked.outputs.done:
            yield from tracer.access(self._any.access()) if rng.random() < 0.005 else tracer.clock()
        tracer.cases["done"] += 1
        tracer.waiting.clear()
        if config.grows:
            yield from tracer.access(Access(register_map(config)["stopped"].address))
        yield from self._read()
        yield from tracer.perform(write_limits(config, self._any.growth()))
        yield from tracer.stream()

    def _reload(self) -> Trace:
        if self.config.nodes <= WHOLE_READ_NODES:
            state = yield from self.tracer.perform(read_state(self.config))
            yield from self._write(state)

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
    ) -> Trace:
        """With those of the edges and simplices that the core has."""
        config = self.config
        counters = empty_state(config, settings).counters | {"seeded": config.seeds}
        counters |= {"epoch": EPOCHS - 1} if config.grows else {}
        edges = tuple(Edge(low, high, 0, 0) for low, high in pairs if config.has_edges)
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
