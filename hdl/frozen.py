"""A core that only finds winners, in a net that is fixed when it is generated."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Value
from amaranth.lib.memory import Memory

from neurogas.golden.config import Config, packed
from neurogas.golden.device import Node
from neurogas.hdl import outlet
from neurogas.hdl.block import Block, groups
from neurogas.hdl.layouts import CorePorts
from neurogas.hdl.search import distances, search
from neurogas.hdl.slots import Slots


class FrozenCore(CorePorts):
    """Has the ports, rate and latency of `Core`. Winners are positions in `nodes`, and the bus
    refuses every access."""

    def __init__(self, config: Config, nodes: Sequence[Node]) -> None:
        super().__init__(config)
        self._nodes = nodes

    def elaborate(self, platform: object) -> Module:
        slots = Slots(self.config.fold)
        top = Block(self.config, slots)
        m, patterns, pipeline = top.m, self.patterns, top.pipeline
        m.submodules.slots = slots.m

        accepted, delivered = (
            patterns.valid & patterns.ready,
            self.winners.valid & self.winners.ready,
        )
        room, empty = outlet.book(top, pipeline.winner_credits, accepted, delivered)
        running = top.reg(1, "running", reset=True)
        m.d.comb += [
            patterns.ready.eq(slots.first(0) & room & running),
            self.idle.eq(empty),
            self.bus.refused.eq(1),
        ]
        m.d.sync += self.bus.ready.eq(self.bus.valid & ~self.bus.ready)

        x = top.capture(patterns.payload.x.as_value(), 0, "x")
        searching = top.child("search")
        keys = distances(searching.child("distances"), x, *self._lanes(top.child("nodes")))
        winners = search(searching, keys)
        outlet.deliver(top, winners, top.capture(accepted, 0, "taken", reset=True), self.winners)
        return m

    def _lanes(self, block: Block) -> tuple[list[Value], list[Value]]:
        """Each lane's weights, and whether they are a node's, from `Pipeline.weights`."""
        config, pipeline = self.config, block.pipeline
        bits = config.input_bits
        words = [
            1 | packed((w >> config.fraction_bits for w in node.weights), bits) << 1
            for node in self._nodes
        ]
        words += [0] * (config.capacity - len(words))
        width = 1 + config.dimensions * bits
        entries: list[Value] = [Const(word, width) for word in words]
        if config.fold > 1:
            step = block.slots.step(pipeline.weights - pipeline.to_lanes - 2)
            steps, entries = block.to_lanes(step, "step"), []
            for lane, contents in enumerate(groups(words, config.fold)):
                rom = Memory(shape=width, depth=1 << len(step), init=contents)
                block.m.submodules[f"lane_{lane}"] = rom
                port = rom.read_port()
                block.m.d.comb += port.addr.eq(steps[lane])
                entries.append(block.reg(port.data, f"node_{lane}"))
        fraction = Const(0, config.fraction_bits)
        weights = [
            Cat(Cat(fraction, entry[1:].word_select(k, bits)) for k in range(config.dimensions))
            for entry in entries
        ]
        return weights, [entry[0] for entry in entries]
