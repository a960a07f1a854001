"""Cases for the nets of a fixed size."""

from dataclasses import replace
from typing import Any

from neurogas.golden.device import (
    plain_node,
    write_settings,
)
from neurogas.golden.ramps import RAMP_BITS, RAMPS, Course
from neurogas.golden.registers import (
    DEVIATION_BITS,
    FACTOR_BITS,
    counters,
)
from neurogas.golden.settings import Settings
from neurogas.sim.steps import WHOLE_READ_NODES, Steps
from neurogas.sim.trace import Trace


class ScheduledCases(Steps):
    def episodes(self) -> Trace:
        config = self.config
        # A larger core takes too long to be cleared so often.
        yield from self._ramps_at_their_ends() if config.nodes <= WHOLE_READ_NODES else ()
        yield from self._leaping_ramps()
        yield from self._falling_reach() if config.has_grid or config.has_ranks else ()
        yield from self._stretched() if config.adaptive else ()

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

    def _falling_reach(self) -> Trace:
        """Every node feels each reach, at a rate that leaves its trace."""
        config, rng, count = self.config, self._rng, 128
        slots = range(min(config.nodes, WHOLE_READ_NODES))
        yield from self._load({slot: rng.randint(0, self._top) for slot in slots}, error=0)
        reach: dict[str, Any] = {"radius": (4, 0.4)} if config.has_grid else {"ranks": (16, 0.3)}
        course = replace(Course.usual(config, count), rate=(1 / 8, 1 / 8), **reach)
        settings = Settings.of(config).changed(**course.settings)
        yield from self.tracer.perform(write_settings(config, settings))
        for _ in range(8):
            yield from self.tracer.stream(self._any.scattered(count // 8))
            yield from self._read()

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
