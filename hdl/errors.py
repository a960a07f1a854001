"""Steps 3 and 8: each node's error, and the search for the largest."""

from typing import Any

from amaranth import Cat, Mux, Signal

from neurogas.golden.config import EPOCHS
from neurogas.hdl.block import Block, one_of
from neurogas.hdl.ledger import Ledger
from neurogas.hdl.registers import Registers


class Errors:
    """Carries out each order on the error of its node a.

    Between orders it takes a `candidate` node on every clock that `offered` is high. Five clocks
    later `worst` is the one with the largest error since `restart`, and the window has that error.
    """

    def __init__(self, block: Block, registers: Registers, order: Any) -> None:
        config, offset, m = block.config, block.pipeline.order, block.m
        self.offered, self.restart = Signal(), Signal()
        self.candidate = Signal(config.index_bits)
        self.found = Signal(reset_less=True)
        self.worst = Signal(config.index_bits, reset_less=True)

        adds = order.learn | order.add_error
        node = block.reg(Mux(self.offered, self.candidate, order.a), "node")
        write = block.reg(adds | order.set_error | order.halve | order.rescale, "write")
        ledger = Ledger(block, config.error_bits, [node], write, offset + 1)
        (error,) = ledger.values

        gained = block.reg(Mux(order.learn, order.distance << order.epoch, 0), "gained")
        whole, quarter = block.at(Cat(order.whole, order.quarter), offset, offset + 1, "share")
        operand = gained | one_of([(whole, registers.error), (quarter, registers.error >> 2)])
        operand = block.capture(operand[: config.error_bits], offset + 1, "operand")
        operand = block.at(operand, offset + 2, offset + 3, "operand")
        adding, halving, rescaling = block.hold(
            Cat(adds, order.halve, order.rescale), offset, offset + 3, "action"
        )
        total = block.wire(error + operand, "total")
        otherwise = operand | one_of([(halving, error >> 1), (rescaling, error >> EPOCHS)])
        m.d.comb += ledger.update.eq(Mux(adding, Mux(total[-1], -1, total), otherwise))

        rival = block.reg(node, "rival", 3)
        rival_error = block.reg(error, "rival_error")
        larger = Cat(~rival, rival_error) > Cat(~self.worst, registers.error)
        offered = block.reg(self.offered, "offered", 4)
        takes = offered & (larger | ~self.found)
        registers.drive_error(m, takes, rival_error)
        with m.If(takes):
            m.d.sync += self.worst.eq(rival)
        m.d.sync += self.found.eq((self.found | offered) & ~self.restart)
