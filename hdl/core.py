"""The whole core, and how its blocks are joined."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value

from neurogas.golden.jobs import COMMAND_JOBS, Job
from neurogas.golden.limits import Rule
from neurogas.golden.registers import tags
from neurogas.hdl import degrees, outlet
from neurogas.hdl.admission import Admission
from neurogas.hdl.bank import NodeBank
from neurogas.hdl.block import Block
from neurogas.hdl.deadline import Deadline
from neurogas.hdl.edge_lists import edge_lists
from neurogas.hdl.edge_table import edge_table
from neurogas.hdl.errors import Errors
from neurogas.hdl.layouts import CorePorts, EdgeView, Rows, cell_centres, move_bits, order_layout
from neurogas.hdl.queue import queued_moves, queued_words
from neurogas.hdl.ramps import Ramps
from neurogas.hdl.rates import shifts
from neurogas.hdl.registers import Registers
from neurogas.hdl.removal import Removal
from neurogas.hdl.search import distances, search
from neurogas.hdl.sequencer import Sequencer
from neurogas.hdl.simplices import Simplices
from neurogas.hdl.slots import Slots
from neurogas.hdl.stops import stops
from neurogas.hdl.tags import OfWinner, keep_tags
from neurogas.hdl.upkeep import Upkeep
from neurogas.hdl.winner_mover import move_winners


class Core(CorePorts):
    """A net of `config.algorithm`, learning one pattern every `config.fold` clocks.

    After reset it empties itself, then learns with `Settings.of(config)`; no host is needed.
    No output depends on an input of the same clock.

    patterns:
        `x`, one unsigned number for each axis, and `flush`, which puts a barrier after it. For LVQ
        also `label`, its class.
    winners:
        One for each pattern, in order, `Pipeline.winner_latency` clocks after it: the nearest
        node `first`, the next `second`, and the squared `distance` to the first. All is zero,
        `found` too, while the net has fewer than two nodes.
    bus:
        The registers of `golden.registers`. Each access is a barrier.
    idle:
        Every accepted pattern has been applied, and no job is running.
    done:
        Only with `config.real_time`. The net is final and no pattern is taken, because a deadline
        is near or a stop was met. It rises at the deadline or before, whatever the other ports do.
    """

    def elaborate(self, platform: object) -> Module:
        config = self.config
        slots = Slots(config.fold)
        top = Block(config, slots)
        m = top.m
        m.submodules.slots = slots.m

        registers = Registers(top.child("registers"), self.bus)
        sequencer = Sequencer(top.child("sequencer"))
        delivered = self.winners.valid & self.winners.ready
        deadline = None
        if config.real_time:
            deadline = Deadline(top.child("timer"), registers, sequencer)
        admission = Admission(
            top.child("admission"),
            registers,
            sequencer,
            self.patterns,
            self.bus.valid,
            delivered,
            deadline,
        )
        upkeep = Upkeep(top.child("upkeep"), registers, sequencer, admission.rescaling)
        m.d.comb += [
            registers.serving.eq(sequencer.once("serve")),
            registers.forgetting.eq(top.reg(sequencer.during("forget"), "forgetting")),
            *(
                sequencer.wanted[COMMAND_JOBS[c]].eq(given)
                for c, given in registers.commands.items()
                if c in COMMAND_JOBS
            ),
            sequencer.wanted[Job.REPLY].eq(registers.serving),
            self.bus.ready.eq(sequencer.replying),
            self.idle.eq(admission.idle),
        ]

        # The loop: search, a row of moves, queue, weights, and search again.
        order = Signal(order_layout(config))
        schedule = None if config.grows else Ramps(top.child("ramps"), registers, admission.learnt)
        details = (
            _edge_details(top, registers, upkeep.order, schedule) if config.has_edges else None
        )
        removal, simplices, step_order, visit = None, None, upkeep.order, upkeep.visit
        if config.has_margin:
            removal = Removal(top.child("removal"), registers, sequencer)
        if config.has_simplices:
            simplices = Simplices(top.child("cells"), registers, sequencer)
        if helper := removal or simplices:
            step_order, visit = _either(step_order, helper.order), _either(visit, helper.visit)
        rows, edges = _edges(top, registers, order, deadline, *details) if details else (None, None)
        if config.has_one_mover:
            moves = [Signal(name="move") for _ in range(config.built_lanes)]
            goal = Signal.like(registers.weights)
        else:
            if rows:
                row = degrees.moves(top.child("degrees"), order, rows)
            else:
                row = [Signal(move_bits(config), name="move") for _ in range(config.built_lanes)]
            queue, flags = top.child("queue"), (admission.learnt, admission.released)
            moves = queued_moves(queue, row, *flags)
            goal = cell_centres(config, queued_words(queue, admission.x, 0, *flags))
        bank = NodeBank(top.child("bank"), registers, moves, goal, visit)
        searching, nodes = top.child("search"), (bank.weights, bank.alive, bank.factors)
        keys = distances(searching.child("distances"), admission.x, *nodes)
        winners = search(searching, keys)
        m.d.comb += order.eq(_order(top, admission, winners, step_order))
        if schedule:
            marks, seeding = OfWinner(), sequencer.during("take_seed")
            if tags(config):
                marks = keep_tags(top.child("tags"), registers, order, seeding, admission.label)
            if config.has_one_mover:
                mover = top.child("mover")
                takes, weights = move_winners(mover, registers, admission, schedule, order, marks)
                m.d.comb += [Cat(moves).eq(Cat(takes)), goal.eq(weights)]
            else:
                m.d.comb += Cat(row).eq(
                    Cat(shifts(top.child("rates"), registers, schedule, order, keys, marks.repels))
                )

        errors = Errors(top.child("errors"), registers, order) if config.grows else None
        upkeep.watch(admission.x, bank.view, edges, order.probe, errors, simplices)
        outlet.deliver(top, winners, admission.accepted, self.winners)
        if removal and errors:
            removal.watch(errors, upkeep.population, order, row)
        if simplices and errors:
            simplices.watch(errors, upkeep.population, upkeep.free, upkeep.inserting)
        if deadline:
            m.d.comb += self.done.eq(deadline.done)
        if deadline and config.grows:
            net = deadline.growing, upkeep.population, upkeep.inserting
            stops(top.child("stops"), registers, sequencer, order, *net)
        return m


def _edges(
    top: Block,
    registers: Registers,
    order: Any,
    deadline: Deadline | None,
    life: Value,
    position: Value,
) -> tuple[Rows | None, EdgeView]:
    config = top.config
    ages = order.learn if config.ages else Const(0)
    if deadline and config.grows and config.ages:
        ages &= top.reg(deadline.growing | ~registers.rule(Rule.SETTLE), "ageing")
    if config.has_table:
        return edge_table(top.child("edges"), order, ages, life)
    return edge_lists(top.child("edges"), registers, order, ages, life, position)


def _either(one: Any, other: Any) -> Any:
    """Of two structures, of which at least one is zero."""
    return one.shape()(one.as_value() | other.as_value())


def _order(top: Block, admission: Admission, winners: Any, step_order: Any) -> Any:
    """A pattern's order if one has been searched in this slot, else the sequencer's."""
    config, m, offset = top.config, top.m, top.pipeline.winners
    learn = top.at(admission.learnt, 1, offset, "learnt", reset=True) & winners.found
    order = Signal(order_layout(config))
    m.d.comb += order.eq(step_order)
    if config.grows:
        m.d.comb += order.distance.eq(winners.distance)
        m.d.comb += order.epoch.eq(top.at(admission.epoch, 1, offset, "epoch"))
    if config.has_margin:
        m.d.comb += order.margin.eq(winners.runner_up - winners.distance)
    if config.has_labels:
        m.d.comb += order.label.eq(top.at(admission.label, 1, offset, "label"))
    # Where the winners are not joined, cutting the first from itself only reads its edges.
    second = winners.second if config.ages else winners.first
    with m.If(learn):
        m.d.comb += [order.a.eq(winners.first), order.b.eq(second)]
        m.d.comb += [order.edit.eq(1), order.keep.eq(config.ages), order.learn.eq(1)]
    return top.capture(order, offset, "order")


def _edge_details(
    top: Block, registers: Registers, step_order: Any, schedule: Ramps | None
) -> tuple[Value, Value]:
    """The life and the lowest list position of the edge that an order makes, held with it."""
    restore, offset = step_order.restore, top.pipeline.winners
    limit = schedule.life if schedule else registers["age_limit"] if top.config.ages else 0
    life = Mux(restore, registers.edge["life"], limit)
    position = Mux(restore, registers.edge["position"], 0)
    return top.capture(life, offset, "life"), top.capture(position, offset, "position")
