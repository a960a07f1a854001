"""Growing Cell Structures: the list of simplices, and the edges and nodes that follow from it.

An insertion goes through the list three times. The first pass appends r's half of each simplex
that is split. The second changes the other halves and drops those of a useless node. The third
joins all edges anew. None takes longer for any net than for another.
"""

from typing import Any

from amaranth import Array, Cat, Const, Mux, Signal, Value

from neurogas.golden.config import packed
from neurogas.golden.jobs import SIDES
from neurogas.golden.limits import Rule, Stop
from neurogas.hdl.block import Block, one_of, times
from neurogas.hdl.errors import Errors
from neurogas.hdl.layouts import order_layout, visit_layout
from neurogas.hdl.registers import Registers
from neurogas.hdl.removal import is_useless
from neurogas.hdl.sequencer import Sequencer

#: From an address until its simplex is in its register.
_READ_CLOCKS = 3


class Simplices:
    """Gives an `order` and a `visit` as `Upkeep` does, which are zero outside its own steps.

    `crowded` says that the split has no room, and `corner` is the one that the host asked for.
    """

    def __init__(self, block: Block, registers: Registers, sequencer: Sequencer) -> None:
        self._block, self._registers, self._sequencer = block, registers, sequencer
        config = block.config
        self.order: Any = Signal(order_layout(config), reset_less=True)
        self.visit: Any = Signal(visit_layout(config))
        self.crowded = Signal(reset_less=True)
        self._room = config.simplices_per_node * config.nodes
        self._count = registers["simplices"]
        #: The simplices that a pass has read, or whose sides have been joined.
        self._index = Signal(range(self._room + config.fold + 1), reset_less=True)
        #: Where the next is written. Past the count, that shows nowhere.
        self._end = Signal(range(2 * self._room + 1), reset_less=True)
        self._writing = Signal()
        self._written = Signal(config.corners * config.index_bits, reset_less=True)

        wanted = registers["corner"]
        self._passing = block.reg(sequencer.during("copy_simplices", "prune_simplices"), "passing")
        address = Mux(self._passing | sequencer.during("rejoin"), self._index, wanted[2:])
        self._exists = block.reg(address < self._count, "exists", _READ_CLOCKS)
        write = (self._writing & (self._end < self._room), self._end, self._written)
        word = block.ram("corners", self._room, write, block.reg(address, "address"))
        word = block.reg(word, "simplex")
        self._corners = [word.word_select(k, config.index_bits) for k in range(config.corners)]
        chosen = ((self._exists & (wanted[:2] == k), c) for k, c in enumerate(self._corners))
        self.corner = block.reg(one_of(chosen), "corner")

    def watch(self, errors: Errors, population: Value, free: Value, inserting: Value) -> None:
        """`free` is r, and the window has q and f."""
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, during, count, end = block.m, sequencer.during, self._count, self._end
        with m.If(self._writing):
            m.d.sync += end.eq(end + 1)
        with m.If(during("await_f", "add_corner")):
            m.d.sync += end.eq(count)
        with m.If(during("place_r", "take_seed")):
            m.d.sync += end.eq(0)
        allowed = block.reg(times(population + 1, block.config.simplices_per_node), "allowed")
        m.d.sync += [self.crowded.eq(end > allowed), self._writing.eq(0)]

        grown = block.reg(population > registers["node_limit"][1:], "grown")
        self._passes(errors, grown, free, inserting)
        seeded = self._from_seeds_and_host()
        added = during("cut_qf") & inserting | during("await_added") & ~(end > self._room)
        with m.If(added | during("await_pruned")):
            m.d.sync += count.eq(end)
        with m.If(seeded | registers.forgetting):
            m.d.sync += count.eq(~registers.forgetting)
        self._rebuild()

    def _passes(self, errors: Errors, grown: Value, r: Value, inserting: Value) -> None:
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, during = block.m, sequencer.during
        useless = is_useless(block, registers, errors, registers.tally("utility"))
        judged = sequencer.once("await_q")
        useless = block.reg(useless & ~registers.rule(Rule.KEEP_NODES), "judged", enable=judged)
        u = block.reg(errors.idlest, "u", enable=judged)

        is_q, is_f, is_u = (
            block.reg(Cat(corner == node for corner in self._corners), name)
            for name, node in (("q", registers["node"]), ("f", registers.edge["partner"]), ("u", u))
        )
        corners = [block.reg(corner, "corner") for corner in self._corners]
        valid = block.reg(block.reg(self._passing, "valid", _READ_CLOCKS) & self._exists, "valid")
        splits = is_q.any() & is_f.any() & inserting
        copying = block.reg(during("copy_simplices", "await_copies"), "copying")

        spared = Signal(reset_less=True)
        m.d.sync += spared.eq((spared | valid & copying & ~is_u.any()) & ~sequencer.resting)
        dropping = useless & spared & grown
        if block.config.real_time:
            dropping &= ~(registers["stopped"] & Stop.FULL.value).any()
        replaced = Mux(splits, Mux(copying, is_q, is_f), 0)
        dropped = block.reg(dropping, "dropping") & (is_u & ~replaced).any()
        m.d.sync += [
            self._writing.eq(valid & Mux(copying, splits, ~dropped)),
            self._written.eq(Cat(Mux(replaced[k], r, corner) for k, corner in enumerate(corners))),
        ]

    def _from_seeds_and_host(self) -> Value:
        """Returns the strobe on which the seeds become the first simplex."""
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, config = block.m, block.config
        bits, last = config.index_bits, config.corners - 1
        earlier = Signal(last * bits, reset_less=True)
        position = Signal(range(config.corners), reset_less=True)
        with m.If(sequencer.once("add_corner")):
            m.d.sync += self._written.eq(Cat(earlier, registers["node"]))
            m.d.sync += earlier.eq(Cat(earlier, registers["node"])[bits:])
            m.d.sync += position.eq(Mux(position == last, 0, position + 1))
            m.d.sync += self._writing.eq(position == last)
        with m.If(registers.forgetting):
            m.d.sync += position.eq(0)
        seeded = sequencer.once("place_seed") & (registers["seeded"] == last)
        with m.If(seeded):
            m.d.sync += [self._writing.eq(1), self._written.eq(packed(range(last + 1), bits))]
        return seeded

    def _rebuild(self) -> None:
        """Cut every edge, join the sides of every simplex, and free the nodes that have none."""
        block, sequencer, seed = self._block, self._sequencer, self._registers["seeded"]
        m, config, during, cursor = block.m, block.config, sequencer.during, sequencer.cursor
        sides, fold = SIDES[config.corners], config.fold
        side = Signal(range(len(sides)), reset_less=True)
        with m.If(sequencer.once("rejoin")):
            m.d.sync += side.eq(Mux(side == len(sides) - 1, 0, side + 1))
        with m.If(self._passing | sequencer.once("rejoin") & (side == len(sides) - 1)):
            m.d.sync += self._index.eq(self._index + 1)
        with m.If(during("await_f", "place_r", "await_pruned")):
            m.d.sync += [self._index.eq(0), side.eq(0)]

        read = block.reg(side, "side", _READ_CLOCKS)
        a, b = (
            block.reg(Array(self._corners[pair[end]] for pair in sides)[read], "end")
            for end in range(2)
        )
        joining = block.reg(during("rejoin"), "joining", _READ_CLOCKS, reset=True) & self._exists
        joins = block.reg(joining, "joins", reset=True) & (a != b)
        held = _READ_CLOCKS + 3
        edge = block.reg(Mux(joins, Cat(1, a, b), 0), "edge", reset=True)
        late = block.hold(edge, held, held + (1 - held) % fold, "edge", reset=True)
        bits, seeding = config.index_bits, during("join_seed") & (cursor < seed)
        m.d.sync += [
            self.order.a.eq(
                late[1 : 1 + bits] | one_of([(seeding, seed), (during("unjoin"), cursor)])
            ),
            self.order.b.eq(late[1 + bits :] | Mux(seeding, cursor, 0)),
            self.order.edit.eq(late[0] | seeding),
            self.order.keep.eq(late[0] | seeding),
            self.order.clear.eq(during("unjoin")),
        ]

        write = (edge[0] | during("unjoin"), Mux(edge[0], edge[1 : 1 + bits], cursor), edge[0])
        covered = block.ram("covered", config.capacity, write, cursor)
        lone = ~covered & block.reg(during("bury"), "burying", reset=True)
        grave = Mux(lone, Cat(Const(1), block.reg(cursor, "buried")), 0)
        grave = block.hold(
            block.reg(grave, "grave", reset=True), 3, 3 + -2 % fold, "grave", reset=True
        )
        m.d.comb += [self.visit.wipe.eq(grave[0]), self.visit.node.eq(grave[1:])]
