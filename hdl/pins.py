"""The ports of exported Verilog, and the signals behind them."""

from typing import Any, NamedTuple

from amaranth import ClockSignal, Instance, Module, ResetSignal, Value

from neurogas.golden.config import Config
from neurogas.golden.design import Design
from neurogas.hdl.axi import Axi
from neurogas.hdl.layouts import CorePorts
from neurogas.hdl.system import System, core_of

#: By name: whether it is an input, and its value.
Pins = dict[str, tuple[bool, Value]]


class Top(NamedTuple):
    component: Any
    pins: Pins
    clock: str = "clk"
    #: Active low if it ends in n.
    reset: str = "rst"


def members(interface: Any, prefix: str = "") -> Pins:
    ports = interface.signature.members.items()
    return {prefix + k: (m.flow.name == "In", getattr(interface, k)) for k, m in ports}


def _stream(stream: Any, prefix: str, is_input: bool, fields: dict[str, Any]) -> Pins:
    return {
        f"{prefix}_valid": (is_input, stream.valid),
        f"{prefix}_ready": (not is_input, stream.ready),
        **{f"{prefix}_{name}": (is_input, Value.cast(value)) for name, value in fields.items()},
    }


def _fields(payload: Any) -> dict[str, Any]:
    return {name: payload[name] for name, _ in payload.shape()}


def _pattern(config: Config, payload: Any, *marks: str) -> dict[str, Any]:
    return {"data": payload.x} | {
        name: payload[name] for name in ("label",) * config.has_labels + marks
    }


def core_pins(core: CorePorts) -> Pins:
    pattern = _pattern(core.config, core.patterns.payload, "flush")
    return {
        **_stream(core.patterns, "pattern", True, pattern),
        **_stream(core.winners, "winner", False, _fields(core.winners.payload)),
        **members(core.bus, "bus_"),
        "idle": (False, core.idle),
        **({"done": (False, core.done)} if core.config.real_time else {}),
    }


def top_of(design: Design, learner: CorePorts | None = None) -> Top:
    core = core_of(design, learner)
    if not design.has_wrapper_registers:
        return Top(core, core_pins(core))
    system = System(design, core)
    if design.interface == "axi":
        axi = Axi(system)
        buses = [members(getattr(axi, name), f"{name}_") for name in ("s_axis", "m_axis", "s_axi")]
        flags = {"irq": (False, axi.irq)}
        flags |= {"done": (False, system.done)} if design.config.real_time else {}
        return Top(axi, buses[0] | buses[1] | buses[2] | flags, "aclk", "aresetn")
    pattern = _pattern(design.config, system.patterns.payload, "invalid", "last")
    pins = _stream(system.patterns, "pattern", True, pattern)
    pins |= _stream(system.results, "net", False, _fields(system.results.payload))
    return Top(system, pins | members(system.bus, "bus_") | {"irq": (False, system.irq)})


class Exported(CorePorts):
    """An instance of a bare core that is already Verilog."""

    def __init__(self, config: Config, module: str) -> None:
        super().__init__(config)
        self._module = module

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ports = [("io"[not is_input], k, value) for k, (is_input, value) in core_pins(self).items()]
        clocking = [("i", "clk", ClockSignal()), ("i", "rst", ResetSignal())]
        m.submodules.gng = Instance(self._module, *clocking, *ports)
        return m
