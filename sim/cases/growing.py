"""Cases for the nets that grow."""

import math
from itertools import combinations, pairwise, product

from neurogas.golden.device import (
    plain_node,
    read_state,
    write_limits,
)
from neurogas.golden.limits import Limits, Rule
from neurogas.golden.registers import (
    DATA_BITS,
    Command,
    register_map,
)
from neurogas.golden.settings import Settings
from neurogas.sim.cases.common import CommonCases
from neurogas.sim.steps import WHOLE_READ_NODES, Steps
from neurogas.sim.trace import Trace


class GrowingCases(Steps):
    def episodes(self) -> Trace:
        config = self.config
        # A larger core takes too long to be cleared for each of many trials.
        is_small = config.nodes <= WHOLE_READ_NODES
        if config.has_margin:
            yield from self._useless()
            yield from self._barely_useful() if is_small else ()
        if config.has_simplices:
            yield from self._cells()
            yield from self._barely_longest() if is_small and config.nodes > 3 else ()
        if config.real_time:
            yield from self._kept_and_stopped()
            yield from self._near_the_target() if is_small else ()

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

    def _barely_longest(self) -> Trace:
        """Each bit of a square is once all that makes an edge the one to split."""
        config, axes = self.config, range(self.config.dimensions)
        for axis, bit in product(axes[:2], range(2 * config.input_bits)):
            length = math.isqrt(2**bit - 1) + 1
            nodes = [
                plain_node(
                    config,
                    slot,
                    [(place << config.fraction_bits) * (k == axis) for k in axes],
                    error=2**config.error_bits - 1 if slot == 0 else 0,
                )
                for slot, place in enumerate([0, length - 1, length])
            ]
            settings = Settings.of(config, insert_every=1)
            yield from self._start(settings, nodes, [(0, 1), (0, 2)], ())
            yield from self.tracer.stream([self._any.pattern(0)])
            yield from self.tracer.perform(read_state(config, [0]))

    def _kept_and_stopped(self) -> Trace:
        """The node that would be deleted stays. Then a small error, and a full net, end a run."""
        tracer, config = self.tracer, self.config
        yield from tracer.perform(write_limits(config, Limits(rules=Rule.KEEP_NODES)))
        yield from CommonCases(tracer).revival()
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
