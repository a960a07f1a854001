"""A count of patterns that is fast enough for one on every clock."""

from amaranth import Mux, Signal, Value

from neurogas.hdl.block import Block


def countdown(block: Block, count: Signal, interval: Value, learns: Value, restart: Value) -> Value:
    """From `interval` to 1, and again. Whether it is at 1 is worked out a clock ahead."""
    last = Signal(name=f"{count.name}_last", reset_less=True)
    with block.m.If(learns | restart):
        block.m.d.sync += count.eq(Mux(last | restart, interval, count - 1))
    every_time = block.reg(interval == 1, f"{count.name}_always")
    block.m.d.sync += last.eq(Mux(learns, Mux(last, every_time, count == 2), count == 1))
    return last
