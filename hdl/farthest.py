"""Growing Cell Structures: the longest edge of the node in the window."""

from amaranth import Signal, Value

from neurogas.hdl.block import Block
from neurogas.hdl.layouts import top_bits
from neurogas.hdl.squares import square_in_logic


def farthest(
    block: Block, window: Value, shown: Value, joined: Value, node: Value, restart: Value
) -> tuple[Value, Value]:
    """Whether a neighbour was found since `restart`, and the first of the farthest.

    One scan gives the weights `shown`, and later says which `node` that was and if it is `joined`.
    """
    config, pipeline = block.config, block.pipeline
    pairs = zip(top_bits(config, window), top_bits(config, shown), strict=True)
    squares = [square_in_logic(block, pair, f"square_{axis}") for axis, pair in enumerate(pairs)]
    length = block.total(squares, config.distance_bits, "length")
    length = block.reg(
        length, "length", pipeline.length_view - pipeline.node_view - pipeline.summed_squares
    )
    joined, node = (
        block.reg(value, "edge", pipeline.length_view - pipeline.edge_view)
        for value in (joined, node)
    )

    found, longest = Signal(reset_less=True), Signal.like(length, reset_less=True, name="longest")
    partner = Signal(config.index_bits, reset_less=True)
    with block.m.If(joined & (~found | (length > longest))):
        block.m.d.sync += [longest.eq(length), partner.eq(node)]
    block.m.d.sync += found.eq((found | joined) & ~restart)
    return found, partner
