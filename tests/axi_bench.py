"""cocotb tests of the AXI wrapper, with cocotbext-axi. `test_axi.py` runs them."""

import itertools
import pickle
import random
from pathlib import Path

import cocotb
import numpy as np
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb.utils import get_sim_time
from cocotbext import axi

from neurogas.golden import Settings
from neurogas.golden.device import perform, read_state, singly, write_settings
from neurogas.golden.model import Model
from neurogas.golden.sampler import Kind, Record, Sampler, records

DESIGN = pickle.loads(Path("design.pickle").read_bytes())
CONFIG = DESIGN.config
PERIOD = 2
TIMEOUT = {"timeout_time": 300_000, "timeout_unit": "step"}
CHANCES = [0, 0.3, 0.8]


class Bench:
    def __init__(self, dut, idling=0.0, stalling=0.0):
        self.dut, self.model, self.rng = dut, Model(CONFIG), np.random.default_rng(0)
        clocking = {"clock": dut.aclk, "reset": dut.aresetn, "reset_active_level": False}
        streams = (axi.AxiStreamBus.from_prefix(dut, name) for name in ("s_axis", "m_axis"))
        self.source = axi.AxiStreamSource(next(streams), byte_lanes=1, **clocking)
        self.sink = axi.AxiStreamSink(next(streams), byte_lanes=1, **clocking)
        self.lite = axi.AxiLiteMaster(axi.AxiLiteBus.from_prefix(dut, "s_axi"), **clocking)
        write, read = self.lite.write_if, self.lite.read_if
        senders = [self.source, write.aw_channel, write.w_channel, read.ar_channel]
        for seed, part in enumerate([*senders, self.sink, write.b_channel, read.r_channel]):
            rng, chance = random.Random(seed), idling if part in senders else stalling
            part.set_pause_generator(r.random() < c for r, c in itertools.repeat((rng, chance)))
        for part in (self.source, self.sink, write, read):
            part.log.setLevel("WARNING")

    async def start(self, **changes):
        self.dut.aresetn.value = 0
        Clock(self.dut.aclk, PERIOD, "step").start(start_high=False)
        await ClockCycles(self.dut.aclk, 2)
        self.dut.aresetn.value = 1
        settings = Settings.of(CONFIG, **{"insert_every": 23, "age_limit": 6, **changes})
        perform(self.model, write_settings(CONFIG, settings))
        for name, value in settings.values.items():
            await self.access(name, value)
        return self

    async def access(self, name, value=None):
        offset = 4 * DESIGN.registers[name].address
        if value is None:
            reply = await self.lite.read(offset, 4)
        else:
            reply = await self.lite.write(offset, int(value).to_bytes(4, "little"))
        assert reply.resp == axi.AxiResp.OKAY
        return int.from_bytes(reply.data, "little") if value is None else 0

    async def state(self):
        procedure, value = singly(read_state(CONFIG)), None
        try:
            while True:
                value = await self.access(*procedure.send(value))
        except StopIteration as finished:
            return finished.value

    def model_state(self):
        return perform(self.model, read_state(CONFIG))

    def points(self, count):
        return self.rng.integers(2**CONFIG.input_bits, size=(count, CONFIG.dimensions))

    def send(self, points, marked=0):
        words = [sum(x << 16 * k for k, x in enumerate(row)) for row in points.tolist()]
        marks = np.broadcast_to(marked, len(points)).astype(int).tolist()
        self.source.send_nowait(axi.AxiStreamFrame(words, tuser=marks))

    async def packet(self):
        frame = await self.sink.recv(compact=False)
        return list(zip(frame.tuser, frame.tdata, strict=True))

    async def winners(self):
        return [[u, d & 0xFFFF, d >> 16 & 0xFFFF, d >> 32] for u, d in await self.packet()]

    async def net(self):
        axes = range(1, 1 + CONFIG.dimensions)
        return [
            Record(Kind(kind), data % 2**32, tuple(data >> 32 * k & 2**32 - 1 for k in axes))
            for kind, data in await self.packet()
        ]


PLAIN = {"skip": bool(DESIGN.sampler), **TIMEOUT}
SAMPLED = {"skip": not DESIGN.sampler, **TIMEOUT}


@cocotb.test(**PLAIN)
@cocotb.parametrize(idling=CHANCES, stalling=CHANCES)
async def packets_follow_the_model(dut, idling, stalling):
    bench = await Bench(dut, idling, stalling).start()
    packets = [(bench.points(size), size == 40) for size in (1, 70, 1, 1, 40, 2, 90)]
    for points, flush in packets:
        bench.send(points, [0] * (len(points) - 1) + [flush])
    for points, flush in packets:
        assert await bench.winners() == bench.model.present(points, flush)[0].tolist()
    assert await bench.state() == bench.model_state()
    assert [await bench.access(name) for name in ("patterns", "packets")] == [205, 7]


@cocotb.test(**PLAIN)
async def it_takes_a_pattern_in_every_slot(dut):
    bench = await Bench(dut).start(insert_every=10_000)
    bench.send(bench.points(2))
    await bench.packet()
    await bench.access("lag")
    bench.send(bench.points(500))
    frame = await bench.sink.recv()
    assert frame.sim_time_end - frame.sim_time_start == 499 * CONFIG.fold * PERIOD


