"""What `verify` puts a core through: directed episodes first, then random ones."""

import random
from dataclasses import replace
from itertools import combinations, islice

from neurogas.golden.bounds import Bounds
from neurogas.golden.config import EPOCHS, Config, ceil_div
from neurogas.golden.device import (
    read_state,
    write_limits,
)
from neurogas.golden.limits import Rule
from neurogas.golden.ramps import RAMPS
from neurogas.golden.registers import DATA_BITS, Command, counters
from neurogas.sim.cases.common import CommonCases
from neurogas.sim.cases.growing import GrowingCases
from neurogas.sim.cases.registers import RegisterCases
from neurogas.sim.cases.scheduled import ScheduledCases
from neurogas.sim.steps import WHOLE_READ_NODES, Steps
from neurogas.sim.trace import Trace, Tracer

#: The nodes that are loaded as random nets before anything else is left to chance.
_LOADED_NODES = 100


class Scenario(Steps):
    """The trace depends on the model alone, never on the core under test."""

    def __init__(self, config: Config, seed: int, patterns: int) -> None:
        super().__init__(Tracer(config, random.Random(seed)))
        self._patterns = patterns

    def clocks(self) -> Trace:
        tracer, config = self.tracer, self.config
        yield from tracer.reset()
        yield from self._without_host()
        yield from RegisterCases(tracer).episodes()
        # Those patterns only drove counters, and would leave a large core none for the rest.
        wanted = tracer.cases["patterns"] + self._patterns
        yield from CommonCases(tracer).episodes()
        yield from (GrowingCases if config.grows else ScheduledCases)(tracer).episodes()
        yield from self._growth() if config.grows else ()
        for episode in (*[self._reset] * 3, self._watched):
            yield from episode()
        for _ in range(ceil_div(_LOADED_NODES, max(config.nodes, 8))):
            yield from self._any_net()
        episodes = {self._mixed: 6, self._one_place: 1, self._watched: 1, self._reset: 2}
        episodes |= {self._reload: 1, self._any_net: 6, self._timed: 30 * config.real_time}
        episodes |= {self._growth: 1 * config.grows}
        while tracer.cases["patterns"] < wanted:
            yield from self._rng.choices(list(episodes), list(episodes.values()))[0]()
        yield from self._read(whole=True)
        yield from tracer.until(lambda: tracer.clocked.outputs.idle)

    def _without_host(self) -> Trace:
        """The settings after reset, at the full rate."""
        yield from self.tracer.stream(
            self._any.scattered(2 * self.config.max_lag + self.config.seeds + 6)
        )
        yield from self._read()

    def _growth(self) -> Trace:
        """From nothing, with errors rescaled while the scans and sweeps are still short."""
        yield from self._configure(insert_every=EPOCHS, half_life=1, learning=1)
        yield from self._access("command", Command.CLEAR)
        self.tracer.forget_wins()
        for _ in range(min(self.config.nodes, 8)):
            yield from self.tracer.stream(self._any.scattered(EPOCHS))
        yield from self._read()

    def _reset(self) -> Trace:
        """At any moment of learning, inserting, sweeping or serving an access."""
        tracer, rng = self.tracer, self._rng
        yield from self._configure(lag=rng.choice([0, rng.randint(0, self.config.max_lag)]))
        tracer.waiting.extend(self._any.scattered(60))
        work = tracer.stream() if rng.random() < 0.7 else self._reload()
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

    def _any_net(self) -> Trace:
        """Whatever a host may load: free slots, any edges, and simplices with any corners."""
        config, rng = self.config, self._rng
        count = min(rng.choice([config.nodes, rng.randint(1, config.nodes)]), WHOLE_READ_NODES)
        slots = sorted(rng.sample(range(config.nodes), count))
        simplices = [rng.choices(slots, k=config.corners) for _ in range(rng.randrange(count + 1))]
        pairs = list(combinations(slots, 2))
        pairs = rng.sample(pairs, min(len(pairs), rng.randrange(3 * count)))
        nodes, patterns = [*map(self._any.node, slots)], rng.choice([3, 10, 40])
        settings = self._any.settings().changed(learning=1, insert_every=rng.randint(1, patterns))
        yield from self._start(settings, nodes, pairs, simplices, rng.randint(0, config.max_age))
        # Also values that no `Course` gives.
        for name in sorted(RAMPS.keys() & counters(config)) if rng.random() < 0.4 else ():
            top = 2 ** RAMPS[name] - 1
            yield from self._access("steps_left", 0)
            yield from self._access(name, rng.choice([top, rng.randint(0, top), top // 16]))
        yield from self.tracer.stream(self._any.scattered(patterns))
        yield from self._read()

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
            yield from self._access("start", 1)
        tracer.waiting.extend(self._any.scattered(rng.choice([1, 5, 90, 90])))
        while not tracer.clocked.outputs.done:
            yield from tracer.access(self._any.access()) if rng.random() < 0.005 else tracer.clock()
        tracer.cases["done"] += 1
        tracer.waiting.clear()
        if config.grows:
            yield from self._access("stopped")
        yield from self._read()
        yield from tracer.perform(write_limits(config, self._any.growth()))
        yield from tracer.stream()

    def _reload(self) -> Trace:
        if self.config.nodes <= WHOLE_READ_NODES:
            state = yield from self.tracer.perform(read_state(self.config))
            yield from self._write(state)
