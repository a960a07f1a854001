"""Runs `golden.self_test` after reset."""

from amaranth import Cat, Signal

from neurogas.golden import self_test
from neurogas.golden.station import Station
from neurogas.hdl.block import Block
from neurogas.hdl.layouts import BUS, CorePorts
from neurogas.hdl.replay import Replay


class SelfTest:
    """Has the core's bus while `bus.valid` is high. In the end it has `passed` or `failed`."""

    def __init__(self, block: Block, station: Station, core: CorePorts, replay: Replay) -> None:
        m, config = block.m, station.config
        self.passed, self.failed = Signal(), Signal()
        self.bus = bus = BUS.create(path=("self_test",))
        setting, filling, learning = Signal(init=1), Signal(), Signal(name="learning")
        address, value = self_test.pace(config)
        m.d.comb += [
            bus.valid.eq(setting),
            bus.address.eq(address),
            bus.write.eq(1),
            bus.write_data.eq(value),
            replay.inventing.eq(filling & ~replay.full),
            replay.start.eq(filling & replay.full),
        ]

        m.submodules.check = check = self_test.check(config).create()
        winners = core.winners.payload
        taken = Cat(winners.distance[: self_test.DISTANCE_BITS], winners.first)
        m.d.comb += [
            core.winners.ready.eq(1),
            check.valid.eq(core.winners.valid),
            check.data.eq(taken),
        ]
        right = block.reg(check.crc == self_test.checksum(station), "right")

        with m.If(bus.ready):
            m.d.sync += [setting.eq(0), filling.eq(1)]
        with m.If(replay.start):
            m.d.sync += [filling.eq(0), learning.eq(1)]
        with m.If(learning & ~replay.running):
            m.d.sync += [learning.eq(0), self.passed.eq(right), self.failed.eq(~right)]
