"""A core with all that a `Design` puts around it, short of the pins."""

from typing import Any

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from neurogas.golden.design import Design, Interrupt, wrapper_registers
from neurogas.golden.sampler import Kind
from neurogas.hdl.block import Block
from neurogas.hdl.core import Core
from neurogas.hdl.frozen import FrozenCore
from neurogas.hdl.layouts import (
    BUS,
    CorePorts,
    contents,
    point_layout,
    record_layout,
    winners_layout,
)
from neurogas.hdl.loader import Preloaded
from neurogas.hdl.sampler import sample
from neurogas.hdl.slots import Slots
from neurogas.hdl.status import Status


def core_of(design: Design, learner: CorePorts | None = None) -> CorePorts:
    """`learner` stands in for the design's `Core`."""
    if design.frozen and design.state:
        return FrozenCore(design.config, design.state.nodes)
    core = learner or Core(design.config)
    return Preloaded(core, design) if design.settings or design.state else core


class System(wiring.Component):
    """`results` are winners, or with a sampler the records of the net. `last` goes with them."""

    patterns: Any
    results: Any
    last: Signal
    bus: Any
    irq: Signal
    idle: Signal
    done: Signal

    def __init__(self, design: Design, core: CorePorts) -> None:
        self.design, self._core = design, core
        result = (record_layout if design.sampler else winners_layout)(design.config)
        super().__init__(
            {
                "patterns": In(stream.Signature(point_layout(design.config))),
                "results": Out(stream.Signature(result)),
                "last": Out(1),
                "bus": In(BUS),
                "irq": Out(1),
                "idle": Out(1),
                **({"done": Out(1)} if design.config.real_time else {}),
            }
        )

    def elaborate(self, platform: object) -> Module:
        design, patterns, results = self.design, self.patterns, self.results
        top = Block(design.config, Slots(1))
        m = top.m
        m.submodules.slots = top.slots.m
        m.submodules.core = core = self._core
        status = Status(
            top.child("status"), wrapper_registers(design.config, bool(design.sampler)), self.bus
        )
        causes = {Interrupt.LAST: results.valid & results.ready & self.last}
        if design.config.real_time:
            causes[Interrupt.DONE] = core.done & ~top.reg(core.done, "was_done", reset=True)
            m.d.comb += self.done.eq(core.done)
        m.d.comb += [
            self.irq.eq(status.watch(patterns, causes)),
            self.idle.eq(core.idle),
        ]
        if design.sampler:
            budget = status.values["budget"]
            sample(
                top.child("sampler"), core, design.sampler, patterns, results, status.onward, budget
            )
            m.d.comb += self.last.eq(results.payload.kind == Kind.END)
            return m

        wiring.connect(m, status.onward, core.bus)
        wiring.connect(m, core.winners, wiring.flipped(results))
        # It has a place for every winner that can be on its way, and is quicker than they are.
        m.submodules.lasts = lasts = SyncFIFOBuffered(width=1, depth=top.pipeline.winner_credits)
        m.d.comb += [
            core.patterns.valid.eq(patterns.valid),
            contents(design.config, core.patterns.payload).eq(
                contents(design.config, patterns.payload)
            ),
            core.patterns.payload.flush.eq(patterns.payload.flush),
            patterns.ready.eq(core.patterns.ready),
            lasts.w_en.eq(top.reg(patterns.valid & patterns.ready, "taken", reset=True)),
            lasts.w_data.eq(top.reg(patterns.payload.last, "last")),
            lasts.r_en.eq(results.valid & results.ready),
            self.last.eq(lasts.r_data),
        ]
        return m
