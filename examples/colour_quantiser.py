"""An Amaranth design around `Core`: it learns a palette, and turns pixels into indices."""

from typing import Any

from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator, SimulatorContext

from neurogas.golden import Config
from neurogas.hdl import Core


class ColourQuantiser(wiring.Component):
    """Two colours need no host: the core starts with two nodes and learns after reset."""

    pixels: In(stream.Signature(24))
    indices: Out(stream.Signature(1))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.core = core = Core(Config(nodes=2, dimensions=3, input_bits=8))
        m.d.comb += [
            core.patterns.payload.x.eq(self.pixels.payload),
            core.patterns.valid.eq(self.pixels.valid),
            self.pixels.ready.eq(core.patterns.ready),
            self.indices.payload.eq(core.winners.payload.first),
            self.indices.valid.eq(core.winners.valid),
            core.winners.ready.eq(self.indices.ready),
        ]
        return m


def quantise(pixels: list[int]) -> list[int]:
    design, indices = ColourQuantiser(), []

    async def send(ctx: SimulatorContext) -> None:
        ctx.set(design.pixels.valid, 1)
        for pixel in pixels:
            ctx.set(design.pixels.payload, pixel)
            await ctx.tick().until(design.pixels.ready)
        ctx.set(design.pixels.valid, 0)

    async def receive(ctx: SimulatorContext) -> None:
        ctx.set(design.indices.ready, 1)
        for _ in pixels:
            indices.extend(
                await ctx.tick().sample(design.indices.payload).until(design.indices.valid)
            )

    simulator = Simulator(design)
    simulator.add_clock(1e-8)
    simulator.add_testbench(send)
    simulator.add_testbench(receive)
    simulator.run()
    return indices


if __name__ == "__main__":
    print(*quantise([0xFF0000, 0x0000FF, 0xE01010, 0x2020C0, 0x0000A0, 0xC04000]))
