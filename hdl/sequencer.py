"""Runs the jobs of `golden.jobs`, one step at a time. What the steps do is in `upkeep`."""

from amaranth import Cat, Mux, Signal, Value, signed

from neurogas.golden.jobs import SIDES, Job, Length, Step, first_top, programs
from neurogas.hdl.block import Block, one_of, times

#: Steps whose cursor moves on by a lane's worth of nodes or positions each slot.
SCANS = (
    "survey",
    "scan_nodes",
    "scan_neighbours",
    "scan_edges",
    "copy_simplices",
    "prune_simplices",
)


class Sequencer:
    """Changes only on ticks, so its steps and its `cursor` are held at offset 1."""

    def __init__(self, block: Block) -> None:
        m, config = block.m, block.config
        self._fold, self._tick = config.fold, block.slots.first(0)
        jobs = self._jobs = programs(config)
        steps = [step for program in jobs.values() for step in program]
        known = sorted({*jobs, Job.BARRIER, Job.REPLY})
        self.wanted = {job: Signal(name=f"want_{job.name.lower()}") for job in known}
        self.due = {
            job: Signal(name=f"due_{job.name.lower()}", init=job == Job.CLEAR) for job in known
        }
        self.drained, self.resting = Signal(), Signal(init=1)
        self._in = {step.name: Signal(name=f"in_{step.name}") for step in steps}
        self.listening = block.wire(self.resting & ~Cat(self.due.values()).any(), "listening")

        self._top = Signal(range(config.nodes), name="top", reset_less=True)
        longest = max(2 * config.capacity, *(s.slots for s in steps if isinstance(s.slots, int)))
        if config.has_simplices:
            simplices = block.reg(times(self._top + 1, config.simplices_per_node), "simplices")
            sides = len(SIDES[config.corners])
            self._simplices_end = block.reg(simplices - config.fold, "simplices_end")
            self._sides_end = block.reg(times(simplices, sides) - 1, "sides_end")
            longest = max(longest, sides * config.simplices_per_node * config.nodes + config.fold)
        self.cursor = Signal(range(longest + 1), reset_less=True)
        end = Signal(signed(len(self.cursor) + 1), reset_less=True)
        self._done = block.wire(self.cursor >= end, "done")

        # Which step follows is known before whether this one is done.
        follows: dict[str, Value] = {}
        earlier: list[Value] = []
        #: The job starts, if this clock is a tick.
        self.starts: dict[Job, Value] = {}
        for job, due in self.due.items():
            starts = self.resting & due & ~Cat(earlier).any()
            earlier.append(due)
            if job == Job.BARRIER:
                starts &= self.drained
            starts = self.starts[job] = block.wire(starts, f"start_{job.name.lower()}")
            with m.If(self._tick):
                m.d.sync += due.eq(due & ~starts | self.wanted[job])
            for step in jobs.get(job, []):
                follows[step.name], starts = starts, self._in[step.name]
            if job == Job.REPLY:
                self.replying = starts & self._tick

        beginning = Cat(follows[program[0].name] for program in jobs.values()).any()
        ending = self.during(*(program[-1].name for program in jobs.values()))
        with m.If(self._tick & (self._done | self.resting)):
            m.d.sync += [self._in[name].eq(entered) for name, entered in follows.items()]
            m.d.sync += [
                self.resting.eq(self.resting & ~beginning | ending),
                self.cursor.eq(0),
                end.eq(one_of((follows[step.name], self._end(step)) for step in steps)),
            ]
        with m.Elif(self._tick):
            m.d.sync += self.cursor.eq(self.cursor + Mux(self.during(*SCANS), config.fold, 1))

        with m.If(self.during("forget")):
            m.d.sync += self._top.eq(first_top(config))
        with m.Elif(self.during("place", "join", "add_corner")):
            m.d.sync += self._top.eq(config.nodes - 1)
        # After the last step whose length depends on it.
        with m.Elif(
            self.once("end_insertion" if config.has_simplices else "cut_qf")
            & (self._top != config.nodes - 1)
        ):
            m.d.sync += self._top.eq(self._top + 1)

    def during(self, *steps: str) -> Value:
        """Steps that only other kinds of core have are never entered."""
        return Cat(self._in[step] for step in steps if step in self._in).any()

    def running(self, job: Job) -> Value:
        return self.during(*(step.name for step in self._jobs[job]))

    def once(self, *steps: str) -> Value:
        """The last clock of each slot of these steps."""
        return self.during(*steps) & self._tick

    def leaving(self, step: str) -> Value:
        return self.once(step) & self._done

    def _end(self, step: Step) -> Value | int:
        """The step is in its last slot once the cursor has reached this."""
        if step.slots is Length.SCAN:
            return self._top - (self._fold - 1)
        if step.slots is Length.EACH:
            return self._top
        if step.slots is Length.SIMPLICES:
            return self._simplices_end
        if step.slots is Length.SIDES:
            return self._sides_end
        if step.slots is Length.SWEEP:
            return Cat(1, self._top)
        return (step.slots - 1) * (self._fold if step.name in SCANS else 1)
