"""A UART that sends a byte while it receives one."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

_START, _FIRST, _STOP = 0, 1, 9


class Uart(wiring.Component):
    """8N1. It runs on the board's oscillator, so the baud rate never depends on the core's clock.

    `tx` follows the timing of `rx`, half a bit later, so neither end can overrun the other. Each
    byte's lowest bit is echoed, and the others are `reply`.

    A clock after `bit` and `first` show a data bit, `toggle` changes. They stay for a bit's time,
    at the end of which `reply` is taken. That is all that crosses between the clocks.
    """

    rx: Signal
    tx: Signal
    bit: Signal
    first: Signal
    toggle: Signal
    reply: Signal

    def __init__(self, bit_clocks: int) -> None:
        self._bit_clocks = bit_clocks
        outputs = {"tx": Out(1, init=1), "bit": Out(1), "first": Out(1), "toggle": Out(1)}
        super().__init__({"rx": In(1, init=1), "reply": In(1), **outputs})

    def elaborate(self, platform: object) -> Module:
        m, clocks = Module(), self._bit_clocks
        line, receiving, shown = Signal(init=1), Signal(), Signal(name="shown")
        m.submodules.synchroniser = FFSynchronizer(self.rx, line, init=1)
        timer, position = Signal(range(clocks)), Signal(range(_STOP + 1), name="position")
        middle = timer == clocks - 1

        m.d.sync += [shown.eq(0), self.toggle.eq(self.toggle ^ shown)]
        with m.If(~receiving):
            m.d.sync += [receiving.eq(~line), timer.eq(clocks // 2 + 1), position.eq(_START)]
        with m.Elif(middle):
            m.d.sync += [timer.eq(0), position.eq(position + 1)]
            with m.If(position == _START):
                # A glitch is no start bit.
                m.d.sync += [self.tx.eq(line), receiving.eq(~line)]
            with m.Elif(position == _STOP):
                m.d.sync += [self.tx.eq(1), receiving.eq(0)]
            with m.Else():
                first = position == _FIRST
                m.d.sync += self.tx.eq(Mux(first, line, self.reply))
                m.d.sync += Cat(self.bit, self.first, shown).eq(Cat(line, first, 1))
        with m.Else():
            m.d.sync += timer.eq(timer + 1)
        return m
