"""Episodes that each aim at a case which random ones would seldom reach."""

from itertools import combinations, pairwise

from neurogas.golden.device import (
    plain_node,
    write_limits,
)
from neurogas.golden.limits import Limits, Rule
from neurogas.golden.ramps import RAMP_BITS, RAMPS
from neurogas.golden.registers import (
    DATA_BITS,
    DEVIATION_BITS,
    FACTOR_BITS,
    Command,
    counters,
    edge_limits,
    pack_edge,
    register_map,
)
from neurogas.golden.settings import Settings
from neurogas.sim.steps import WHOLE_READ_NODES, Steps
from neurogas.sim.trace import Trace


class Directed(Steps):
    def episodes(self) -> Trace:
        config = self.config
        for episode in (self._paused, self._crowd, self._revival):
            yield from episode()
        yield from self._next_edges() if config.has_edges else ()
        if not config.grows:
            yield from self._ramps_at_their_ends()
            yield from self._leaping_ramps()
        yield from self._stretched() if config.adaptive else ()
        yield from self._useless() if config.has_margin else ()
        yield from self._cells() if config.has_simplices else ()
        yield from self._barely_useful() if config.has_margin else ()
        if config.real_time and config.grows:
            yield from self._kept_and_stopped()
            yield from self._near_the_target()

    def _paused(self) -> Trace:
        """Patterns wait while the core is on hold, and then pass it while it does not learn."""
        tracer = self.tracer
        yield from self._access("hold", 1)
        tracer.waiting.extend(self._any.scattered(12))
        yield from tracer.until(lambda: tracer.clocked.outputs.idle)
        for name in ("learning", "hold"):
            yield from self._access(name, 0)
        yield from tracer.stream()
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

    def _next_edges(self) -> Trace:
        """The search for the next starts after what `edge` holds, but only if that was found."""
        last = min(3, self.config.nodes - 1)
        yield from self._load(dict.fromkeys(range(last + 1), 0), error=0)
        limits = edge_limits(self.config)
        for found in range(2):
            yield from self._access("node", 0)
            yield from self._access("edge", pack_edge(**limits | {"found": found}))
            yield from self._access("command", Command.NEXT_EDGE)
            yield from self._access("edge")

    def _ramps_at_their_ends(self) -> Trace:
        """Even where no `Course` would put them, a free slot stays and a slow node is still."""
        config, last = self.config, self.config.nodes - 1
        for rate in (2**RAMP_BITS, 2 ** RAMPS["rate"] - 1):
            for slots in ((0, 1), (last - 1, last)):
                yield from self._load(dict.fromkeys(slots, 1), error=0)
                yield from self._access("steps_left", 0)
                for name in sorted(RAMPS.keys() & counters(config)):
                    yield from self._access(name, rate if name == "rate" else 2 ** RAMPS[name] - 1)
                yield from self.tracer.stream([self._any.pattern(self._top)] * 4)
                yield from self._read(0, last // 2, last)

    def _leaping_ramps(self) -> Trace:
        """Any bit of a ramp may change from one pattern to the next."""
        config, rng, count = self.config, self._rng, 24
        slots = range(min(config.nodes, 8))
        yield from self._load({slot: rng.randint(0, self._top) for slot in slots}, error=0)
        yield from self._access("steps_left", count)
        for name in sorted(RAMPS.keys() & counters(config)):
            # A rate that leapt as far would mostly move nothing.
            bits = RAMP_BITS - 3 if name == "rate" else RAMPS[name]
            yield from self._access(f"{name}_step", rng.getrandbits(bits) | 1 << bits - 2)
        yield from self.tracer.stream(self._any.scattered(count))
        yield from self._read(*slots)

    def _stretched(self) -> Trace:
        """Large factors give the longest distances. A seed beside such nodes has none."""
        config, limit = self.config, 2 ** (FACTOR_BITS - 1)
        for logarithm in (limit - 1, limit * 7 // 8, limit * 3 // 4, 2 * limit - 1):
            factors = (logarithm << DEVIATION_BITS | 2**DEVIATION_BITS - 1,) * config.dimensions
            nodes = [
                plain_node(config, slot, [0] * config.dimensions, factors=factors)
                for slot in range(min(config.nodes, WHOLE_READ_NODES))
            ]
            yield from self._start(Settings.of(config, learning=0), nodes, (), ())
            yield from self.tracer.stream(self._any.pattern(k * self._top // 15) for k in range(16))
        yield from self._access("seeded", config.nodes - 1)
        yield from self._access("learning", 1)
        yield from self.tracer.stream([self._any.pattern(self._top)])
        yield from self._read(config.nodes - 1)

    def _useless(self) -> Trace:
        """Node 1 of a chain has no utility. It goes, and takes node 0 with it."""
        places = {slot: slot * self._top // 3 for slot in range(min(4, self.config.nodes))}
        yield from self._load(places, error=5, insert_every=1)
        yield from self.tracer.stream([self._any.pattern(self._top)])
        yield from self._read(*places)

    def _barely_useful(self) -> Trace:
        """Each bit of a utility times its factor is once all that keeps its node."""
        config, bits = self.config, self.config.error_bits
        for shift in range(1, len(register_map(config)["utility_shift"].values)):
            nodes = [
                plain_node(config, slot, [slot] * config.dimensions, error=2**bits - 1)
                for slot in range(min(3, config.nodes))
            ]
            nodes = [node._replace(utility=1 << bits - 1) for node in nodes]
            settings = Settings.of(config, insert_every=1, utility_shift=shift)
            yield from self._start(settings, nodes, pairwise(range(len(nodes))), ())
            yield from self.tracer.stream([self._any.pattern(0)])
            yield from self._read(*range(min(4, config.nodes)))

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
                yield from self._access(name, value)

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
            yield from self._access("stopped")
        yield from tracer.perform(write_limits(config, Limits()))

    def _near_the_target(self) -> Trace:
        """The sum of the distances less their target wanders about 0, and ends on either side."""
        tracer, config, rng = self.tracer, self.config, self._rng
        for _ in range(16):
            far = rng.randint(1, min(self._top, 2**12))
            yield from self._load({0: 0, 1: 0}, error=0, insert_every=9, node_limit=config.seeds)
            limits = Limits(error_target=(config.dimensions * far * far + 1) // 2)
            yield from tracer.perform(write_limits(config, limits))
            yield from tracer.stream(self._any.pattern(rng.choice([0, far])) for _ in range(9))
            yield from self._access("stopped")
            yield from tracer.perform(write_limits(config, Limits()))
