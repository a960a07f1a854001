"""GNG-U: the steps that delete the node of least utility, ahead of each insertion."""

from collections.abc import Sequence
from operator import or_
from typing import Any

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden.limits import Rule
from neurogas.hdl.block import Block, one_of
from neurogas.hdl.errors import Errors
from neurogas.hdl.layouts import Move, order_layout, visit_layout
from neurogas.hdl.registers import Registers
from neurogas.hdl.sequencer import Sequencer


def is_useless(block: Block, registers: Registers, errors: Errors, rival: Value) -> Value:
    """Three clocks after the least utility is known: whether `rival` is above k times it."""
    shift = registers["utility_shift"]
    scaled = block.reg(errors.least_utility << shift[:2], "scaled")
    scaled = block.reg(scaled << Cat(0, 0, shift[2:]), "scaled")
    return block.reg(rival > scaled, "useless") & errors.found


class Removal:
    """Gives an `order` and a `visit` as `Upkeep` does, which are zero outside its own steps.

    It cuts the node from every other, joined or not, so its time never depends on the net.
    """

    def __init__(self, block: Block, registers: Registers, sequencer: Sequencer) -> None:
        self._block, self._registers, self._sequencer = block, registers, sequencer
        self.order: Any = Signal(order_layout(block.config), reset_less=True)
        self.visit: Any = Signal(visit_layout(block.config))

    def watch(self, errors: Errors, population: Value, order: Any, moves: Sequence[Value]) -> None:
        """`moves` are those that follow from `order`, which the edge store has."""
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, during, cursor = block.m, sequencer.during, sequencer.cursor
        useless = is_useless(block, registers, errors, registers.error)

        # Two nodes always remain.
        living = Signal.like(population, reset_less=True)
        dropping, node = (
            Signal(reset_less=True),
            Signal.like(errors.idlest, reset_less=True, name="node"),
        )
        with m.If(sequencer.once("await_u")):
            allowed = (population > 2) & ~registers.rule(Rule.KEEP_NODES)
            m.d.sync += [dropping.eq(useless & allowed), node.eq(errors.idlest)]
            m.d.sync += living.eq(population)

        cutting = during("cut_u")
        m.d.sync += [
            self.order.a.eq(Mux(cutting, node, 0)),
            self.order.b.eq(Mux(cutting, cursor, 0)),
            self.order.edit.eq(cutting & dropping),
            self.order.isolate.eq(cutting & dropping),
        ]
        orphaned, orphan = self._orphans(order, moves)
        wipes = during("drop_u") & dropping | orphaned & (living > 2)
        places = [(during("survey"), cursor), (during("drop_u"), node), (orphaned, orphan)]
        m.d.comb += [
            self.visit.node.eq(one_of(places)),
            self.visit.look.eq(during("survey")),
            self.visit.scan.eq(during("survey")),
            self.visit.wipe.eq(wipes),
        ]
        with m.If(wipes & block.slots.first(0)):
            m.d.sync += living.eq(living - 1)

    def _orphans(self, order: Any, moves: Sequence[Value]) -> tuple[Value, Value]:
        """Whether a cut took a node's last edge, and that node, held at `Pipeline.orphan`."""
        block, pipeline = self._block, self._block.pipeline
        start = pipeline.order + pipeline.rows + 1 + pipeline.from_lanes
        lost = block.gather([move == Move.LAST for move in moves], or_, 1, "lost")
        seen = Signal(reset_less=True)
        block.m.d.sync += seen.eq(Mux(block.slots.first(start), 0, seen) | lost)
        seen_at = start + block.config.fold + 1
        alone = block.hold(block.capture(seen, start, "alone"), seen_at, pipeline.orphan, "alone")
        cut = block.hold(order.isolate, pipeline.order, pipeline.orphan, "cut", reset=True)
        return alone & cut, block.hold(order.b, pipeline.order, pipeline.orphan, "orphan")
