"""A lane's node after its move, on the same clock; see `golden.net.moved`.

The move and `load` come a clock before the weights and their target.
"""

from operator import or_
from typing import Any

from amaranth import Cat, Mux, Value

from neurogas.hdl.block import Block, balanced, one_of
from neurogas.hdl.layouts import Move


def at_set_rates(
    block: Block, lane: int, weights: Value, target: Value, move: Value, rates: Value, load: Value
) -> Value:
    """A growing net has a few rates, of which `rates` selects the winner's and its neighbours'.

    Loading is a move from zero at the fastest rate, with the bits that it would shift out
    brought in at the top. A rate of its own would take another LUT for every bit of a lane.
    """
    config = block.config
    count = len(config.rate_shifts)
    wanted = one_of([(move == Move.WINNER, rates[:count]), (move[0], rates[count:])])
    fastest, bits = config.rate_shifts[0], config.weight_bits
    takes = block.reg(wanted[0] | load, f"takes_{lane}")
    selects, load = block.reg(wanted, f"rate_{lane}"), block.reg(load, f"load_{lane}")

    axes = []
    for axis in range(config.dimensions):
        name = f"lane_{lane}_axis_{axis}"
        weight = weights.word_select(axis, config.weight_bits)
        gap = block.wire(target.word_select(axis, config.weight_bits) - weight, name)
        # One bit more than the step: the half that rounds it enters as the adder's carry.
        doubled = Cat(0, gap).as_signed()
        steps = [
            Mux(select, doubled.shift_right(shift), 0)
            for select, shift in zip(selects, config.rate_shifts, strict=True)
        ]
        steps[0] = Cat(
            selects[0] & gap[fastest - 1],
            Mux(takes, gap[fastest:bits], 0),
            Mux(load, gap[:fastest], (selects[0] & gap[-1]).replicate(fastest)),
        )
        step = balanced(or_, steps)
        axes.append((Cat(1, weight) + step[: len(weight) + 1])[1 : len(weight) + 1])
    return Cat(axes)


def at_any_rate(
    block: Block, lane: int, weights: Value, target: Value, move: Any, load: Value
) -> Value:
    """A schedule needs every shift. Loading is a shift by 0."""
    config, bits = block.config, block.config.weight_bits
    takes = block.reg(move.shift.any() | load, f"takes_{lane}")
    shift = block.reg(move.shift, f"shift_{lane}")
    repels = block.reg(move.repels, f"repels_{lane}") if config.has_labels else None
    axes = []
    for axis in range(config.dimensions):
        name, weight = f"lane_{lane}_axis_{axis}", weights.word_select(axis, bits)
        gap = block.wire(target.word_select(axis, bits) - weight, name)
        step = Mux(takes, Cat(0, gap).as_signed() >> shift, 0)
        if repels is None:
            axes.append((Cat(1, weight) + step)[1 : bits + 1])
            continue
        # Inverting the half that rounds it too makes the step its exact negative.
        step = block.wire(Mux(repels, ~step, step), f"{name}_step")
        total = block.wire((Cat(1, weight) + step)[1 : bits + 2], f"{name}_total")
        axes.append(Mux(total[-1], (~step[-1]).replicate(bits), total[:-1]))
    return Cat(axes)
