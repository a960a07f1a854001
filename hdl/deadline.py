"""The deadline, and the rounds of insertions that must fit before it."""

from dataclasses import replace

from amaranth import Cat, Const, Mux, Signal, Value

from neurogas.golden.bounds import Bounds
from neurogas.golden.jobs import LEARNING_JOBS, Job, programs
from neurogas.golden.limits import ENDLESS
from neurogas.hdl.block import Block, one_of, times
from neurogas.hdl.registers import Registers
from neurogas.hdl.sequencer import Sequencer


class Deadline:
    """The counterpart of the real-time part of `golden.schedule.tick`.

    Once `closing`, no pattern is to be admitted and all moves are to be released. `again` asks for
    another insertion of the same round. `growing` changes only while no move is pending.
    """

    def __init__(self, block: Block, registers: Registers, sequencer: Sequencer) -> None:
        self._block, self._registers, self._sequencer = block, registers, sequencer
        self.closing, self.done = Signal(name="closing"), Signal()
        self.growing = self.again = Const(0)
        if block.config.grows:
            self._count_rounds()

    def _count_rounds(self) -> None:
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, rounds = block.m, registers.own(block.m, "rounds")
        self.growing = block.reg(rounds.any(), "growing")
        sizes = [(rounds == 1, registers["last_batch"]), (rounds[1:].any(), registers["batch"])]
        self._size = block.reg(one_of(sizes), "size")

        repeats = Signal.like(registers["batch"], name="repeats", init=0)
        ahead = block.reg(Mux(repeats.any(), repeats, self._size), "ahead")
        starting = sequencer.starts[Job.INSERT] & block.slots.first(0)
        self.again = starting & block.reg(ahead[1:].any(), "more")
        with m.If(block.reg(starting, "started", reset=True)):
            m.d.sync += repeats.eq(ahead - 1)
            with m.If(~repeats.any() & (rounds != ENDLESS)):
                m.d.sync += rounds.eq(rounds - 1)

    def watch(self, accept: Value, drained: Value) -> None:
        """`drained`: no pattern can be taken on this tick, and no move is pending."""
        block, registers, sequencer = self._block, self._registers, self._sequencer
        m, config = block.m, block.config
        served, reserve = sequencer.leaving("await_limits"), Const(Bounds.of(config).reserve)
        if config.grows:
            base = replace(Bounds.of(config), batch=0)
            needed = base.reserve + times(self._size, base.insertion_slots * config.fold)
            inserted = sequencer.leaving(programs(config)[Job.INSERT][-2].name)
            reserve = block.reg(block.reg(needed, "needed"), "reserve", enable=served | inserted)

        left = Signal.like(registers["deadline"], name="left", reset_less=True)
        armed, running = Signal(name="armed"), Signal(name="running")
        ended = Signal(block.pipeline.settle_slots, name="ended")
        jobs = (job for job in LEARNING_JOBS if job in sequencer.due)
        working = Cat(sequencer.due[job] | sequencer.running(job) for job in jobs).any()
        with m.If(block.slots.first(0)):
            stops = armed & (left < reserve)
            stops = stops | registers["stopped"].any() if config.grows else stops
            m.d.sync += [
                running.eq(running | accept),
                self.closing.eq(self.closing | stops),
                ended.eq(Cat(self.closing & drained & ~working, ended)),
            ]
            with m.If(running):
                m.d.sync += left.eq(left - config.fold)
        m.d.comb += self.done.eq(ended[-1])

        # Writes wait for the end of their access, which falls on a tick at any fold.
        rearming, starting = Signal(name="rearming"), Signal(name="starting")
        m.d.sync += [
            rearming.eq(rearming & ~served | registers.written("deadline")),
            starting.eq(starting & ~served | registers.written("start")),
        ]
        with m.If(served & rearming):
            m.d.sync += [left.eq(registers["deadline"]), armed.eq(registers["deadline"].any())]
            m.d.sync += Cat(running, self.closing, ended).eq(0)
        with m.If(served & starting):
            m.d.sync += running.eq(1)
