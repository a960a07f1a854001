"""A random number below a limit on every clock; see `golden.draw`."""

from amaranth import Mux, Signal, Value

from neurogas.golden.pipeline import tree_depth
from neurogas.hdl.block import Block, groups


def draw_clocks(limit_bits: int) -> int:
    return 1 + max(1, tree_depth(limit_bits, 2))


def draw(block: Block, first_state: int, advance: Value, limit: Value) -> Value:
    """Right `draw_clocks` after `advance`. The product is logic: squares want the multipliers."""
    state = following = Signal(32, name="state", init=first_state)
    for shift in (13, -17, 5):
        following = block.wire((following ^ following.shift_left(shift))[:32], "mixed")
    with block.m.If(advance):
        block.m.d.sync += state.eq(following)

    rows = [Mux(bit, state, 0) for bit in block.reg(limit, "limit")]
    for level in range(draw_clocks(len(limit)) - 1):
        rows = [
            block.reg(pair[0] + pair[1].shift_left(2**level) if pair[1:] else pair[0], "product")
            for pair in groups(rows, 2)
        ]
    return rows[0][32 : 32 + len(limit)]
