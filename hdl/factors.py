"""The adaptive weighted distance; see `golden.adaptive`. It needs a folded core."""

from collections.abc import Sequence
from typing import NamedTuple

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden.adaptive import FOLLOWING_SHIFT, MANTISSA_BITS, OCTAVE_BITS
from neurogas.golden.config import STRETCH_BITS
from neurogas.golden.pipeline import STRETCH_CLOCKS, tree_depth
from neurogas.golden.registers import DATA_BITS, DEVIATION_BITS, FACTOR_BITS
from neurogas.hdl.block import Block, times
from neurogas.hdl.squares import Pair, magnitude


class Turn(NamedTuple):
    """What a lane's node meets at `Pipeline.weights`."""

    #: For each axis, the released pattern and the top bits of the weight before its move.
    operands: list[Pair]
    wins: Value
    load: Value
    wipe: Value


def stretched(block: Block, pair: Pair, word: Value, name: str) -> Value:
    """The difference times the factor in `word`, `STRETCH_CLOCKS` later."""
    length = magnitude(block, pair, name)
    top = block.reg(word[DEVIATION_BITS + OCTAVE_BITS - MANTISSA_BITS :], f"{name}_factor")
    terms = [Mux(top[bit], length << bit, 0) for bit in range(MANTISSA_BITS)]
    product = block.reg(sum(terms, length << MANTISSA_BITS), f"{name}_product")
    octave = block.reg(Cat(top[MANTISSA_BITS:-1], ~top[-1]), f"{name}_octave")
    scaled = (product << octave)[MANTISSA_BITS + STRETCH_BITS :]
    return block.reg(scaled[: block.config.root_bits], name)


def factor_rings(block: Block, turns: Sequence[Turn], window: Value) -> list[Signal]:
    """Each lane's factor registers in turn, from `Pipeline.weights`, before that slot's change."""
    config = block.config
    heads = [Signal(len(window), name=f"factors_{lane}") for lane in range(len(turns))]
    windows = block.to_lanes(window, "window")
    tails = [
        _learnt(block.child(f"lane_{lane}"), turn, heads[lane], windows[lane])
        for lane, turn in enumerate(turns)
    ]
    block.rings(heads, tails, config.fold - config.factor_clocks + 1, "factor_ring")
    return heads


def _learnt(block: Block, turn: Turn, head: Value, window: Value) -> Value:
    """One clock less than `Config.factor_clocks` later."""
    config, axes = block.config, range(block.config.dimensions)
    depth, scale = tree_depth(len(axes), 2), DEVIATION_BITS - config.root_bits
    words = Mux(turn.load, window, Mux(turn.wipe, 0, head))
    words = block.reg(words, "words", STRETCH_CLOCKS)
    wins = block.reg(turn.wins, "wins", STRETCH_CLOCKS)
    means, sizes, logarithms = [], [], []
    for axis in axes:
        deviation = stretched(block, turn.operands[axis], head.word_select(axis, DATA_BITS), "a")
        word = words.word_select(axis, DATA_BITS)
        mean = word[:DEVIATION_BITS]
        gap = ((deviation << scale) - mean).shift_right(FOLLOWING_SHIFT)
        means.append(block.reg((mean + Mux(wins, gap, 0))[:DEVIATION_BITS], "mean"))
        sizes.append(block.reg(times(deviation, len(axes)), "size", 1 + depth) << scale)
        logarithms.append(block.reg(word[DEVIATION_BITS:], "logarithm", 3 + 2 * depth))

    total = block.total(means, DEVIATION_BITS + depth, "total")
    # One more than the sign, which changes no step.
    directions = [block.reg(Cat(size == total, size < total), "direction") for size in sizes]
    together = block.total(directions, 2 + depth, "directions")
    wanted = []
    for direction, logarithm in zip(directions, logarithms, strict=True):
        step = times(block.reg(direction, "direction", depth), len(axes)) - together
        changed = logarithm.as_signed() + block.reg(step, "step")
        wanted.append(block.reg(changed[: FACTOR_BITS + 1], "wanted"))
    fits = ~Cat(value[-1] ^ value[-2] for value in wanted).any()
    changes = block.reg(fits & block.reg(wins, "won", 4 + 2 * depth), "changes")
    result = Cat(
        Cat(
            block.reg(mean, "kept_mean", 4 + 2 * depth),
            Mux(changes, block.reg(new[:-1], "new"), block.reg(old, "old", 2)),
        )
        for mean, new, old in zip(means, wanted, logarithms, strict=True)
    )
    return block.reg(result, "result")
