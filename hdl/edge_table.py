"""Steps 2, 5 and 6 with an entry for every pair of nodes: all of a node's edges in one slot.

An edge ages when either end wins. So nodes count their wins, and an entry stores the sum of its
ends' counts at which the edge expires. Ageing then writes nothing, and only the two winners'
lanes write at all. The counts wrap, so sweeps erase expired entries before they look young again.
"""

from operator import add
from typing import Any, NamedTuple

from amaranth import Cat, Const, Mux, Signal, Value
from amaranth.lib import data

from neurogas.hdl.block import Block, times
from neurogas.hdl.layouts import EdgeView, Rows
from neurogas.hdl.ledger import Ledger


class _Entry(NamedTuple):
    """What one lane found, three clocks after its address."""

    live: Value
    #: Negative once expired.
    life: Value
    is_b: Value


def edge_table(block: Block, order: Any, ages: Value, life: Value) -> tuple[Rows | None, EdgeView]:
    """`ages` is `order.learn`, unless edges have stopped ageing. Only a growing net needs rows."""
    config, pipeline = block.config, block.pipeline
    offset = pipeline.order
    requests = block.to_lanes(_request(block, order, ages), "request")
    entries = (
        _aged(block, order, ages, life, requests)
        if config.ages
        else _ageless(block, order, requests)
    )
    view = block.pick([Cat(e.live, e.life) for e in entries], [e.is_b for e in entries], "view")
    edges = EdgeView(view[0], None, view[1:])
    if not config.grows:
        return None, edges
    flags = Cat(order.edit, order.keep, ages)
    actions = block.to_lanes(block.hold(flags, offset, offset + 7, "action"), "action")
    return _rows(block, entries, actions), edges


class _Access(NamedTuple):
    is_a: Value
    is_b: Value
    edits_a: Value
    #: Three clocks later.
    stored: Value


def _access(block: Block, lane: int, request: Any, entry: Value, erase: Value | None) -> _Access:
    """Reads a's entry in the lane's column. The two ends of an edit write `entry`."""
    config, name = block.config, f"lane_{lane}"
    is_a = block.wire(request.base_a == lane * config.fold, f"{name}_is_a")
    is_b = block.wire(request.base_b == lane * config.fold, f"{name}_is_b")
    edits_a = is_a & request.edit
    writes = request.edit & (is_a | is_b) | request.clear
    writes = writes if erase is None else writes | request.erase & erase
    address = block.reg(Mux(edits_a, request.address_b, request.address_a), f"{name}_address")
    write = (block.reg(writes, f"{name}_write"), address, entry)
    stored = block.ram(name, config.capacity * config.fold, write, address)
    return _Access(is_a, is_b, edits_a, block.reg(stored, f"{name}_stored"))


def _ageless(block: Block, order: Any, requests: list[Any]) -> list[_Entry]:
    """An entry is one bit."""
    offset, entries = block.pipeline.order, []
    keeps = block.to_lanes(block.hold(order.keep, offset, offset + 4, "keep"), "keep")
    for lane, request in enumerate(requests):
        _, is_b, edits_a, stored = _access(block, lane, request, keeps[lane], None)
        live = block.reg(stored & ~block.reg(edits_a, f"own_{lane}", 3), f"live_{lane}")
        entries.append(_Entry(live, Const(0, 0), block.reg(is_b, f"is_b_{lane}", 4)))
    return entries


def _aged(block: Block, order: Any, ages: Value, life: Value, requests: list[Any]) -> list[_Entry]:
    config, lanes = block.config, range(len(requests))
    expiries, wins_of_a = _stamps(block.child("wins"), order, ages, life)

    wins = [Signal(config.stamp_bits, name=f"wins_{lane}") for lane in lanes]
    expired = [Signal(name=f"expired_{lane}") for lane in lanes]
    # Each expired flag waits for the write that its sweep makes.
    to_erase = block.delay_each(expired, block.pipeline.sweep_gap * config.fold - 4, "to_erase")
    entries, counted = [], []
    for lane, request in enumerate(requests):
        name = f"lane_{lane}"
        is_a, is_b, edits_a, stored = _access(block, lane, request, expiries[lane], to_erase[lane])
        own, won, wiped = block.reg(
            Cat(edits_a, is_a & request.learn, is_a & request.clear), f"{name}_role", 2
        )
        counted.append(Mux(wiped, 0, Mux(won, wins[lane] + 1, wins[lane])))
        now = block.reg((wins[lane] + wins_of_a[lane])[: config.stamp_bits], f"{name}_now")
        left = block.reg((stored[:-1] - now)[: config.stamp_bits], f"{name}_left")
        present = block.reg(stored[-1] & ~block.reg(own, f"{name}_own"), f"{name}_present")
        block.m.d.comb += expired[lane].eq(left[-1])
        is_b = block.reg(is_b, f"{name}_b", 4)
        entries.append(_Entry(present & ~left[-1], left[: config.age_bits], is_b))
    block.rings(wins, counted, config.fold, "win_ring")
    return entries


