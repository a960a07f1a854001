"""A number for each node in block RAM, which can be updated on every clock."""

from collections.abc import Sequence

from amaranth import Mux, Signal, Value

from neurogas.hdl.block import Block


class Ledger:
    """Two clocks after `nodes`, `values` are theirs with every earlier update included.

    If `write` is held with them at `offset`, `update` must have the first node's new value on that
    same clock.
    """

    def __init__(
        self, block: Block, bits: int, nodes: Sequence[Value], write: Value, offset: int
    ) -> None:
        fold = block.config.fold
        self.update = Signal(bits)
        #: The update, a clock later.
        result = self.result = block.reg(self.update, "result")
        node = block.at(nodes[0], offset, offset + 3, "written_node")
        writing = block.at(write, offset, offset + 3, "writing") & block.slots.first(offset + 3)

        self.values = []
        for port, wanted in enumerate(nodes):
            # Updates up to three clocks old have not reached the RAM.
            hits = {
                age: block.reg(
                    block.at(write, offset, offset + age, "wrote")
                    & (block.at(nodes[0], offset, offset + age, "wrote_node") == wanted),
                    f"hit_{age}",
                )
                for age in range(fold, 4, fold)
            }
            value = block.ram(f"copy_{port}", block.config.nodes, (writing, node, result), wanted)
            if 3 in hits:
                value = Mux(hits[3], block.reg(result, "previous"), value)
            if 2 in hits:
                value = Mux(hits[2], result, value)
            value = block.reg(value, "stored")
            if 1 in hits:
                value = block.wire(Mux(block.reg(hits[1], "hit_1"), result, value), "value")
            self.values.append(value)
