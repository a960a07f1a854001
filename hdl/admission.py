"""Takes patterns in, releases their moves `lag` patterns later, and says when a job is due."""

from typing import Any

from amaranth import Const, Mux, Signal, Value

from neurogas.golden.config import EPOCHS
from neurogas.golden.jobs import Job
from neurogas.golden.registers import restarts
from neurogas.hdl import outlet
from neurogas.hdl.block import Block
from neurogas.hdl.countdown import countdown
from neurogas.hdl.deadline import Deadline
from neurogas.hdl.registers import Registers
from neurogas.hdl.sequencer import Sequencer


class Admission:
    """The counterpart of `golden.schedule.tick`. Its outputs are held at offset 1."""

    def __init__(
        self,
        block: Block,
        registers: Registers,
        sequencer: Sequencer,
        patterns: Any,
        asked: Value,
        delivered: Value,
        deadline: Deadline | None,
    ) -> None:
        self._block, self._registers = block, registers
        m, config, tick = block.m, block.config, block.slots.first(0)
        self._accept, self._learns = Signal(), Signal()
        is_open, quiet = Signal(), Signal(block.pipeline.settle_slots, name="quiet")

        def on_tick(value: Value, name: str) -> Value:
            return block.capture(value, 0, name, reset=True)

        unseeded = registers["seeded"] < (config.seeds if config.grows else registers["node_limit"])
        seeding = block.reg(registers["learning"] & unseeded, "seeding")
        adapting = block.reg(registers["learning"] & ~unseeded, "adapting")
        self.accepted, self.learnt = (
            on_tick(self._accept, "accepted"),
            on_tick(self._learns, "learnt"),
        )
        # The core closes behind a seed, so this keeps it until it is placed.
        self.x = block.reg(patterns.payload.x.as_value(), "x", enable=tick & is_open)
        self.label = None
        if config.has_labels:
            self.label = block.reg(patterns.payload.label, "label", enable=tick & is_open)
        barrier = sequencer.due[Job.BARRIER]
        release, overdue, empty = self._lag(barrier | deadline.closing if deadline else barrier)
        self.released = on_tick(release, "released")
        room, _ = outlet.book(block, block.pipeline.winner_credits, self._accept, delivered)
        m.d.comb += [
            patterns.ready.eq(tick & is_open & ~overdue & room),
            self._accept.eq(patterns.valid & patterns.ready),
            self._learns.eq(self._accept & adapting),
            sequencer.drained.eq(empty),
        ]

        inserts, rescales = self._growth_counters() if config.grows else (Const(0), Const(0))
        sweeps = self._sweep_counter(sequencer) if config.has_stamps else Const(0)
        self.rescaling = block.reg(rescales, "rescaling", enable=self._learns)
        inserts, sweeps = adapting & inserts, adapting & (rescales | sweeps)
        inserts = inserts & deadline.growing if deadline else inserts
        inserting = self._accept & inserts
        drains = patterns.payload.flush | seeding | inserts
        noticed = asked & sequencer.listening
        wanted = {
            Job.SWEEP: self._accept & sweeps,
            Job.BARRIER: self._accept & drains | noticed,
            Job.SEED: self._accept & seeding,
            Job.INSERT: inserting | deadline.again if deadline else inserting,
            Job.SERVE: noticed,
        }
        m.d.comb += [
            sequencer.wanted[job].eq(wanted[job]) for job in wanted if job in sequencer.wanted
        ]
        with m.If(tick):
            stops = asked | registers["hold"] | self._accept & (drains | sweeps)
            stops = stops | deadline.closing if deadline else stops
            still = sequencer.listening & empty & ~self._accept
            m.d.sync += [
                is_open.eq(sequencer.listening & ~stops),
                quiet.eq(Mux(still, quiet << 1 | 1, 0)),
            ]
        self.idle = quiet[-1]
        if deadline:
            deadline.watch(self._accept, empty & ~is_open)

    def _lag(self, draining: Value) -> tuple[Value, Value, Value]:
        """Whether this tick releases a move; whether one is overdue; whether none is pending."""
        block, lag, learns = self._block, self._registers["lag"], self._learns
        m, tick, most = block.m, block.slots.first(0), block.config.max_lag + 1
        release, overdue = Signal(), Signal(name="overdue")
        at_lag = Signal(reset_less=True)
        queued_at = (block.pipeline.loop_slots - 1) * block.config.fold
        queued = tick & block.at(self.learnt, 1, queued_at, "queued", reset=True)
        _, none_queued = outlet.counter(block, most, queued, release, "queued")
        pending, empty = outlet.counter(block, most, learns, release, "pending")
        m.d.comb += release.eq(tick & ~none_queued & (draining | overdue | at_lag & learns))

        below_lag = block.reg(lag - 1, "below_lag")
        with m.If(learns & ~release):
            m.d.sync += [overdue.eq(at_lag), at_lag.eq(pending == below_lag)]
        with m.Elif(release & ~learns):
            m.d.sync += [overdue.eq(0), at_lag.eq(overdue)]
        with m.Else():
            m.d.sync += at_lag.eq(pending == lag)
        return release, overdue, empty

    def _growth_counters(self) -> tuple[Value, Value]:
        """Whether learning one more pattern brings an insertion, and a rescaling."""
        block, registers, m = self._block, self._registers, self._block.m
        lasts = {}
        for setting, counter in restarts(block.config).items():
            count = registers.own(m, counter)
            with m.If(registers.written(setting)):
                m.d.sync += count.eq(registers.data)
            interval = registers[setting]
            lasts[setting] = countdown(block, count, interval, self._learns, registers.forgetting)

        epoch = registers.own(m, "epoch")
        self.epoch = block.capture(epoch, 0, "pattern_epoch")
        with m.If(self._learns & lasts["half_life"]):
            m.d.sync += epoch.eq(epoch + 1)
        return lasts["insert_every"], lasts["half_life"] & (epoch == EPOCHS - 1)

    def _sweep_counter(self, sequencer: Sequencer) -> Value:
        block, every = self._block, self._block.config.sweep_every
        count = Signal(range(every + 1), name="until_sweep", reset_less=True)
        restart = block.reg(sequencer.during("forget", "await_patterns"), "sweeping")
        return countdown(block, count, Const(every), self._learns, restart)
