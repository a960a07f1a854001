"""All of a bitstream but its PLL and pins; see `golden.station`."""

from typing import Any

from amaranth import (
    Array,
    Cat,
    ClockDomain,
    ClockSignal,
    DomainRenamer,
    Module,
    Mux,
    ResetSignal,
    Signal,
    Value,
)
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from neurogas.golden.design import FIRST_WRAPPER_ADDRESS
from neurogas.golden.link import Flag
from neurogas.golden.station import Address, Station
from neurogas.hdl.block import Block
from neurogas.hdl.bus import divert, share
from neurogas.hdl.layouts import BUS, CorePorts
from neurogas.hdl.link import Link
from neurogas.hdl.replay import Replay
from neurogas.hdl.self_test import SelfTest
from neurogas.hdl.slots import Slots
from neurogas.hdl.uart import Uart

_WRITABLE = (Address.EMPTY, Address.DRAW, Address.SAMPLE, Address.SAMPLE_PART, Address.COUNT)


class StationCore(wiring.Component):
    """A bit on `rx` and `tx` lasts `bit_clocks` of `oscillator`, which `sync` need not follow.

    `passed` and `failed` are the self-test's verdict. Unless `busy`, nothing changes before the
    next byte comes.
    """

    oscillator: Signal
    rx: Signal
    tx: Signal
    passed: Signal
    failed: Signal
    busy: Signal

    def __init__(self, station: Station, core: CorePorts, bit_clocks: int) -> None:
        self._station, self._core, self._bit_clocks = station, core, bit_clocks
        outputs = {name: Out(1) for name in ("tx", "passed", "failed", "busy")}
        super().__init__({"oscillator": In(1), "rx": In(1, init=1), **outputs})

    def elaborate(self, platform: object) -> Module:
        station, core = self._station, self._core
        top = Block(station.config, Slots(1))
        m = top.m
        m.submodules.slots = top.slots.m
        m.domains.line = line = ClockDomain(reset_less=True)
        m.submodules.uart = uart = DomainRenamer("line")(Uart(self._bit_clocks))
        m.d.comb += [line.clk.eq(self.oscillator), uart.rx.eq(self.rx), self.tx.eq(uart.tx)]

        replaying = Signal()
        flags = {Flag.REPLAYING: replaying, Flag.PASSED: self.passed, Flag.FAILED: self.failed}
        link = Link(top.child("link"), uart, flags)
        written: dict[Address, Value] = {a: Signal(name=a.name.lower()) for a in _WRITABLE}
        learner = Block(station.config, top.slots)
        learner.m.submodules.core = core
        replay = Replay(learner.child("replay"), station, core, written, link.bus.write_data)
        m.submodules.learner = DomainRenamer("learner")(learner.m)
        m.domains.learner = domain = ClockDomain("learner")
        restart = top.reg(ResetSignal() | link.opening, "restart")
        m.d.comb += [domain.clk.eq(ClockSignal()), domain.rst.eq(restart)]
        test = SelfTest(top.child("self_test"), station, core, replay)

        onward = _registers(top.child("registers"), station, link.bus, replay, written)
        share(m, core.bus, onward, test.bus, test.bus.valid)
        working = replay.running | link.bus.valid | ~(test.passed | test.failed)
        m.d.comb += [
            replaying.eq(replay.running),
            self.passed.eq(test.passed),
            self.failed.eq(test.failed),
            self.busy.eq(top.reg(working, "working")),
        ]
        return m


def _registers(
    block: Block, station: Station, host: Any, replay: Replay, written: dict[Address, Value]
) -> Any:
    """Answers `host` for `Address`. Returns the bus on which all other accesses go on."""
    m, address, onward = block.m, host.address, BUS.create(path=("onward",))
    # The link holds a request for many clocks before it is valid.
    ours = block.reg(address >= FIRST_WRAPPER_ADDRESS, "ours")
    sets = {register: host.write & (address == register) for register in written}
    sets[Address.SAMPLE] &= ~replay.full
    identifies = block.reg(address >= Address.IDENTITY, "identifies")
    reads = identifies | (address == Address.CYCLES)
    counter = replay.cycles
    if station.config.real_time:
        reads |= address == Address.COUNT
        counter = Mux(address[0], replay.cycles, replay.taken)
    writes = Cat(sets.values()).any() & ~replay.running
    refused = block.reg(~Mux(host.write, writes, reads), "refused")

    answering = Signal()
    m.d.sync += answering.eq(host.valid & ours & ~answering)
    for register, strobe in written.items():
        m.d.sync += strobe.eq(answering & ~refused & sets[register])
    identity = block.reg(Array(station.identity)[address[:4]], "identity")
    word = Mux(identifies, identity, counter)
    divert(m, host, onward, ours, answering, word, refused)
    return onward
