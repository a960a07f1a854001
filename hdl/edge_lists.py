"""Steps 2, 5 and 6 with a short list of neighbours for each node.

List position p of all nodes is one RAM, a bank. An edge takes the same position at both its ends,
so a bank holds at most one edge of the winner, and all banks age theirs at once with two writes.
"""

from operator import add, or_
from typing import Any, NamedTuple

from amaranth import Cat, Mux, Signal, Value
from amaranth.lib import data

from neurogas.golden.pipeline import gather_depth
from neurogas.hdl.block import Block, balanced, groups
from neurogas.hdl.layouts import EdgeView, Rows
from neurogas.hdl.registers import Registers

#: Clocks after a bank has the order: it knows if it holds the ordered edge; it has its outcome.
TARGETED, DECIDED = 7, 8
#: Banks whose matches one register combines.
BANKS_PER_STAGE = 8


class _Outcome(NamedTuple):
    partner: Value
    was: Value
    stays: Value


class _Bank:
    """Reads the entries of a and b, and later writes those of a and of its partner."""

    def __init__(self, block: Block, name: str, request: Any, life: Value) -> None:
        config = block.config
        layout = data.StructLayout(
            {"used": 1, "partner": config.index_bits, "life": config.age_bits}
        )
        #: Whether the ordered edge is, or is to be, in this bank.
        self.target = Signal(name=f"{name}_target")
        writing = Signal(name=f"{name}_writing", reset_less=True)
        node = Signal(config.index_bits, name=f"{name}_node", reset_less=True)
        written = Signal(layout, name=f"{name}_written", reset_less=True)
        word = block.ram(name, config.nodes, (writing, node, written.as_value()), request.read)

        self.entry = entry = block.reg(layout(word), f"{name}_entry", enable=request.has_a)
        self.holds = block.reg(entry.used & (entry.partner == request.b), f"{name}_holds")
        self.free = block.reg(~entry.used & ~block.reg(word[0], f"{name}_at_b"), f"{name}_free")

        expires = request.learn & block.reg(entry.life == 0, f"{name}_last")
        stays = Mux(self.target, request.keep, entry.used & ~expires & ~request.clear)
        partner = Mux(self.target, request.b, entry.partner)
        changes = self.target | request.learn & entry.used
        was = block.reg(entry.used & request.edit, f"{name}_was")
        again = block.reg(changes & request.decides, f"{name}_again")
        with block.m.If(request.decides):
            block.m.d.sync += [
                writing.eq(changes | request.clear),
                node.eq(request.a),
                written.used.eq(stays),
                written.partner.eq(partner),
                written.life.eq(Mux(self.target, life, entry.life - 1)),
            ]
        with block.m.Else():
            # The same edge from its other end.
            block.m.d.sync += [
                writing.eq(again),
                node.eq(written.partner),
                written.partner.eq(node),
            ]
        self.outcome = _Outcome(
            written.partner, was, written.used & block.reg(request.edit, "edit")
        )


