"""A `System` on AXI4-Stream and AXI4-Lite."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from neurogas.golden.config import ceil_div
from neurogas.golden.design import AXIS_BITS
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS
from neurogas.hdl.system import System

#: The smallest window that vendors' interconnects give a slave is 4 KiB.
BYTE_ADDRESS_BITS = 12
_SLVERR = 2

_LITE = {
    **{"awaddr": In(BYTE_ADDRESS_BITS), "awvalid": In(1), "awready": Out(1)},
    **{"wdata": In(DATA_BITS), "wstrb": In(DATA_BITS // 8), "wvalid": In(1), "wready": Out(1)},
    **{"bresp": Out(2), "bvalid": Out(1), "bready": In(1)},
    **{"araddr": In(BYTE_ADDRESS_BITS), "arvalid": In(1), "arready": Out(1)},
    **{"rdata": Out(DATA_BITS), "rresp": Out(2), "rvalid": Out(1), "rready": In(1)},
}


def _stream(data: int, user: int) -> wiring.Signature:
    return wiring.Signature(
        {"tdata": Out(data), "tuser": Out(user), "tlast": Out(1), "tvalid": Out(1), "tready": In(1)}
    )


def _padded(value: Value, unit: int) -> Value:
    return Cat(value, Const(0, ceil_div(len(value), unit) * unit - len(value)))


class Axi(wiring.Component):
    """No output depends on an input of the same clock."""

    s_axis: Any
    m_axis: Any
    s_axi: Any
    irq: Signal

    def __init__(self, system: System) -> None:
        self._system, result = system, system.results.payload
        if system.design.sampler:
            self._data, self._user = Cat(result.head, result.words), result.kind
        else:
            indices = (_padded(result.first, 16), _padded(result.second, 16))
            self._data, self._user = Cat(*indices, _padded(result.distance, 32)), result.found
        super().__init__(
            {
                "s_axis": In(_stream(AXIS_BITS * system.design.config.columns, 1)),
                "m_axis": Out(_stream(len(self._data), len(self._user))),
                "s_axi": Out(wiring.Signature(_LITE)),
                "irq": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, source, sink = Module(), self.s_axis, self.m_axis
        m.submodules.system = system = self._system
        patterns, config = system.patterns, system.design.config
        values = [source.tdata.word_select(column, AXIS_BITS) for column in range(config.columns)]
        fields = [*patterns.payload.x, *([patterns.payload.label] if config.has_labels else [])]
        too_large = [v[len(field) :].any() for v, field in zip(values, fields, strict=True)]
        marked = patterns.payload.invalid if system.design.sampler else patterns.payload.flush
        m.d.comb += [
            *(fields[k].eq(Mux(too_large[k], -1, v)) for k, v in enumerate(values)),
            patterns.payload.clipped.eq(Cat(too_large).any()),
            patterns.payload.last.eq(source.tlast),
            marked.eq(source.tuser),
            patterns.valid.eq(source.tvalid),
            source.tready.eq(patterns.ready),
            sink.tdata.eq(self._data),
            sink.tuser.eq(self._user),
            sink.tlast.eq(system.last),
            sink.tvalid.eq(system.results.valid),
            system.results.ready.eq(sink.tready),
            self.irq.eq(system.irq),
        ]
        self._lite(m, system.bus)
        return m

    def _lite(self, m: Module, bus: Any) -> None:
        """One access at a time. Reads and writes take turns, so that neither can starve."""
        axi, refused, malformed = self.s_axi, Signal(), Signal()
        with m.FSM():
            with m.State("wait"):
                writes = axi.awvalid & axi.wvalid & ~(axi.arvalid & bus.write)
                with m.If(writes | axi.arvalid):
                    m.d.sync += bus.write.eq(writes)
                    m.next = "take"
            with m.State("take"):
                m.d.comb += [
                    axi.awready.eq(bus.write),
                    axi.wready.eq(bus.write),
                    axi.arready.eq(~bus.write),
                ]
                address = Mux(bus.write, axi.awaddr, axi.araddr)
                stray = Cat(address[:2], address[2 + ADDRESS_BITS :], bus.write & ~axi.wstrb.all())
                m.d.sync += [bus.address.eq(address[2:]), malformed.eq(stray.any())]
                m.d.sync += bus.write_data.eq(Mux(bus.write, axi.wdata, 0))
                m.next = "ask"
            with m.State("ask"):
                m.d.sync += [
                    bus.valid.eq(~malformed & ~bus.ready),
                    refused.eq(malformed | bus.refused),
                    axi.rdata.eq(Mux(malformed, 0, bus.read_data)),
                ]
                with m.If(malformed | bus.ready):
                    m.next = "answer"
            with m.State("answer"):
                m.d.comb += [axi.bvalid.eq(bus.write), axi.rvalid.eq(~bus.write)]
                with m.If(Mux(bus.write, axi.bready, axi.rready)):
                    m.next = "wait"
        m.d.comb += [response.eq(Mux(refused, _SLVERR, 0)) for response in (axi.bresp, axi.rresp)]
