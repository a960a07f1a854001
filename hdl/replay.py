"""A station's store of samples, replayed to the core as `golden.draw` orders them."""

from typing import Any

from amaranth import Cat, Mux, Signal, Value

from neurogas.golden import self_test
from neurogas.golden.config import ceil_div
from neurogas.golden.registers import DATA_BITS
from neurogas.golden.station import COUNT_OFFSET, Address, Station
from neurogas.hdl.block import Block
from neurogas.hdl.draw import SerialScale, draw_clocks, generator, scaled, serial_clocks
from neurogas.hdl.feeder import feed
from neurogas.hdl.layouts import CorePorts, contents


def _read_clocks(station: Station) -> int:
    """From a sample's number to its pattern. A block RAM's slow output needs a register."""
    return 2 + (station.store_style == "block")


def draws_serially(station: Station) -> bool:
    """Whether the core is slow enough for the smaller multiplier, and for no queue."""
    clocks = serial_clocks(station.samples.bit_length()), _read_clocks(station) + 2
    return station.config.fold >= max(clocks)


class Replay:
    """`written` are strobes that store `word`. The core never waits for a pattern.

    For the self-test, `inventing` stores the generator's state, and `start` replays with the count
    that a reset leaves.
    """

    def __init__(
        self,
        block: Block,
        station: Station,
        core: CorePorts,
        written: dict[Address, Value],
        word: Value,
    ) -> None:
        self._block, self._station, m = block, station, block.m
        self.inventing, self.start, self.running = Signal(), Signal(), Signal()
        self._count = Signal(DATA_BITS, init=self_test.patterns(station.config) - COUNT_OFFSET)
        self._stored, self._drawing = Signal(range(station.samples + 1)), Signal()
        self.full = self._stored[-1]

        advance, self._slot = Signal(), Signal(range(station.samples))
        self._state = generator(block, self_test.FIRST_STATE, advance | self.inventing)
        with m.If(written[Address.DRAW]):
            m.d.sync += self._state.eq(word)
        self._addressing = Signal(init=1)
        self._pattern = self._store(written, word)

        supply = self._serially if draws_serially(station) else self._at_once
        patterns = self._until_done(core) if station.config.real_time else core.patterns
        m.d.comb += advance.eq(supply(patterns))
        with m.If(advance):
            m.d.sync += self._drawing.eq(~self._count[-1])
        # With `keeps` as the adder's operand, a bit of the count fits one LUT.
        keeps = ~written[Address.COUNT]
        with m.If(advance | ~keeps):
            m.d.sync += self._count.eq(Mux(keeps, self._count + keeps.replicate(DATA_BITS), word))
        if station.config.real_time:
            with m.If(block.reg(core.done, "done") & self._drawing):
                m.d.sync += self._count[-1].eq(1)
        self.cycles = self._time(core, patterns)
        with m.If(written[Address.COUNT] | self.start):
            m.d.sync += [self.running.eq(1), self._drawing.eq(1)]

    def _store(self, written: dict[Address, Value], word: Value) -> Value:
        """One port both writes and reads, as an iCE40's large RAMs require."""
        block, station, m = self._block, self._station, self._block.m
        bits, words = station.config.pattern_bits, ceil_div(station.config.pattern_bits, DATA_BITS)
        parts = Signal((words - 1) * DATA_BITS, reset_less=True)
        with m.If(written[Address.SAMPLE_PART]):
            m.d.sync += parts.eq(Cat(parts, word)[DATA_BITS:])
        appends = written[Address.SAMPLE] | self.inventing
        with m.If(written[Address.EMPTY]):
            m.d.sync += self._stored.eq(0)
        with m.Elif(appends):
            m.d.sync += self._stored.eq(self._stored + 1)

        address = Mux(self.running, self._slot, self._stored[:-1])
        address = block.reg(address, "address", enable=self._addressing)
        sample = Mux(self.inventing, self._state.replicate(words), Cat(parts, word))
        memory = block.memory("samples", bits, station.samples)
        memory.attrs["ram_style"] = station.store_style
        writer, writing = memory.write_port(), block.reg(appends, "writing")
        reader = memory.read_port()
        m.d.comb += [
            writer.en.eq(writing),
            writer.data.eq(block.reg(sample[:bits], "sample")),
            writer.addr.eq(address),
            reader.addr.eq(address),
            reader.en.eq(~writer.en),
        ]
        return block.reg(reader.data, "pattern", _read_clocks(station) - 2)

    def _until_done(self, core: CorePorts) -> Any:
        """A core that is done takes no more, so the patterns already drawn are thrown away."""
        m, patterns = self._block.m, core.patterns.signature.flip().create(path=("patterns",))
        self.taken = Signal(DATA_BITS)
        m.d.comb += [
            core.patterns.valid.eq(patterns.valid),
            core.patterns.payload.eq(patterns.payload),
            patterns.ready.eq(core.patterns.ready | core.done),
        ]
        with m.If(self._block.reg(patterns.valid & core.patterns.ready, "learnt", reset=True)):
            m.d.sync += self.taken.eq(self.taken + 1)
        return patterns

    def _at_once(self, patterns: Any) -> Value:
        """Returns whether a pattern is drawn on this clock."""
        block, clocks = self._block, draw_clocks(len(self._stored)) + _read_clocks(self._station)
        payload = Cat(self._pattern, block.reg(self._count[-1], "last", clocks))
        issue, _ = feed(block.child("feeder"), payload, clocks, self._drawing, patterns)
        block.m.d.comb += self._slot.eq(scaled(block.child("scale"), self._state, self._stored))
        return issue

    def _serially(self, patterns: Any) -> Value:
        """The store's address stays until the core has its pattern."""
        block, m = self._block, self._block.m
        moving, reading = Signal(), Signal(_read_clocks(self._station), name="reading")
        tag = Cat(self._drawing, self._count[-1])
        scale = SerialScale(block.child("scale"), self._state, self._stored, tag, moving)
        drawn, last = scale.result_tag
        m.d.comb += [
            moving.eq(~(scale.done & reading[0])),
            self._slot.eq(scale.result),
            self._addressing.eq(~reading[0]),
            patterns.valid.eq(reading[-1]),
            contents(block.config, patterns.payload).eq(self._pattern),
            patterns.payload.flush.eq(block.reg(last, "last", enable=self._addressing)),
        ]
        m.d.sync += reading.eq(Cat(reading[0] | scale.done & drawn, reading))
        with m.If(patterns.valid & patterns.ready):
            m.d.sync += reading.eq(0)
        return scale.taking & self._drawing

    def _time(self, core: CorePorts, patterns: Any) -> Signal:
        """Ends the replay when the core is idle after its last pattern, and counts until then."""
        block, m = self._block, self._block.m
        taken = block.reg(patterns.valid & patterns.ready, "taken", reset=True)
        last, idle = block.reg(patterns.payload.flush, "flushed"), block.reg(core.idle, "idle")
        cycles, counting, draining = Signal(DATA_BITS), Signal(), Signal(name="draining")
        with m.If(counting):
            m.d.sync += cycles.eq(cycles + 1)
        with m.If(taken):
            m.d.sync += [counting.eq(1), draining.eq(last)]
        if self._station.config.real_time:
            with m.If(idle & block.reg(core.done, "done")):
                m.d.sync += counting.eq(0)
        with m.If(draining & idle):
            m.d.sync += Cat(counting, draining, self.running).eq(0)
        return cycles
