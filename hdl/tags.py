"""Each node's class and pin, which only the host or its seed sets."""

from typing import Any, NamedTuple

from amaranth import Value

from neurogas.golden.registers import tags
from neurogas.hdl.block import Block
from neurogas.hdl.layouts import tags_layout
from neurogas.hdl.registers import Registers


class OfWinner(NamedTuple):
    """What a core does not have is `None`."""

    #: Two clocks after the order.
    pin: Value | None = None
    #: Its class is not its pattern's. Held three clocks after the order.
    repels: Value | None = None


def keep_tags(
    block: Block, registers: Registers, order: Any, seeding: Value, label: Value | None
) -> OfWinner:
    """While `seeding`, the window takes `label`, which is that of the last pattern."""
    m, config = block.m, block.config
    word = block.ram("of_nodes", config.capacity, (order.set_tags, order.a, order.tags), order.a)
    stored = block.reg(tags_layout(config)(word), "stored")
    reading = block.reg(order.read_tags, "reading", 2)
    for name in tags(config):
        with m.If(reading):
            m.d.sync += registers[name].eq(stored[name])
        with m.If(seeding):
            m.d.sync += registers[name].eq(label if name == "label" else 0)
        registers.own(m, name)
    repels = None
    if config.has_labels:
        repels = block.reg(stored.label != block.reg(order.label, "label", 2), "repels")
    return OfWinner(stored.pin if config.pins else None, repels)
