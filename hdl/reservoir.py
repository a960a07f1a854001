"""A fair sample of each frame, in one of two banks; see `golden.sampler`."""

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden.sampler import KEEPING_STATE, SEEN_BITS
from neurogas.hdl.block import Block
from neurogas.hdl.draw import draw, draw_clocks

#: From a slot's number to its pattern.
READ_CLOCKS = 2


class Reservoir:
    """Takes a point on any clock that `keep` is high. `last` ends the frame, with or without one.

    The other bank has the last whole frame: `stored` patterns, of which `pattern` is that in
    `slot`. It may be read while `steady`, and for as long after as a draw takes.
    """

    def __init__(self, block: Block, size: int, x: Value, keep: Value, last: Value) -> None:
        m = block.m
        self.slot, self.stored = Signal(range(size)), Signal(range(size + 1))

        # Counts this point too, so that it is the draw's limit.
        seen = Signal(SEEN_BITS, init=1)
        with m.If(last):
            m.d.sync += seen.eq(1)
        with m.Elif(keep & ~seen.all()):
            m.d.sync += seen.eq(seen + 1)
        drawn = draw(block.child("draw"), KEEPING_STATE, keep, seen)

        clocks = draw_clocks(SEEN_BITS)
        keep, x = block.reg(keep, "keep", clocks, reset=True), block.reg(x, "x", clocks)
        lasts = [last]
        for _ in range(clocks + 1):
            lasts.append(block.reg(lasts[-1], "last", reset=True))
        self.steady = ~Cat(lasts).any()

        filled, bank = Signal.like(self.stored), Signal(name="bank")
        filling = filled != size
        with m.If(lasts[clocks]):
            m.d.sync += [filled.eq(0), bank.eq(~bank), self.stored.eq(filled + (keep & filling))]
        with m.Elif(keep & filling):
            m.d.sync += filled.eq(filled + 1)
        writes = block.reg(keep & (filling | (drawn < size)), "writes")
        address = block.reg(Cat(Mux(filling, filled, drawn)[: len(self.slot)], bank), "address")
        write = (writes, address, block.reg(x, "written"))

        word = block.ram("samples", 2 << len(self.slot), write, Cat(self.slot, ~bank))
        self.pattern = block.reg(word, "pattern")
