"""Cases for the bits of registers and counters that no short run of learning would reach."""

from collections.abc import Iterable

from neurogas.golden.device import write_settings
from neurogas.golden.registers import (
    DATA_BITS,
    EDGE_FIELDS,
    Command,
    Register,
    counters,
    edge_limits,
    pack_edge,
    register_map,
    restarts,
)
from neurogas.golden.settings import Settings
from neurogas.sim.steps import Steps
from neurogas.sim.trace import Trace

#: The axes past these have registers of the same kind, and would only cost time.
_WALKED_AXES = 3


class RegisterCases(Steps):
    @property
    def _map(self) -> dict[str, Register]:
        return register_map(self.config)

    def episodes(self) -> Trace:
        yield from self._values()
        yield from self._carries()

    def _values(self) -> Trace:
        """Each register takes its extremes and refuses what lies beyond; a reset undoes them."""
        skipped = [str(axis) for axis in range(_WALKED_AXES, self.config.dimensions - 1)]
        walked = [r for r in self._map.values() if r.name.rpartition("_")[2] not in skipped]
        for register in walked:
            for value in self._wrong_values(register):
                yield from self._access(register.name, value)
        stored = [register for register in walked if register.readable and register.writable]
        for end in (-1, 0):
            for register in stored:
                for index in (~end, self._rng.randrange(len(register.values)), end):
                    yield from self._access(register.name, self._value(register, index))
                    yield from self._access(register.name)
            yield from self._read_each(register.name for register in stored)
            # A clear copies the settings to their counters.
            yield from self._access("command", Command.CLEAR)
            yield from self._read_each(counters(self.config))
            yield from self.tracer.reset()
            kept = ("hold", "batch", "last_batch", "rounds", "rules", "error_target", "deadline")
            names = (*kept, *Settings.of(self.config).values, *counters(self.config))
            yield from self._read_each(name for name in names if name in self._map)

    def _carries(self) -> Trace:
        """Each countdown borrows from each of its bits, and starts again from any interval."""
        config, tracer = self.config, self.tracer
        tracer.idling = tracer.stalling = 0
        yield from tracer.stream(self._any.scattered(config.seeds))
        countdowns = {key: name for key, name in restarts(config).items() if "until" in name}
        for bit in range(2, max(self._map[name].bits for name in countdowns.values())):
            for name in countdowns.values():
                yield from self._access(name, 2 + (1 << bit % self._map[name].bits))
            yield from tracer.stream(self._any.scattered(3))
            yield from self._read_each(countdowns.values())
            for setting, name in countdowns.items():
                yield from self._access(setting, 1 + (1 << bit % self._map[name].bits))
                yield from self._access(name, 1)
            yield from tracer.stream(self._any.scattered(2))
            yield from self._read_each(countdowns.values())
        for end in (-1, 0):
            for setting, name in countdowns.items():
                yield from self._access(setting, self._map[setting].values[end])
                yield from self._access(name, 1)
            yield from tracer.stream(self._any.scattered(2))
            yield from self._read_each(counters(config))
        yield from tracer.perform(write_settings(config, Settings.of(config)))

    def _read_each(self, names: Iterable[str]) -> Trace:
        for name in names:
            yield from self._access(name)

    def _value(self, register: Register, index: int) -> int:
        if register.name == "edge":
            limits = edge_limits(self.config)
            return pack_edge(**{name: index % (limit + 1) for name, limit in limits.items()})
        return register.values[index]

    def _wrong_values(self, register: Register) -> list[int]:
        if register.name == "edge":
            past = {name: limit + 1 for name, limit in edge_limits(self.config).items()}
            return [pack_edge(**{k: n}) for k, n in past.items() if n < 2 ** EDGE_FIELDS[k][1]]
        values = register.values
        high = [1 << bit | values[0] for bit in range(register.bits, DATA_BITS)]
        wrong = [values[0] - 1, values[0] + 1, values[-1] + 1, *self._rng.sample(high, bool(high))]
        return [value for value in wrong if 0 <= value < 2**DATA_BITS and value not in values]