def edge_lists(
    block: Block, registers: Registers, order: Any, ages: Value, life: Value, position: Value
) -> tuple[Rows | None, EdgeView]:
    """As `edge_table`."""
    config, pipeline, slots = block.config, block.pipeline, block.slots
    offset, count = pipeline.order, config.list_length
    start = offset + pipeline.to_banks

    fields = {
        "read": Mux(slots.first(offset), order.a, order.b),
        "has_a": slots.first(offset + 1),
        "decides": slots.first(offset + TARGETED),
        **{name: order[name] for name in ("a", "b", "edit", "keep")},
        "learn": ages,
        "clear": order.clear,
    }
    layout = data.StructLayout({name: len(value) for name, value in fields.items()})
    requests = block.broadcast(layout(Cat(fields.values())), count, "request")
    fresh = block.reg((life - ages)[: config.age_bits], "fresh_life")
    lives = block.broadcast(fresh, count, "life")
    banks = [_Bank(block, f"bank_{p}", requests[p], lives[p]) for p in range(count)]

    # A new edge takes the first position that is free at both ends.
    holds = Cat(bank.holds for bank in banks)
    allowed = block.reg(Cat(position <= p for p in range(count)), "allowed")
    free = block.capture(Cat(bank.free for bank in banks) & allowed, start + 4, "free")
    is_new = block.reg(order.keep & ~holds.any(), "is_new")
    first_free = block.reg(Mux(is_new, free & -free, 0)[:count], "first_free")
    targets = block.reg(Mux(order.edit, holds | first_free, 0), "targets")
    block.m.d.comb += [bank.target.eq(target) for bank, target in zip(banks, targets, strict=True)]

    no_room = block.capture(is_new & ~free.any(), start + 5, "no_room")
    given_up = registers.own(block.m, "given_up")
    with block.m.If(no_room & slots.first(start + 6) & ~block.reg(given_up.all(), "most")):
        block.m.d.sync += given_up.eq(given_up + 1)
    # The second winner moves even so, as a neighbour whose degree does not change.
    spurned = block.reg(no_room & order.learn, "spurned")
    outcomes = [bank.outcome for bank in banks] + [_Outcome(order.b, spurned, spurned)]
    outcomes[-1] = _Outcome(*(block.reg(value, "second") for value in outcomes[-1]))

    shown = block.reg((order.b + slots.step(offset))[: config.index_bits], "shown")
    selected = [
        block.reg(copy == p, f"shown_{p}")
        for p, copy in enumerate(block.broadcast(shown, count, "shown"))
    ]
    entry = banks[0].entry.shape()(
        block.pick([b.entry.as_value() for b in banks], selected, "view")
    )
    rows = _rows(block.child("crossbar"), outcomes, start + DECIDED) if config.grows else None
    return rows, EdgeView(entry.used, entry.partner, entry.life)


def _rows(block: Block, outcomes: list[_Outcome], offset: int) -> Rows:
    """Spread the outcomes, right on the clock at `offset`, over the lanes' nodes."""
    config, pipeline, first = block.config, block.pipeline, block.slots.first(offset)
    due, low_bits = pipeline.order + pipeline.rows, config.index_bits // 2
    bases = [divmod(lane * config.fold, 2**low_bits) for lane in range(config.built_lanes)]

    # Decoding the two halves of an index apart leaves one AND for each bank and lane.
    decoded = []
    for i, outcome in enumerate(outcomes):
        kept = Signal(config.index_bits, name=f"base_{i}", reset_less=True)
        block.m.d.sync += kept.eq(Mux(first, outcome.partner, kept - 1))
        flags = block.capture(Cat(outcome.was, outcome.stays), offset, f"flags_{i}")
        highs = {
            high: block.reg(Mux(kept[low_bits:] == high, flags, 0), f"high_{i}_{high}")
            for high in sorted({high for high, _ in bases})
        }
        lows = {
            low: block.reg(kept[:low_bits] == low, f"low_{i}_{low}")
            for low in sorted({low for _, low in bases})
        }
        decoded.append((highs, lows))

    planes = []
    for lane, (high, low) in enumerate(bases):
        matches = [highs[high] & lows[low].replicate(2) for highs, lows in decoded]
        partial = [
            block.reg(balanced(or_, group), f"some_{lane}")
            for group in groups(matches, BANKS_PER_STAGE)
        ]
        planes.append(block.reg(balanced(or_, partial), f"row_{lane}", due - offset - 3))

    stays = [outcome.stays for outcome in outcomes[:-1]]
    counted = offset + gather_depth(len(stays))
    degree = block.capture(
        block.gather(stays, add, len(stays).bit_length(), "n"), counted, "degree"
    )
    degree = block.hold(degree, counted + 1, due - pipeline.to_lanes, "degree")
    was, stays = ([plane[bit] for plane in planes] for bit in range(2))
    return Rows(was, stays, block.to_lanes(degree, "degree"))
