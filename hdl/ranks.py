"""Neural Gas: each node's exact rank, as the number of nodes that are nearer."""

from collections.abc import Sequence
from operator import add

from amaranth import Cat, Const, Value

from neurogas.golden.pipeline import FAN, broadcast_depth
from neurogas.golden.ramps import FARTHEST, level
from neurogas.hdl.block import Block


def rank_levels(block: Block, keys: Sequence[Value]) -> list[Value]:
    """From each lane's keys at `Pipeline.distances` to its levels at `Pipeline.levels`.

    The keys of one pattern stand still for a slot, while those of each lane pass by all of them.
    """
    config, pipeline, fold = block.config, block.pipeline, block.config.fold
    depth = broadcast_depth(config.capacity)
    offset = pipeline.distances + fold + depth + 1
    takes = block.broadcast(block.slots.first(offset - 1 - depth), config.capacity, "takes", 2)
    standing: list[Value] = []
    passing = []
    for lane, key in enumerate(keys):
        delayed = [block.reg(key, f"key_{lane}")]
        while len(delayed) < fold + max(1, depth):
            delayed.append(block.reg(delayed[-1], f"key_{lane}"))
        for tap in reversed(delayed[depth : depth + fold]):
            standing.append(block.reg(tap, f"standing_{lane}", enable=takes[len(standing)]))
        passing.append(delayed[fold])

    step = block.slots.step(offset - 1)
    passed = [block.reg(step > own, f"passed_{own}") for own in range(fold)]
    ranks = []
    for lane, key in enumerate(passing):
        child = block.child(f"lane_{lane}")
        copies = child.broadcast(key, config.capacity, "key", 2 * FAN)
        nearer = []
        for node, (rival, copy) in enumerate(zip(standing, copies, strict=True)):
            # One more bit, by which a tie goes to the lower node.
            is_lower = passed[node % fold] if node // fold == lane else Const(node // fold < lane)
            nearer.append(child.reg(Cat(0, rival) < Cat(is_lower, copy), f"nearer_{node}"))
        rank = child.gather(nearer, add, config.index_bits, "rank")
        free = child.reg(key[-1], "free", pipeline.ranks - (offset - depth))
        ranks.append(child.reg(Cat(rank, free), "rank", pipeline.levels - 2 - pipeline.ranks))
    count = 2 ** (len(ranks[0]) - 1)
    return block.look_up([*map(level, range(count)), *[FARTHEST] * count], ranks, "level")
