"""The register bus: decoding, refusing and reading. Each block keeps its own registers."""

from typing import Any

from amaranth import Cat, Const, Module, Signal, Value

from neurogas.golden.limits import Rule
from neurogas.golden.ramps import RAMPS
from neurogas.golden.registers import (
    DATA_BITS,
    EDGE_FIELDS,
    Command,
    Register,
    commands,
    edge_limits,
    register_map,
)
from neurogas.hdl.block import Block, one_of

#: Registers that only the host changes.
SETTINGS = (
    *("hold", "learning", "winner_shift", "neighbour_shift", "lag", "age_limit", "node_limit"),
    *("insert_every", "half_life", "utility_shift"),
    *("batch", "last_batch", "rules", "error_target", "deadline"),
    *("steps", "step_every", "bubble", "corner"),
    *(name for ramp in RAMPS for name in (f"first_{ramp}", f"{ramp}_step")),
)
_WITH_RESET = (*SETTINGS, "rounds", "stopped")
#: The starts of the names of those that a clear makes zero.
_FORGOTTEN = ("seeded", "epoch", "given_up", "dither", "label", "pin", "weight_", "factor_")


def _within(value: Value, low: int, high: int) -> Value:
    """Tests the bits above `high` apart, so that the comparison is short."""
    bits = high.bit_length()
    inside = ~value[bits:].any()
    if low:
        inside &= value[:bits].any() if low == 1 else value[:bits] >= low
    return inside if high == 2**bits - 1 else inside & (value[:bits] <= high)


class Registers:
    """Needs the request steady for three clocks before `serving`, which makes a write happen."""

    def __init__(self, block: Block, bus: Any) -> None:
        self._block, self._map = block, register_map(block.config)
        self.serving, self.forgetting = Signal(), Signal()
        self._values = {
            name: Signal(r.bits, name=name, init=r.reset, reset_less=name not in _WITH_RESET)
            for name, r in self._map.items()
        }
        #: The word being written.
        self.data = block.reg(bus.write_data, "data")
        self.weights, self.factors = (
            Cat(value for name, value in self._values.items() if name.startswith(kind))
            for kind in ("weight_", "factor_")
        )
        if block.config.grows:
            self.error = self.tally("error")
        if block.config.has_edges:
            self.edge = {
                name: self["edge"][low : low + edge_limits(block.config)[name].bit_length()]
                for name, (low, _) in EDGE_FIELDS.items()
            }
        address, write = block.reg(bus.address, "address"), block.reg(bus.write, "write")
        named = {
            name: block.reg(address == r.address, f"is_{name}") for name, r in self._map.items()
        }

        # Registers that take the same values share one test.
        tests = {
            key: block.reg(self._fits(r), f"fits_{r.name}")
            for key, r in {self._kind(r): r for r in self._map.values() if r.writable}.items()
        }
        sets = {
            name: block.wire(write & named[name] & tests[self._kind(r)], f"sets_{name}")
            for name, r in self._map.items()
            if r.writable
        }
        self._written = {
            name: block.reg(setting & self.serving, f"written_{name}", reset=True)
            for name, setting in sets.items()
        }
        #: On the clock of `serving`.
        self.commands = {
            command: self.serving
            & block.reg(sets["command"] & (self.data[:3] == command), command.name.lower())
            for command in commands(block.config)
        }

        readable = [name for name, r in self._map.items() if r.readable]
        word = one_of((named[name], self._readable(name)) for name in readable)
        reads = ~write & Cat(named[name] for name in readable).any()
        refused = block.reg(~reads & ~Cat(sets.values()).any(), "refusing")
        block.m.d.comb += [
            bus.read_data.eq(block.reg(one_of([(~write, word)]), "read_data")),
            bus.refused.eq(block.reg(refused, "refused", enable=self.serving)),
        ]
        for name in SETTINGS:
            if name in self._map:
                self.own(block.m, name)

    def __getitem__(self, name: str) -> Signal:
        return self._values[name]

    def written(self, name: str) -> Value:
        """High for the one clock on which `data` is to be stored."""
        return self._written[name]

    def own(self, m: Module, name: str) -> Signal:
        """The register, with the host's writes added to `m`, which may then change it too."""
        with m.If(self._written[name]):
            m.d.sync += self[name].eq(self.data)
        if name.startswith(_FORGOTTEN):
            with m.If(self.forgetting):
                m.d.sync += self[name].eq(0)
        return self[name]

    def tally(self, name: str) -> Value:
        """The window's error or utility."""
        return Cat(self[f"{name}_low"], self[f"{name}_high"])[: self._block.config.error_bits]

    def drive_tally(self, m: Module, name: str, enable: Value, value: Value) -> None:
        self.own(m, f"{name}_low")
        self.own(m, f"{name}_high")
        with m.If(enable):
            m.d.sync += self.tally(name).eq(value)

    def rule(self, rule: Rule) -> Value:
        return self["rules"][rule.bit_length() - 1] if "rules" in self._map else Const(0)

    def _readable(self, name: str) -> Value:
        """Leaves out the bits that can only be zero, so that they cost no register."""
        if name == "edge":
            return one_of((1, self.edge[field] << low) for field, (low, _) in EDGE_FIELDS.items())
        return self[name][: self._map[name].values[-1].bit_length()]

    @staticmethod
    def _kind(register: Register) -> object:
        return register.name if register.name in ("command", "edge") else register.values

    def _fits(self, register: Register) -> Value:
        values = register.values
        if register.name == "edge":
            limits = edge_limits(self._block.config)
            return Cat(
                _within(self.data[low : low + width], 0, limits[name])
                for name, (low, width) in EDGE_FIELDS.items()
            ).all()
        fits = _within(self.data[:DATA_BITS], values[0], values[-1])
        if not isinstance(values, range):
            fits &= Cat(self.data[: register.bits] == Const(value) for value in values).any()
        if register.name == "command" and "edge" in self._map:
            loop = self._block.reg(self.edge["partner"] == self["node"], "loop")
            fits &= ~(loop & (self.data[: register.bits] == Command.JOIN))
        return fits
