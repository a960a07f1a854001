"""What each step of a job does: seeding, insertion (step 7), sweeps and the host's commands.

The window's registers double as its variables: `node` is q, the edge's partner is f.
"""

from typing import Any

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden.registers import tags
from neurogas.hdl.block import Block, one_of
from neurogas.hdl.errors import Errors
from neurogas.hdl.farthest import farthest
from neurogas.hdl.layouts import EdgeView, NodeView, cell_centres, order_layout, visit_layout
from neurogas.hdl.registers import Registers
from neurogas.hdl.sequencer import Sequencer
from neurogas.hdl.simplices import Simplices


class Upkeep:
    """Gives a `visit` held at offset 1 and an `order` held at 2, and watches what they show."""

    def __init__(
        self, block: Block, registers: Registers, sequencer: Sequencer, rescaling: Value
    ) -> None:
        self._block, self._registers, self._sequencer = block, registers, sequencer
        config, during, cursor = block.config, sequencer.during, sequencer.cursor
        #: The lowest free slot, which becomes r.
        self.free = Signal(config.index_bits, name="free", reset_less=True)
        #: An insertion takes its full time even when it finds nothing to do.
        self.inserting = Signal(name="inserting", reset_less=True)

        def inserting(*steps: str) -> Value:
            return during(*steps) & self.inserting

        q, f = registers["node"], registers.edge["partner"] if config.has_edges else 0
        about_q = ("split_q", "scan_neighbours", "wipe", "place", "join", "read_node", "scan_edges")
        a = one_of(
            [
                (during(*about_q), q),
                (during("cut_qf"), f),
                (during("start_r", "join_rq", "join_rf", "place_r"), self.free),
                (during("take_seed", "place_seed"), registers["seeded"]),
                (during("scan_nodes", "clear"), cursor),
                (during("sweep"), cursor[1:]),
            ]
        )
        a = block.wire(a, "a")
        probe = during("scan_neighbours", "scan_edges")
        joins = inserting("join_rq", "join_rf") | during("join")
        sweep = during("sweep") & ~cursor[0]
        order = {
            "a": a,
            "b": one_of(
                [(during("cut_qf", "join_rq"), q), (during("join_rf", "join"), f), (probe, cursor)]
            ),
            "edit": joins | inserting("cut_qf"),
            "keep": joins,
            "restore": during("join"),
            "probe": probe,
            "sweep": sweep,
            "clear": during("clear"),
            "set_error": inserting("start_r") | during("place", "clear"),
            "add_error": inserting("join_rq"),
            "whole": during("place"),
            "quarter": inserting("start_r", "join_rq"),
            "halve": inserting("split_q", "cut_qf"),
            "rescale": sweep & rescaling,
        }
        order |= {
            "set_tags": during("place_seed", "place", "clear"),
            "set_weights": during("place_seed", "place"),
            "read_tags": during("read_node"),
            "tags": Cat(registers[name] for name in tags(config)),
        }
        self.order: Any = Signal(order_layout(config), reset_less=True)
        known = order_layout(config).members
        block.m.d.sync += [
            self.order[key].eq(value) for key, value in order.items() if key in known
        ]

        self.visit: Any = Signal(visit_layout(config))
        # The lengths of q's edges need the places of all nodes.
        scans = ["scan_nodes", *["scan_neighbours"] * config.has_simplices]
        block.m.d.comb += [
            self.visit.node.eq(Mux(during(*scans), cursor, a) if config.has_simplices else a),
            self.visit.look.eq(during(*scans, "split_q", "cut_qf", "read_node")),
            self.visit.scan.eq(during(*scans)),
            self.visit.wipe.eq(inserting("join_rq") | during("take_seed", "wipe", "clear")),
            self.visit.place.eq(inserting("place_r") | during("place_seed", "place")),
        ]

    def watch(
        self,
        x: Value,
        nodes: NodeView,
        edges: EdgeView | None,
        probe: Value,
        errors: Errors | None,
        simplices: Simplices | None,
    ) -> None:
        """`x` is the last pattern, and `probe` is that of the order which the edge store has."""
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, offset = block.m, block.pipeline.order
        probed = block.hold(probe, offset, offset + block.pipeline.probed, "probed")
        scanning = self._phase("scan_nodes", "await_q", "survey", "await_u")
        reading = self._phase("read_node", "await_node")

        # Scans start at 0 and have no gaps, so counting tells what is in view.
        position = Signal(block.config.index_bits, reset_less=True)
        m.d.sync += position.eq(Mux(probed | scanning & nodes.shown, position + 1, 0))
        if edges:
            partner = position if edges.partner is None else edges.partner
            live = probed & edges.live
        if errors:
            offered = nodes.shown & (scanning & nodes.alive | reading)
            if simplices:
                measuring = self._phase("scan_neighbours", "await_farthest")
                views = registers.weights, nodes.weights, live & measuring, position
                found, f = farthest(
                    block.child("farthest"), *views, sequencer.during("await_place")
                )
                weighing = sequencer.during("weigh_f")
                offered, other = offered | weighing & found, Mux(weighing, f, position)
                nodes = nodes._replace(shown=nodes.shown & ~measuring)
            else:
                offered |= live & self._phase("scan_neighbours", "await_f")
                other = Mux(probed, partner, position)
            self._survey(
                errors,
                offered,
                Mux(reading, registers["node"], other),
                scanning & nodes.shown,
                nodes.alive,
                position,
            )
        if edges:
            self._edge_register(live, partner, edges.life, position)
        node = registers.own(m, "node")
        if errors:
            self._choose(errors)
        if simplices:
            with m.If(sequencer.leaving("await_copies") & simplices.crowded):
                m.d.sync += self.inserting.eq(0)
            with m.If(sequencer.during("read_corner")):
                m.d.sync += node.eq(simplices.corner)
        with m.If(reading & nodes.shown):
            m.d.sync += registers["alive"].eq(nodes.alive)
        self._weight_registers(x, nodes)

    def _survey(
        self,
        errors: Errors,
        offered: Value,
        candidate: Value,
        scanned: Value,
        alive: Value,
        position: Value,
    ) -> None:
        """Offers candidates for the largest error, and finds a free slot and the population."""
        block, registers, sequencer, m = (
            self._block,
            self._registers,
            self._sequencer,
            self._block.m,
        )
        m.d.comb += [
            errors.offered.eq(block.reg(offered, "offered")),
            errors.candidate.eq(block.reg(candidate, "candidate")),
            errors.restart.eq(
                block.reg(sequencer.resting | sequencer.during("start_r", "drop_u"), "restart")
            ),
        ]

        has_free = self._has_free = Signal(name="has_free", reset_less=True)
        usable = position < registers["node_limit"]
        with m.If(block.reg(scanned & ~alive & usable, "usable") & ~has_free):
            m.d.sync += [has_free.eq(1), self.free.eq(errors.candidate)]
        with m.If(errors.restart):
            m.d.sync += has_free.eq(0)

        if block.config.real_time or block.config.has_utility:
            #: The nodes below the limit that the last scan found.
            self.population = Signal(range(block.config.nodes + 1), reset_less=True)
            counted = block.reg(scanned & alive & usable, "counted")
            m.d.sync += self.population.eq(self.population + counted)
            with m.If(sequencer.resting | sequencer.during("drop_u")):
                m.d.sync += self.population.eq(0)

    def _choose(self, errors: Errors) -> None:
        """q and f."""
        registers, sequencer, m = self._registers, self._sequencer, self._block.m
        # Taken on every slot of the wait, so that the last one counts.
        with m.If(sequencer.once("await_q")):
            m.d.sync += registers["node"].eq(errors.worst)
            m.d.sync += self.inserting.eq(errors.found & self._has_free)
        with m.If(sequencer.once("await_f")):
            m.d.sync += registers.edge["partner"].eq(errors.worst)
        with m.If(sequencer.leaving("await_f") & ~errors.found):
            m.d.sync += self.inserting.eq(0)

    def _phase(self, *steps: str) -> Value:
        """A clock late, which is soon enough for what the steps bring into view."""
        return self._block.reg(self._sequencer.during(*steps), f"from_{steps[0]}")

    def _weight_registers(self, x: Value, nodes: NodeView) -> None:
        """A seed, a node that was read, or the midpoint of q and f (`golden.net.midpoint`)."""
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, config = block.m, block.config
        halfway = self._phase("cut_qf", "join_rq", "join_rf", "await_midpoint")
        centres = cell_centres(config, x)
        for axis in range(config.dimensions):
            weight = registers[f"weight_{axis}"]
            shown = nodes.weights.word_select(axis, config.weight_bits)
            total = block.wire(weight + shown, "total")
            with m.If(nodes.shown):
                m.d.sync += weight.eq(
                    Mux(halfway, total[1:] | total[0], shown) if config.grows else shown
                )
            with m.If(sequencer.during("take_seed")):
                m.d.sync += weight.eq(centres.word_select(axis, config.weight_bits))
            registers.own(m, f"weight_{axis}")
        if config.adaptive:
            # While no node is shown, the view is zero: a seed's factors are all 1.
            with m.If(nodes.shown | sequencer.during("take_seed")):
                m.d.sync += registers.factors.eq(nodes.factors)
            for axis in range(config.dimensions):
                registers.own(m, f"factor_{axis}")
        seeded = registers.own(m, "seeded")
        with m.If(sequencer.once("place_seed")):
            m.d.sync += seeded.eq(seeded + 1)

    def _edge_register(self, live: Value, partner: Value, life: Value, position: Value) -> None:
        """Keeps the first edge to a higher node that comes after the one it holds."""
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, edge = block.m, registers.edge
        word = registers.own(m, "edge")
        previous = edge["partner" if block.config.has_table else "position"]
        had_one = block.reg(edge["found"], "had_one", enable=sequencer.once("rewind"))
        later = (partner > registers["node"]) & (~had_one | (position > previous))
        wanted = block.reg(live & later & self._phase("scan_edges", "await_edge"), "wanted")
        fields = {"partner": partner, "life": life, "position": position}
        fields = {name: block.reg(value, name) for name, value in fields.items()}
        with m.If(wanted & ~edge["found"]):
            m.d.sync += [edge["found"].eq(1), *(edge[name].eq(fields[name]) for name in fields)]
        with m.If(sequencer.once("rewind")):
            m.d.sync += edge["found"].eq(0)
        none_left = sequencer.leaving("await_edge") & ~edge["found"]
        with m.If(block.reg(none_left | sequencer.during("read_node"), "no_edge")):
            m.d.sync += word.eq(0)