@cocotb.test(**PLAIN)
async def a_net_read_in_mid_stream_is_consistent_and_loses_nothing(dut):
    bench = await Bench(dut, 0.2, 0.2).start()
    bench.send(points := bench.points(400))
    await ClockCycles(dut.aclk, 300 * CONFIG.fold)
    await bench.access("hold", 1)
    taken = await bench.access("patterns")
    assert 0 < taken < 400
    expected = bench.model.present(points[:taken], True)[0].tolist()
    assert await bench.state() == bench.model_state()
    assert (
        await bench.winners() == expected + bench.model.present(points[taken:], False)[0].tolist()
    )


@cocotb.test(**PLAIN)
async def bad_accesses_get_an_error_and_change_nothing(dut):
    bench = await Bench(dut).start()
    lag, enable = (4 * DESIGN.registers[name].address for name in ("lag", "interrupt_enable"))
    one = (1).to_bytes(4, "little")
    writes = [(lag, b"\xff" * 4), (lag, b"\1"), (lag + 0x200, one), (enable, b"\4\0\0\0")]
    for offset, data in [*writes, (0x7C, one), (0x1FC, one)]:
        assert (await bench.lite.write(offset, data)).resp == axi.AxiResp.SLVERR
    for offset in (0, 0x7C, 0x1FC, 0x800):
        assert (await bench.lite.read(offset, 4)).resp == axi.AxiResp.SLVERR
    together = [bench.access("lag"), bench.access("age_limit", 9), bench.access("interrupt_enable")]
    assert [await task for task in list(map(cocotb.start_soon, together))] == [48, 0, 0]


@cocotb.test(**PLAIN)
async def too_large_a_value_is_cut_counted_and_interrupts(dut):
    bench = await Bench(dut).start()
    await bench.access("interrupt_enable", 2)
    points = bench.points(9)
    bench.send(points)
    await bench.winners()
    bench.model.present(points, False)
    assert (await bench.access("interrupt_pending"), dut.irq.value) == (1, 0)
    points[4, 0] = 2**CONFIG.input_bits
    bench.send(points)
    cut = np.minimum(points, 2**CONFIG.input_bits - 1)
    assert await bench.winners() == bench.model.present(cut, False)[0].tolist()
    assert (await bench.access("clipped"), dut.irq.value) == (1, 1)
    await bench.access("interrupt_pending", 2)
    assert (await bench.access("interrupt_pending"), dut.irq.value) == (1, 0)


@cocotb.test(**PLAIN)
async def counters_carry_from_every_bit_and_wrap(dut):
    """They are set from within, since 2³² patterns would take days here."""
    bench, names = await Bench(dut).start(), ("patterns", "packets", "clipped")
    for bits in range(1, 33):
        for name in names:
            dut.core.system.status[name].value = 2**bits - 1
        bench.send(np.full((1, CONFIG.dimensions), 2**CONFIG.input_bits))
        await bench.winners()
        assert [await bench.access(name) for name in names] == [2**bits % 2**32] * 3


@cocotb.test(**SAMPLED)
@cocotb.parametrize(idling=[0, 0.6], stalling=[0, 0.8])
async def free_running_frames_follow_the_model(dut, idling, stalling):
    """Some frames are empty, and some end while a net is still leaving."""
    bench = await Bench(dut, idling, stalling).start()
    sampler, stores = Sampler(DESIGN.sampler), [None]
    for size in (900, 1200, 1, 3, 1500, 12, 1600, 700, 1500, 1500):
        points, invalid = bench.points(size), bench.rng.random(size) < (1 if size == 1600 else 0.3)
        bench.send(points, invalid)
        sampler.take_frame(points[~invalid])
        stores.append(sampler.store)
    while not bench.source.idle():
        await RisingEdge(dut.aclk)
        assert dut.s_axis_tready.value
    learnt = []
    while not bench.sink.empty():
        net = await bench.net()
        count, frame = net[-1].head, net[-1].words[0]
        if count:
            sampler.store = stores[frame]
            bench.model.present(sampler.replay(count), True)
        assert net == records(bench.model_state(), CONFIG.dimensions, frame, count)
        learnt.append(count)
    assert 3 < len(learnt) < 10
    assert sum(learnt) > 300


@cocotb.test(**SAMPLED)
async def the_store_feeds_the_core_at_its_full_rate(dut):
    bench = await Bench(dut).start(insert_every=100_000)
    bench.send(bench.points(50))
    await bench.net()
    start = get_sim_time()
    await ClockCycles(dut.aclk, 2000)
    bench.send(bench.points(1))
    slots = (get_sim_time() - start) / PERIOD / CONFIG.fold
    assert (await bench.net())[-1].head > 0.97 * slots


@cocotb.test(**SAMPLED)
async def a_host_and_a_leaving_net_do_not_disturb_each_other(dut):
    bench = await Bench(dut).start()
    await bench.access("budget", 300)
    bench.send(bench.points(50))
    await bench.net()
    await ClockCycles(dut.aclk, 3000 * CONFIG.fold)
    bench.sink.clear_pause_generator()
    bench.send(bench.points(1))
    await ClockCycles(dut.aclk, 200)
    bench.sink.pause = True
    state = await bench.state()
    bench.sink.pause = False
    assert len(state.edges) > 5
    assert await bench.net() == records(state, CONFIG.dimensions, 1, 300)
