"""The lag: moves wait here, one row of nodes for each pattern, until they are released."""

from collections.abc import Sequence

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden.config import Config
from neurogas.hdl.block import Block, groups
from neurogas.hdl.layouts import move_bits

#: The widest port of a block RAM.
_RAM_WIDTH = 36


def lanes_per_ram(config: Config) -> int:
    return _RAM_WIDTH // move_bits(config)


def _pointer(block: Block, depth: int, advance: Value, name: str) -> Signal:
    pointer = Signal(max(1, (depth - 1).bit_length()), name=name)
    with block.m.If(advance):
        block.m.d.sync += pointer.eq(pointer + 1)
    return pointer


def queued_words(block: Block, word: Value, offset: int, learnt: Value, released: Value) -> Value:
    """The released pattern's `word`, held at 2. `released` is held at 1.

    The word and `learnt` must be right on the clock at `offset`. For 0, they are held at 1.
    """
    depth, slots = block.config.max_lag + 1, block.slots
    writing = learnt if offset == 0 else learnt & slots.first(offset)
    head = _pointer(block, depth, learnt & slots.first(offset), "pattern_head")
    tail = _pointer(block, depth, released & slots.first(0), "pattern_tail")
    return block.ram("patterns", depth, (writing, head, word), tail)


def queued_moves(
    block: Block, moves: Sequence[Value], learnt: Value, released: Value
) -> list[Value]:
    """Each lane's released moves, from the clock before `Pipeline.weights`; else zero.

    `moves` come from the clock before `Pipeline.queue_write`. The flags are held at 1.
    """
    config, pipeline = block.config, block.pipeline
    depth = (config.max_lag + 1) * config.fold
    writing = block.hold(learnt, 1, pipeline.queue_write - 1, "writing", reset=True)
    head = _pointer(block, depth, writing, "move_head")
    tail = _pointer(block, depth, released, "move_tail")
    reading = block.reg(released, "reading", pipeline.queue_address - 1)

    out = []
    for i, group in enumerate(groups(moves, lanes_per_ram(config))):
        write = block.copy(Cat(writing, head), f"write_{i}")
        address = block.copy(tail, f"read_{i}") if pipeline.queue_address > 1 else tail
        word = block.reg(Cat(group), f"written_{i}")
        row = block.ram(f"moves_{i}", depth, (write[0], write[1:], word), address)
        row = block.reg(Mux(block.copy(reading, f"reading_{i}"), row, 0), f"released_{i}")
        out += [row.word_select(lane, move_bits(config)) for lane in range(len(group))]
    return out
