"""Random settings, accesses, patterns and nodes that suit a core."""

import random
from collections.abc import Iterator

from neurogas.golden.clocked import Access, Pattern
from neurogas.golden.config import SHIFT_BITS, Config
from neurogas.golden.device import Node, plain_node
from neurogas.golden.limits import ENDLESS, Limits, Rule
from neurogas.golden.ramps import LIMITS, Course, Span
from neurogas.golden.registers import (
    ADDRESS_BITS,
    DATA_BITS,
    DEVIATION_BITS,
    FACTOR_BITS,
    Command,
    register_map,
)
from neurogas.golden.settings import Settings


class Choices:
    def __init__(self, config: Config, rng: random.Random) -> None:
        self._config, self._rng = config, rng

    def settings(self) -> Settings:
        config, rng = self._config, self._rng
        limits = register_map(config)["node_limit"].values
        return Settings.of(config).changed(
            winner_shift=rng.choice(config.rate_shifts),
            neighbour_shift=rng.choice(config.rate_shifts),
            # Lag 0 and frequent jobs cost many clocks a pattern, so they are kept rare.
            lag=rng.choice(
                [rng.randint(0, config.max_lag), config.max_lag, config.max_lag] * 3 + [0]
            ),
            age_limit=min(rng.choice([1, 2, 5, 30, config.max_age]), config.max_age),
            node_limit=rng.choice([rng.choice(limits), config.nodes, config.nodes]),
            insert_every=rng.choice([7, 20, 60] * 3 + [1]) + rng.randrange(2),
            half_life=rng.choice([3, 10, 40, 1000] * 3 + [1]),
            learning=int(rng.random() < 0.93),
            utility_shift=rng.choice([0, 0, 1, 3, 6, 15]) if config.has_utility else None,
            **({} if config.grows else self._schedule()),
        )

    def _schedule(self) -> dict[str, int]:
        """It may rise or fall, and mostly ends within an episode."""
        rng = self._rng

        def span(name: str, usual: Span) -> Span:
            low, high = rng.choice([usual] * 4 + [LIMITS[name]])
            first, last = (low * (high / low) ** rng.choice([0, rng.random(), 0.999]) for _ in "fl")
            return first, last

        ranks = span("ranks", (0.2, 30)) if self._config.has_ranks else None
        patterns, rate = rng.choice([1, 9, 40, 150]), span("rate", (0.01, 0.5))
        course = Course(patterns, rate, span("radius", (0.3, 5)), ranks, span("age", (1, 9)))
        return course.settings | {
            "step_every": rng.choice([1, 1, 2, 3]),
            "bubble": rng.randrange(2),
        }

    def growth(self) -> Limits:
        rng, most = self._rng, min(self._config.nodes, 3)
        limits = Limits(
            batch=rng.randint(1, most),
            last_batch=rng.randint(1, most),
            rounds=rng.choice([0, 1, 2, 3, ENDLESS, ENDLESS]),
            rules=rng.choice([0, 0, Rule.KEEP_NODES, Rule.SETTLE]),
        )
        return limits if self._config.grows else Limits()

    def access(self) -> Access:
        """A change of one setting, a read of it, or something that must be refused."""
        rng, registers = self._rng, register_map(self._config)
        name, value = rng.choice(list(self.settings().values.items()))
        bounded = rng.choice([r for r in registers.values() if r.bits < DATA_BITS])
        unmapped = set(range(2**ADDRESS_BITS)) - {r.address for r in registers.values()}
        command = registers["command"]
        absent = [Access(command.address, int(c)) for c in Command if c not in command.values]
        return rng.choice(
            [
                Access(registers[name].address, value),
                Access(registers[name].address),
                Access(bounded.address, bounded.values[-1] + 1),
                Access(bounded.address, 1 << rng.randrange(bounded.bits, DATA_BITS)),
                Access(rng.choice(sorted(unmapped)), rng.choice([None, 1])),
                rng.choice([Access(command.address), *absent]),
                Access(registers["alive"].address, 1),
                Access(registers["node_limit"].address, 0),
            ]
        )

    def pattern(self, *x: int) -> Pattern:
        """One value stands for all axes."""
        config = self._config
        label = (self._label(),) if config.has_labels else ()
        return Pattern(x * (config.dimensions // len(x)) + label)

    def scattered(self, count: int) -> Iterator[Pattern]:
        """Anywhere, on a coarse grid that makes ties, or in the corners."""
        top = 2**self._config.input_bits - 1
        values = self._rng.choice([range(top + 1)] * 3 + [range(0, top + 1, top // 3), (0, top)])
        for _ in range(count):
            yield self.pattern(*self._rng.choices(values, k=self._config.dimensions))

    def node(self, slot: int) -> Node:
        """Often by a wall, sometimes pinned, and with factors that are often near their limits."""
        config, rng = self._config, self._rng
        top, limit = 2**config.weight_bits - 1, 2 ** (FACTOR_BITS - 1)
        axes = range(config.dimensions)
        logarithms = (rng.choice([limit - 2, limit + 1, rng.randrange(2 * limit)]) for _ in axes)
        return plain_node(
            config,
            slot,
            (rng.choice([1, top - 1, rng.randint(0, top), rng.randint(0, top)]) for _ in axes),
            error=self._tally(),
            utility=self._tally(),
            label=self._label(),
            pin=rng.choice([0, 0, 1, rng.randrange(2**SHIFT_BITS), 2**SHIFT_BITS - 1]),
            factors=tuple(
                log << DEVIATION_BITS | rng.getrandbits(DEVIATION_BITS) for log in logarithms
            ),
        )

    def _tally(self) -> int:
        """Of any length, and often so small that nodes tie."""
        return self._rng.getrandbits(
            self._rng.choice([2, self._rng.randint(1, self._config.error_bits)])
        )

    def _label(self) -> int:
        last = 2**self._config.label_bits - 1
        return self._rng.choice([0, last, self._rng.randint(0, last)])
