"""From a store that takes some clocks to read to a core that may stall."""

from typing import Any

from amaranth import Signal, Value
from amaranth.lib.fifo import SyncFIFOBuffered

from neurogas.hdl import outlet
from neurogas.hdl.block import Block

#: More than the clocks from a draw until the core has its pattern, so that the core never waits.
_QUEUED = 16


def feed(
    block: Block, payload: Value, clocks: int, drawing: Value, patterns: Any
) -> tuple[Value, Value]:
    """Whether a pattern is drawn on this clock, and whether the core has all that were.

    Its `payload` must come `clocks` after the draw.
    """
    m, issue = block.m, Signal(name="issue")
    room, drained = outlet.book(block, _QUEUED, issue, patterns.valid & patterns.ready)
    m.submodules.queue = queue = SyncFIFOBuffered(width=len(payload), depth=_QUEUED)
    m.d.comb += [
        issue.eq(drawing & room),
        queue.w_en.eq(block.reg(issue, "issued", clocks, reset=True)),
        queue.w_data.eq(payload),
        queue.r_en.eq(patterns.ready),
        patterns.valid.eq(queue.r_rdy),
        patterns.payload.eq(queue.r_data),
    ]
    return issue, drained
