"""Steps 3 and 8: each node's error, and the search for the largest."""

from typing import Any

from amaranth import Cat, Const, Mux, Signal, Value

from neurogas.golden import gcs
from neurogas.golden.config import EPOCHS
from neurogas.hdl.block import Block, one_of
from neurogas.hdl.ledger import Ledger
from neurogas.hdl.registers import Registers


class Errors:
    """Carries out each order on the error of its node a.

    Between orders it takes a `candidate` node on every clock that `offered` is high. Five clocks
    later `worst` is the one with the largest error since `restart`, and the window has that error.
    With utilities, it has that node's too, and `idlest` is the first with the `least_utility`.
    """

    def __init__(self, block: Block, registers: Registers, order: Any) -> None:
        config, m = block.config, block.m
        self.offered, self.restart = Signal(), Signal()
        self.candidate = Signal(config.index_bits)
        self.found = Signal(reset_less=True)
        self.worst = Signal(config.index_bits, reset_less=True)

        adds = order.learn | order.add_error
        node = block.reg(Mux(self.offered, self.candidate, order.a), "node")
        write = block.reg(adds | order.set_error | order.halve | order.rescale, "write")
        error = _tally(block, order, node, write, adds, order.distance, registers.error)

        rival = block.reg(node, "rival", 3)
        rival_error = block.reg(error, "rival_error")
        larger = Cat(~rival, rival_error) > Cat(~self.worst, registers.error)
        offered = block.reg(self.offered, "offered", 4)
        takes = offered & (larger | ~self.found)
        registers.drive_tally(m, "error", takes, rival_error)
        with m.If(takes):
            m.d.sync += self.worst.eq(rival)
        m.d.sync += self.found.eq((self.found | offered) & ~self.restart)

        if config.has_utility:
            child, window = block.child("utilities"), registers.tally("utility")
            gain = order.margin if config.has_margin else Const(gcs.WIN)
            utility = _tally(child, order, node, write, adds, gain, window)
            utility = block.reg(utility, "rival_utility")
            registers.drive_tally(m, "utility", takes, utility)
            self.least_utility = Signal.like(utility, reset_less=True)
            self.idlest = Signal.like(self.worst, reset_less=True)
            with m.If(offered & ((utility < self.least_utility) | ~self.found)):
                m.d.sync += [self.least_utility.eq(utility), self.idlest.eq(rival)]


def _tally(
    block: Block, order: Any, node: Value, write: Value, adds: Value, gain: Value, window: Value
) -> Value:
    """One number for each node, to which a pattern adds `gain`. Returns that of `node`."""
    bits, offset = block.config.error_bits, block.pipeline.order
    ledger = Ledger(block, bits, [node], write, offset + 1)
    (value,) = ledger.values

    gained = block.reg(Mux(order.learn, gain << order.epoch, 0), "gained")
    whole, quarter = block.at(Cat(order.whole, order.quarter), offset, offset + 1, "share")
    operand = gained | one_of([(whole, window), (quarter, window >> 2)])
    operand = block.capture(operand[:bits], offset + 1, "operand")
    operand = block.at(operand, offset + 2, offset + 3, "operand")
    adding, halving, rescaling = block.hold(
        Cat(adds, order.halve, order.rescale), offset, offset + 3, "action"
    )
    total = block.wire(value + operand, "total")
    otherwise = operand | one_of([(halving, value >> 1), (rescaling, value >> EPOCHS)])
    block.m.d.comb += ledger.update.eq(Mux(adding, Mux(total[-1], -1, total), otherwise))
    return value
