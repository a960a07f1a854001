"""The nets of a fixed size: from a pattern's winner or ranks to a shift for every node."""

from collections.abc import Sequence
from typing import Any

from amaranth import Cat, Const, Mux, Signal, Value
from amaranth.lib import data

from neurogas.golden import ramps
from neurogas.golden.config import SHIFT_BITS
from neurogas.golden.pipeline import FAN
from neurogas.hdl.block import Block
from neurogas.hdl.grid import grid_levels
from neurogas.hdl.layouts import shift_layout, tags_layout
from neurogas.hdl.ramps import Ramps
from neurogas.hdl.ranks import rank_levels
from neurogas.hdl.registers import Registers


def shifts(
    block: Block,
    registers: Registers,
    schedule: Ramps,
    order: Any,
    keys: Sequence[Value],
    repels: Value | None,
) -> list[Value]:
    """Each lane's `shift_layout`, from the clock before `Pipeline.queue_write`.

    `repels` is held three clocks after the order.
    """
    config, pipeline = block.config, block.pipeline
    early = pipeline.exponents - pipeline.to_lanes - 2

    def from_order(value: Value, name: str) -> Value:
        return block.hold(value, pipeline.order, early, name)

    fields = {
        "base": block.lane_base(from_order(order.a, "a"), early),
        "learn": from_order(order.learn, "learn"),
        "rate": block.hold(schedule.rate, pipeline.winners, early, "rate"),
    }
    if repels is not None:
        fields["repels"] = block.hold(repels, pipeline.order + 3, early, "repels")
    if config.pins:
        fields["sets"] = from_order(order.set_tags, "sets")
        fields["pin"] = from_order(tags_layout(config)(order.tags).pin, "pin")
    layout = data.StructLayout({name: len(value) for name, value in fields.items()})
    request = block.reg(layout(Cat(fields.values())), "request")
    bases = block.to_lanes(request.base, "base")
    requests = block.to_lanes(block.reg(request, "request"), "request")
    exponents = _exponents(block, registers, schedule, order, keys)

    row, pins, kept = [], [], []
    for lane, (base, lane_request) in enumerate(zip(bases, requests, strict=True)):
        is_a = block.reg(base == lane * config.fold, f"is_a_{lane}")
        shift = (lane_request.rate + (exponents[lane] if exponents else 0))[ramps.FINE_BITS :]
        if config.pins:
            pins.append(Signal(SHIFT_BITS, name=f"pin_{lane}"))
            kept.append(Mux(is_a & lane_request.sets, lane_request.pin, pins[lane]))
            shift += pins[lane]
        shift = block.wire(shift, f"shift_{lane}")
        moves = lane_request.learn & ~shift[SHIFT_BITS:].any() & (1 if exponents else is_a)
        move = Signal(shift_layout(config), name=f"move_{lane}", reset_less=True)
        block.m.d.sync += move.shift.eq(Mux(moves, shift, 0))
        if repels is not None:
            block.m.d.sync += move.repels.eq(lane_request.repels)
        if config.adaptive:
            block.m.d.sync += move.wins.eq(is_a & lane_request.learn)
        row.append(move.as_value())
    if config.pins:
        block.rings(pins, kept, config.fold, "pin_ring")
    return block.delay_each(row, pipeline.queue_write - 2 - pipeline.exponents, "row")


def _exponents(
    block: Block, registers: Registers, schedule: Ramps, order: Any, keys: Sequence[Value]
) -> list[Value]:
    """From `Pipeline.exponents`. There are none where only the winner moves."""
    config, pipeline = block.config, block.pipeline
    if config.has_ranks:
        levels = rank_levels(block.child("ranks"), keys)
        bubbles = [Const(0, 0)] * len(levels)
    elif config.has_grid:
        levels = grid_levels(block.child("grid"), order.a)
        bubbles = block.to_lanes(registers["bubble"], "bubble", FAN * FAN)
    else:
        return []
    reach = block.hold(
        schedule.reach, pipeline.winners, pipeline.levels - pipeline.to_lanes, "reach"
    )
    bits, addresses = (ramps.EXPONENTS - 1).bit_length(), []
    for lane, lane_reach in enumerate(block.to_lanes(reach, "reach")):
        beyond = block.reg(levels[lane] - lane_reach, f"beyond_{lane}")
        index = Mux(beyond[-1], 0, Mux(beyond[bits:].any(), ramps.EXPONENTS - 1, beyond[:bits]))
        addresses.append(block.reg(Cat(index, bubbles[lane]), f"index_{lane}"))
    exponents = block.look_up(ramps.exponents(config), addresses, "exponent")
    return block.delay_each(exponents, pipeline.exponents - pipeline.levels - 4, "exponent")
