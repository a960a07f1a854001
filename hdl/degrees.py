"""Each node's number of edges, which turns a row of neighbours into a row of moves."""

from typing import Any

from amaranth import Cat, Mux, Signal, Value

from neurogas.hdl.block import Block
from neurogas.hdl.layouts import Move, Rows


def moves(block: Block, order: Any, rows: Rows) -> list[Value]:
    """Each lane's `Move`, a clock after `rows`."""
    config, pipeline = block.config, block.pipeline
    early = pipeline.order + pipeline.rows - pipeline.to_lanes - 2
    held = block.hold(Cat(order.edit | order.clear, order.a), pipeline.order, early, "a")
    copies = block.to_lanes(block.reg(Cat(held[0], block.lane_base(held[1:], early)), "a"), "a")

    degrees, updated, row = [], [], []
    for lane, (was, stays, degree_of_a) in enumerate(zip(*rows, strict=True)):
        is_a = block.reg(copies[lane] == lane * config.fold * 2 + 1, f"is_a_{lane}")
        if not config.ages:
            row.append(block.reg(Mux(is_a, Move.WINNER, was), f"move_{lane}"))
            continue
        degree = Signal(config.list_length.bit_length(), name=f"degree_{lane}")
        loses = was & ~stays
        degrees.append(degree)
        updated.append(Mux(is_a, degree_of_a, degree + Cat(was ^ stays, loses).as_signed()))
        neighbour = Mux(loses & (degree == 1), Move.LAST, Mux(was | stays, Move.NEIGHBOUR, 0))
        row.append(block.reg(Mux(is_a, Move.WINNER, neighbour), f"move_{lane}"))
    if config.ages:
        block.rings(degrees, updated, config.fold, "degree_ring")
    return row
