"""Squared differences, in three clocks whatever they are made of."""

from collections.abc import Sequence
from operator import add

from amaranth import Cat, Const, Mux, Value
from amaranth.lib.memory import Memory

from neurogas.golden.config import ceil_div
from neurogas.hdl.block import Block, balanced, groups

Pair = tuple[Value, Value]


def squared_differences(block: Block, operands: Sequence[Pair]) -> list[Value]:
    """Soft squarers are spread evenly among the hard ones, as the chip's blocks are."""
    config = block.config
    # Two squarers share a table, through its two ports.
    couples = groups(operands, 2)
    soft_squarers = config.squarers - config.hard_squarers
    soft = len(couples) - config.hard_squarers // 2 if soft_squarers else 0
    squares: list[Value] = []
    for i, couple in enumerate(couples):
        name = f"square_{i}"
        if (i + 1) * soft // len(couples) == i * soft // len(couples):
            squares += [_multiplied(block, pair, name) for pair in couple]
        elif config.soft_squares == "table":
            squares += _looked_up(block, couple, name)
        else:
            squares += [square_in_logic(block, pair, name) for pair in couple]
    return squares


def _multiplied(block: Block, pair: Pair, name: str) -> Value:
    # The second register is for the way to the multiplier, which may be far.
    difference = block.reg(pair[0] - pair[1], f"{name}_difference", 2)
    square = block.reg((difference * difference)[: 2 * len(pair[0])], name)
    # Bit 1 of a square is 0. Saying so also keeps the next adder out of the multiplier's block:
    # Yosys's ice40_dsp would move this register into two blocks, and lose one of the products.
    return Cat(square[0], Const(0, 1), square[2:])


def magnitude(block: Block, pair: Pair, name: str) -> Value:
    """Negating flips the bits above the lowest one, which takes less logic than an adder."""
    difference = block.wire(pair[0] - pair[1], f"{name}_difference")
    flips = Cat(difference[-1] & difference[:bit].any() for bit in range(len(pair[0])))
    return block.reg(difference[:-1] ^ flips, f"{name}_magnitude")


def _looked_up(block: Block, pairs: Sequence[Pair], name: str) -> list[Value]:
    # A square's lowest bit is its root's and the next is 0, so 10-bit roots fit 18-bit words.
    bits = block.config.root_bits
    table = block.m.submodules[f"{name}_table"] = Memory(
        shape=2 * bits - 2, depth=2**bits, init=[root * root >> 2 for root in range(2**bits)]
    )
    squares = []
    for pair in pairs:
        root = magnitude(block, pair, name)
        port = table.read_port()
        block.m.d.comb += port.addr.eq(root)
        odd = block.reg(root[0], f"{name}_odd", 2)
        squares.append(Cat(odd, Const(0, 1), block.reg(port.data, name)))
    return squares


def square_in_logic(block: Block, pair: Pair, name: str) -> Value:
    """Each cross product occurs twice in a square, so it needs half a multiplier's terms."""
    root = magnitude(block, pair, name)
    bits = len(root)
    rows = [Mux(root[i], Cat(Const(1, 2), root[i + 1 :]), 0) for i in range(bits)]
    size = ceil_div(bits, 4)
    parts = []
    for i, group in enumerate(groups(rows, size)):
        part = balanced(add, [row << 2 * k for k, row in enumerate(group)])
        parts.append(block.reg(part, f"{name}_part") << 2 * size * i)
    return block.reg(balanced(add, parts)[: 2 * bits], name)
