"""Step 1: the distance array and the two-smallest tree."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from amaranth import Cat, Const, Mux, Signal, Value

from neurogas.golden.pipeline import merge_clocks
from neurogas.golden.registers import DATA_BITS
from neurogas.hdl.block import Block, groups, times
from neurogas.hdl.factors import stretched
from neurogas.hdl.layouts import searched_layout, top_bits
from neurogas.hdl.squares import squared_differences


class Candidate(NamedTuple):
    #: The distance, under a top bit that is set for a free slot.
    key: Value
    index: Value


#: The nearest one or two, nearest first.
Ranking = list[Candidate]


def search(block: Block, keys: Sequence[Value]) -> Any:
    """The winners among the `distances` of one slot, held at `Pipeline.winners`."""
    config, pipeline = block.config, block.pipeline
    ranking = _tree(block.child("tree"), [[Candidate(key, Const(0, 0))] for key in keys])
    if config.fold > 1:
        ranking = _over_slot(block, ranking)
    first, second = ranking
    winners = Signal(searched_layout(config))
    block.m.d.comb += [
        winners.found.eq(~second.key[-1]),
        winners.first.eq(first.index),
        winners.second.eq(second.index),
        winners.distance.eq(first.key),
    ]
    if config.has_margin:
        block.m.d.comb += winners.runner_up.eq(second.key)
    return winners if config.fold == 1 else block.capture(winners, pipeline.winners - 1, "held")


def distances(
    block: Block,
    x: Value,
    weights: Sequence[Value],
    alive: Sequence[Value],
    factors: Sequence[Value] = (),
) -> list[Value]:
    """Each lane's `Candidate.key` for the pattern held at offset 1, from `Pipeline.distances`."""
    config, pipeline = block.config, block.pipeline
    patterns = block.to_lanes(block.hold(x, 1, pipeline.weights - pipeline.to_lanes, "x"), "x")
    operands = [
        (pattern.word_select(axis, config.input_bits), top)
        for pattern, weight in zip(patterns, weights, strict=True)
        for axis, top in enumerate(top_bits(config, weight))
    ]
    if factors:
        words = (
            lane.word_select(k, DATA_BITS) for lane in factors for k in range(config.dimensions)
        )
        operands = [
            (stretched(block, pair, word, f"stretched_{i}"), Const(0, config.root_bits))
            for i, (pair, word) in enumerate(zip(operands, words, strict=True))
        ]
    keys = []
    for lane, terms in enumerate(groups(squared_differences(block, operands), config.dimensions)):
        distance = block.total(terms, config.distance_bits, f"distance_{lane}")
        free = block.reg(~alive[lane], f"free_{lane}", pipeline.distances - pipeline.weights)
        keys.append(Cat(distance, free))
    return keys


def _choose(condition: Value, a: Candidate, b: Candidate) -> Candidate:
    return Candidate(Mux(condition, a.key, b.key), Mux(condition, a.index, b.index))


def _each(ranking: Ranking, change: Callable[[Value], Value]) -> Ranking:
    return [Candidate(change(key), change(index)) for key, index in ranking]


def _merge(low: Ranking, high: Ranking, stage: Callable[[Value], Value]) -> Ranking:
    """The two nearest of both; ties go to `low`. `stage` sits between comparing and choosing."""
    high_wins = stage(high[0].key < low[0].key)
    high_twice = stage(high[1].key < low[0].key) if high[1:] else None
    high_second = stage(high[0].key < low[1].key) if low[1:] else None
    low, high = _each(low, stage), _each(high, stage)
    after_high = low[0] if high_twice is None else _choose(high_twice, high[1], low[0])
    after_low = high[0] if high_second is None else _choose(high_second, high[0], low[1])
    return [_choose(high_wins, high[0], low[0]), _choose(high_wins, after_high, after_low)]


def _tree(block: Block, rankings: list[Ranking]) -> Ranking:
    """The two nearest lanes. Each level adds one bit to the index."""
    for level, clocks in enumerate(merge_clocks(len(rankings))):
        rankings = [
            _branch(block, pair, clocks, f"level_{level}_{i}")
            for i, pair in enumerate(groups(rankings, 2))
        ]
    return rankings[0]


def _branch(block: Block, pair: Sequence[Ranking], clocks: int, name: str) -> Ranking:
    def stage(value: Value) -> Value:
        return block.reg(value, name, clocks - 1)

    sides = [
        [Candidate(key, Cat(index, Const(side, 1))) for key, index in ranking]
        for side, ranking in enumerate(pair)
    ]
    merged = _merge(sides[0], sides[1], stage) if sides[1:] else _each(sides[0], stage)
    return _each(merged, lambda value: block.reg(value, name))


def _over_slot(block: Block, ranking: Ranking) -> Ranking:
    """The two nearest nodes, on the clock after the slot's last. A lower lane has lower nodes
    whatever the step, so the lane joins the key, and the step becomes the index."""
    offset, lane_bits = block.pipeline.merged, len(ranking[0].index)
    step = block.slots.step(offset)
    arriving = [Candidate(Cat(lane, key), step) for key, lane in ranking]
    key_bits = len(arriving[0].key)
    kept = [
        Candidate(
            Signal(key_bits, name="best_key", reset_less=True),
            Signal(len(step), name="best_step", reset_less=True),
        )
        for _ in range(2)
    ]
    nobody = Candidate(Const(-1, key_bits), step)
    merged = _merge(kept, arriving, lambda value: value)
    for register, fresh, best in zip(kept, [*arriving, nobody], merged, strict=False):
        chosen = _choose(block.slots.first(offset), fresh, best)
        block.m.d.sync += [register.key.eq(chosen.key), register.index.eq(chosen.index)]
    return [
        Candidate(key[lane_bits:], times(key[:lane_bits], block.config.fold) + index)
        for key, index in kept
    ]
