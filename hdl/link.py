"""The board's end of the serial link; see `golden.link`."""

from typing import Any

from amaranth import Cat, Mux, Signal, Value
from amaranth.lib import data
from amaranth.lib.cdc import FFSynchronizer

from neurogas.golden import link
from neurogas.golden.link import BODY_BYTES, FRAME_BYTES, Flag, Kind
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS
from neurogas.hdl.block import Block, one_of
from neurogas.hdl.layouts import BUS

_BODY = data.StructLayout(
    {
        "word": DATA_BITS,
        "address": ADDRESS_BITS,
        "kind": link.KIND_BITS,
        "sequence": link.SEQUENCE_BITS,
    }
)
#: The count of bytes in a frame that is too long, or that began while the last was in use.
_IGNORED = FRAME_BYTES + 1


class Link:
    """Turns requests into accesses on `bus`. `opening` is high for a clock on each `OPEN`.

    One shift register takes a request in while it gives a reply out, and holds the request while
    it is carried out. A frame that begins in that time is ignored, as a damaged one is.
    """

    def __init__(self, block: Block, uart: Any, flags: dict[Flag, Value]) -> None:
        m = block.m
        self.bus = bus = BUS.create(path=("link",))
        body: Any = Signal(_BODY, reset_less=True)
        done = block.reg(bus.valid & bus.ready, "done", reset=True)
        occupied = bus.valid | done | block.reg(done, "settling")
        whole, between, shifted = self._frames(block, uart, body.as_value(), occupied)

        expected = Signal(link.SEQUENCE_BITS)
        answered, refused, opened = Signal(), Signal(), Signal(name="opened")
        is_access = (body.kind == Kind.READ) | (body.kind == Kind.WRITE)
        due = block.reg(is_access & (body.sequence == expected) & opened & ~refused, "due")
        tested = flags[Flag.PASSED] | flags[Flag.FAILED]
        self.opening = block.reg(whole & (body.kind == Kind.OPEN) & tested, "opening", reset=True)
        m.d.sync += bus.valid.eq(bus.valid & ~bus.ready | whole & due)
        m.d.comb += [
            bus.address.eq(body.address),
            bus.write.eq(body.kind[0]),
            bus.write_data.eq(body.word),
        ]
        with m.If(bus.valid & ~bus.write):
            m.d.sync += body.word.eq(bus.read_data)

        with m.If(shifted):
            m.d.sync += answered.eq(0)
        with m.If(self.opening):
            m.d.sync += [opened.eq(1), refused.eq(0)]
        was_refused = block.reg(bus.refused, "was_refused")
        with m.If(done & was_refused):
            m.d.sync += refused.eq(1)
        with m.Elif(done):
            m.d.sync += [answered.eq(1), expected.eq(expected + 1)]
        flags = flags | {Flag.ANSWERED: answered, Flag.REFUSED: refused, Flag.OPENED: opened}
        with m.If(between & ~bus.valid):
            m.d.sync += [
                Cat(body.address, body.kind).eq(one_of((v, f.value) for f, v in flags.items())),
                body.sequence.eq(expected),
            ]

    @staticmethod
    def _frames(
        block: Block, uart: Any, body: Value, occupied: Value
    ) -> tuple[Value, Value, Value]:
        """Whether an undamaged frame ends on this clock, none has begun, and `body` shifts."""
        m, toggle = block.m, Signal(name="toggle")
        m.submodules.synchroniser = FFSynchronizer(uart.toggle, toggle)
        arrived = toggle ^ block.reg(toggle, "toggled")
        bit, first = block.reg(uart.bit, "bit"), block.reg(uart.first, "first")
        count = Signal(range(_IGNORED + 1))
        between, in_body = count == 0, (count != 0) & (count <= BODY_BYTES)

        begins = block.reg(arrived & first, "begins")
        carries = block.reg(arrived & ~first, "carries")
        shifts = block.reg(arrived & ~first & in_body, "shifts")
        with m.If(begins & bit):
            m.d.sync += count.eq(0)
        with m.Elif(begins):
            m.d.sync += count.eq(Mux(occupied | (count == _IGNORED), _IGNORED, count + 1))
        with m.If(shifts):
            m.d.sync += body.eq(Cat(body[1:], bit))

        m.submodules.received = received = link.TO_BOARD.check.create()
        m.submodules.sent = sent = link.TO_HOST.check.create()
        # A check that is fed its own top bit only shifts. An ignored frame gets a wrong one.
        reply = Mux(in_body, body[0], sent.crc[-1]) | between | (count == _IGNORED)
        m.d.comb += [uart.reply.eq(reply), received.data.eq(bit), sent.data.eq(reply)]
        for check in (received, sent):
            m.d.comb += [check.start.eq(between), check.valid.eq(carries & ~between)]
        fits = block.reg(received.match_detected & (count == FRAME_BYTES), "fits")
        return begins & bit & fits, between, shifts
