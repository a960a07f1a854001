"""A core that starts from given settings and a given net."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory

from neurogas.golden.design import Design
from neurogas.golden.device import singly, write_settings, write_state
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS
from neurogas.hdl.bus import share
from neurogas.hdl.layouts import BUS, CorePorts


def start_up_words(design: Design) -> list[int]:
    """The writes that follow a reset, each as its value above its address."""
    if design.frozen:
        return []
    writes = list(singly(write_settings(design.config, design.settings))) if design.settings else []
    writes += singly(write_state(design.state)) if design.state else []
    registers = design.registers
    return [registers[name].address | (value or 0) << ADDRESS_BITS for name, value in writes]


class Preloaded(CorePorts):
    """After every reset, replays from a ROM what a host would write. Until then, all else waits."""

    def __init__(self, core: CorePorts, design: Design) -> None:
        super().__init__(core.config)
        self._core, self._words = core, start_up_words(design)

    def elaborate(self, platform: object) -> Module:
        m, words = Module(), self._words
        m.submodules.core = core = self._core
        m.submodules.rom = rom = Memory(
            shape=ADDRESS_BITS + DATA_BITS, depth=len(words), init=words
        )
        port, loader = rom.read_port(), BUS.create(path=("loader",))
        loading, position, fetched = (
            Signal(init=1),
            Signal(range(len(words))),
            Signal(2, name="fetched"),
        )
        m.d.comb += [port.addr.eq(position), loader.valid.eq(fetched[1]), loader.write.eq(1)]
        m.d.sync += [
            Cat(loader.address, loader.write_data).eq(port.data),
            fetched.eq(Cat(1, fetched)),
        ]
        with m.If(loader.ready):
            m.d.sync += fetched.eq(0)
            with m.If(position == len(words) - 1):
                m.d.sync += loading.eq(0)
            with m.Else():
                m.d.sync += position.eq(position + 1)

        share(m, core.bus, self.bus, loader, loading)
        wiring.connect(m, core.winners, wiring.flipped(self.winners))
        m.d.comb += [
            core.patterns.payload.eq(self.patterns.payload),
            core.patterns.valid.eq(self.patterns.valid & ~loading),
            self.patterns.ready.eq(core.patterns.ready & ~loading),
            self.idle.eq(core.idle & ~loading),
        ]
        if core.config.real_time:
            m.d.comb += self.done.eq(core.done)
        return m