def _request(block: Block, order: Any, ages: Value) -> Any:
    """What the lanes need to find their entry, three clocks after the order."""
    config, offset = block.config, block.pipeline.order
    gap = offset + block.pipeline.sweep_gap * config.fold
    erase, a = Const(0), order.a
    if config.ages:
        erase = block.at(order.sweep, offset, gap, "erase")
        a = Mux(erase, block.at(order.a, offset, gap, "swept"), order.a)
    a = block.reg(a, "a")
    b = block.reg(order.b, "b")
    flags = Cat(order.edit, ages, order.clear, erase)
    probe = block.hold(order.probe, offset, offset + 2, "probe")

    address_bits = (config.capacity * config.fold - 1).bit_length()
    fields = {"edit": 1, "learn": 1, "clear": 1, "erase": 1}
    layout = {name: data.Field(1, bit) for bit, name in enumerate(fields)}
    parts, size = [block.hold(flags, offset, offset + 2, "flags")], len(fields)
    for name, node in (("a", a), ("b", b)):
        held = block.reg(node, name)
        base = block.lane_base(held, offset + 2)
        layout[f"base_{name}"] = layout[f"address_{name}"] = data.Field(len(base), size)
        parts.append(Mux(probe, held, base) if name == "b" else base)
        size += len(base)
        # Without folding, a node is its own address.
        if config.fold > 1:
            row = block.reg(times(node, config.fold)[:address_bits], f"row_{name}")
            layout[f"address_{name}"] = data.Field(address_bits, size)
            parts.append((row + block.slots.step(offset + 2))[:address_bits])
            size += address_bits
    return block.reg(data.FlexibleLayout(size, layout)(Cat(parts)), "request")


def _stamps(block: Block, order: Any, ages: Value, life: Value) -> tuple[list[Value], list[Value]]:
    """For each lane: the entry to write, with its address, and a's wins a clock later."""
    bits, offset = block.config.stamp_bits, block.pipeline.order
    ledger = Ledger(block, bits, [order.a, order.b], ages | order.clear, offset)
    of_a, of_b = ledger.values
    clear = block.at(order.clear, offset, offset + 2, "clear")
    block.m.d.comb += ledger.update.eq(Mux(clear, 0, of_a + 1))

    both = block.capture((of_a + of_b)[:bits], offset + 2, "both")
    late = block.at(Cat(life, order.keep), offset, offset + 3, "life")
    entry = block.capture(Cat((both + late[:-1])[:bits], late[-1]), offset + 3, "entry")
    of_a = block.hold(block.capture(of_a, offset + 2, "of_a"), offset + 3, offset + 5, "of_a")
    return block.to_lanes(entry, "entry"), block.to_lanes(of_a, "wins")


def _rows(block: Block, entries: list[_Entry], actions: list[Value]) -> Rows:
    config, pipeline = block.config, block.pipeline
    outcomes = []
    for lane, (entry, (edit, keep, learn)) in enumerate(zip(entries, actions, strict=True)):
        survives = entry.live & ~(learn & (entry.life == 0))
        outcome = Cat(edit & entry.live, edit & Mux(entry.is_b, keep, survives))
        outcomes.append(block.reg(outcome, f"outcome_{lane}"))

    known = pipeline.table_address + 4
    bits = config.list_length.bit_length()
    degree = block.gather([outcome[1] for outcome in outcomes], add, bits, "degree")
    if config.fold > 1:
        start = pipeline.order + known + pipeline.from_lanes
        total = Signal(bits, reset_less=True)
        block.m.d.sync += total.eq(Mux(block.slots.first(start), 0, total) + degree)
        degree = block.capture(total, start, "degree")
    outcomes = block.delay_each(outcomes, pipeline.rows - known, "outcome_delay")
    was, stays = ([outcome[bit] for outcome in outcomes] for bit in range(2))
    return Rows(was, stays, block.to_lanes(degree, "degree"))
