"""Where only the winner moves, one mover serves all lanes.

It works on a copy of the weights, as soon as a pattern's winner is known. Moves are applied in that
same order, so the result only has to wait for its release, and a lane only has to load it.
"""

from typing import Any

from amaranth import Cat, Mux, Signal, Value
from amaranth.lib import data

from neurogas.golden.config import SHIFT_BITS
from neurogas.golden.ramps import FINE_BITS
from neurogas.hdl.admission import Admission
from neurogas.hdl.block import Block
from neurogas.hdl.layouts import cell_centres, shift_layout
from neurogas.hdl.ledger import Ledger
from neurogas.hdl.movers import at_any_rate
from neurogas.hdl.queue import queued_words
from neurogas.hdl.ramps import Ramps
from neurogas.hdl.registers import Registers
from neurogas.hdl.tags import OfWinner

#: Clocks from an order until its node has moved.
_MOVED = 5


def move_winners(
    block: Block,
    registers: Registers,
    admission: Admission,
    schedule: Ramps,
    order: Any,
    tags: OfWinner,
) -> tuple[list[Value], Value]:
    """Which lanes take the released weights, from `Pipeline.weights`; and those, held at 2."""
    config, pipeline, offset = block.config, block.pipeline, block.pipeline.order
    window, released = registers.weights, admission.released

    def later(value: Value, clocks: int, name: str) -> Value:
        return block.hold(value, offset, offset + clocks, name)

    pattern = cell_centres(config, block.at(admission.x, 1, offset, "x"))
    target = block.capture(Mux(order.set_weights, window, pattern), offset, "target")
    writes = later(order.learn | order.set_weights, 2, "writes")
    ledger = Ledger(block, len(window), [later(order.a, 2, "a")], writes, offset + 2)
    moved = at_any_rate(
        block,
        0,
        ledger.values[0],
        block.at(target, offset + 1, offset + 4, "target"),
        _move(block, order, tags, schedule.rate),
        later(order.set_weights, 3, "loads"),
    )
    block.m.d.comb += ledger.update.eq(moved)

    layout = data.StructLayout({"found": 1, "node": len(order.a), "weights": len(window)})
    entry = Cat(later(Cat(order.learn, order.a), _MOVED, "winner"), ledger.result)
    written = block.at(admission.learnt, 1, offset + _MOVED, "written", reset=True)
    entry = layout(queued_words(block, entry, offset + _MOVED, written, released))
    wanted = Cat(entry.found & block.reg(released, "released"), block.lane_base(entry.node, 2))
    wanted = block.reg(wanted, "wanted", pipeline.weights - pipeline.to_lanes - 2)
    copies = block.to_lanes(wanted, "wanted")
    return [copy == lane * config.fold * 2 + 1 for lane, copy in enumerate(copies)], entry.weights


def _move(block: Block, order: Any, tags: OfWinner, rate: Value) -> Any:
    """Three clocks after the order. `rate` is held a clock before it."""
    config, offset = block.config, block.pipeline.order
    shift = block.at(rate, offset - 1, offset + 2, "rate")[FINE_BITS:]
    shift = block.wire(shift if tags.pin is None else shift + tags.pin, "shift")
    learns = block.at(order.learn, offset, offset + 2, "learns")
    move = Signal(shift_layout(config))
    moves = learns & ~shift[SHIFT_BITS:].any()
    block.m.d.comb += move.shift.eq(block.reg(Mux(moves, shift[:SHIFT_BITS], 0), "shift"))
    if tags.repels is not None:
        block.m.d.comb += move.repels.eq(tags.repels & block.reg(learns, "learns"))
    return move
