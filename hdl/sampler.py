"""A core behind a front end for sensors, which cannot be stalled and do not shuffle."""

from typing import Any

from amaranth import Signal, Value
from amaranth.lib import wiring

from neurogas.golden.registers import DATA_BITS, register_map
from neurogas.golden.sampler import REPLAYING_STATE
from neurogas.hdl.block import Block
from neurogas.hdl.bus import share
from neurogas.hdl.draw import draw, draw_clocks
from neurogas.hdl.feeder import feed
from neurogas.hdl.layouts import CorePorts, contents
from neurogas.hdl.net_reader import NetReader
from neurogas.hdl.reservoir import READ_CLOCKS, Reservoir


def sample(
    block: Block, core: CorePorts, size: int, points: Any, records: Any, host: Any, budget: Value
) -> None:
    """While one frame of `points` arrives, `core` learns from `size` points of the one before.

    At the end of a frame, learning pauses and the net leaves on `records`. A frame that ends
    during that pause sends no net of its own.
    """
    m = block.m
    taken = points.valid & points.ready
    m.d.comb += [points.ready.eq(block.reg(1, "running", reset=True)), core.winners.ready.eq(1)]
    keep = block.reg(taken & ~points.payload.invalid, "keep", reset=True)
    last = block.reg(taken & points.payload.last, "last", reset=True)
    x = block.reg(contents(block.config, points.payload), "x")
    store = Reservoir(block.child("reservoir"), size, x, keep, last)

    m.submodules.reader = reader = NetReader(block.config)
    wiring.connect(m, reader.records, wiring.flipped(records))
    share(m, core.bus, host, reader.bus, reader.has_bus)
    m.d.comb += reader.bus_is_free.eq(~host.valid & ~_on_hold(block, host))

    drawing, frames = Signal(), Signal(DATA_BITS, name="frames")
    left, limited = Signal(DATA_BITS, reset_less=True), Signal(reset_less=True)
    clocks = draw_clocks(len(store.stored)) + READ_CLOCKS
    issue, drained = feed(block.child("feeder"), store.pattern, clocks, drawing, core.patterns)
    m.d.comb += store.slot.eq(draw(block.child("draw"), REPLAYING_STATE, issue, store.stored))
    with m.If(last):
        m.d.sync += frames.eq(frames + 1)
    with m.If(issue):
        m.d.sync += [reader.learnt.eq(reader.learnt + 1), left.eq(left - 1)]
    with m.If(last | issue & limited & (left == 1)):
        m.d.sync += drawing.eq(0)
    with m.FSM():
        with m.State("learn"), m.If(last):
            m.next = "drain"
        with m.State("drain"), m.If(drained):
            m.d.comb += reader.start.eq(1)
            m.next = "send"
        with m.State("send"), m.If(reader.resting & store.steady):
            m.d.sync += [drawing.eq(store.stored.any()), left.eq(budget), limited.eq(budget.any())]
            m.d.sync += [reader.learnt.eq(0), reader.frame.eq(frames)]
            m.next = "learn"


def _on_hold(block: Block, host: Any) -> Value:
    """A host sets `hold` around its own use of the window, which the reader must not disturb."""
    address = register_map(block.config)["hold"].address
    written = host.ready & host.write & ~host.refused & (host.address == address)
    return block.reg(host.write_data[0], "on_hold", enable=written, reset=True)
