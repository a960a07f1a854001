"""Reads the net through the registers, and sends it as `golden.sampler.records` has it."""

from typing import Any

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from neurogas.golden.config import Config
from neurogas.golden.registers import DATA_BITS, EDGE_FIELDS, Command, register_map
from neurogas.golden.sampler import Kind
from neurogas.hdl.layouts import BUS, record_layout


class NetReader(wiring.Component):
    """`start` begins a net, whose last record carries `learnt` and `frame`.

    Each record takes one turn on the bus, which relies on no earlier turn. So a host can use the
    bus in between, and a reader that is not ready never keeps it waiting.
    """

    start: Signal
    learnt: Signal
    frame: Signal
    bus_is_free: Signal
    has_bus: Signal
    resting: Signal
    bus: Any
    records: Any

    def __init__(self, config: Config) -> None:
        self.config = config
        super().__init__(
            {
                "start": In(1),
                "learnt": In(DATA_BITS),
                "frame": In(DATA_BITS),
                "bus_is_free": In(1),
                "has_bus": Out(1),
                "resting": Out(1),
                "bus": Out(BUS),
                "records": Out(stream.Signature(record_layout(config))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, config, bus, record = Module(), self.config, self.bus, self.records.payload
        node, edge = Signal(range(config.nodes)), Signal(DATA_BITS, name="edge")
        low, width = EDGE_FIELDS["partner"]
        found = edge[EDGE_FIELDS["found"][0]]

        def state(name: str, following: str, when: Value) -> None:
            with m.State(name), m.If(when):
                m.next = following

        def turn(name: str, accesses: list[tuple[str, Any, Any]], following: str) -> None:
            """Each access is a register, the value to write or else where to put what is read."""
            with m.State(name), m.If(self.bus_is_free):
                m.d.sync += self.has_bus.eq(1)
                m.next = f"{name}_0"
            for index, (register, value, target) in enumerate(accesses):
                ends = index == len(accesses) - 1
                with m.State(f"{name}_{index}"):
                    m.d.sync += [
                        bus.valid.eq(~bus.ready),
                        bus.address.eq(register_map(config)[register].address),
                        bus.write.eq(value is not None),
                        bus.write_data.eq(0 if value is None else value),
                    ]
                    if target is not None:
                        m.d.sync += target.eq(bus.read_data)
                    with m.If(bus.ready):
                        m.d.sync += self.has_bus.eq(not ends)
                        m.next = following if ends else f"{name}_{index + 1}"

        alive = Signal()
        weights = [
            (f"weight_{axis}", None, record.words[axis][: config.weight_bits])
            for axis in range(config.dimensions)
        ]
        label = Signal(config.label_bits)
        weights += [("label", None, label)] * config.has_labels
        head = node | label << 16 if config.has_labels else node
        with m.FSM() as fsm:
            with m.State("rest"):
                m.d.sync += [node.eq(0), record.words.eq(0)]
                with m.If(self.start):
                    m.next = "node"

            reading = [("node", node, None), ("command", Command.READ_NODE, None)]
            turn("node", [*reading, ("alive", None, alive), *weights], "node_read")
            with m.State("node_read"):
                m.d.sync += [record.kind.eq(Kind.NODE), record.head.eq(head), edge.eq(0)]
                self._send_if(m, alive, "send")
            state("send", "edge" if config.has_edges else "next", self.records.ready)

            if config.has_edges:
                stepping = [reading[0], ("edge", edge, None), ("command", Command.NEXT_EDGE, None)]
                turn("edge", [*stepping, ("edge", None, edge)], "edge_read")
                with m.State("edge_read"):
                    m.d.sync += [
                        record.kind.eq(Kind.EDGE),
                        record.head.eq(node | edge[low : low + width] << 16),
                        record.words.eq(0),
                    ]
                    self._send_if(m, found, "send")

            with m.State("next"):
                m.d.sync += node.eq(node + 1)
                m.next = "node"
                with m.If(node == config.nodes - 1):
                    m.d.sync += [
                        record.kind.eq(Kind.END),
                        record.head.eq(self.learnt),
                        record.words.eq(Cat(self.frame)),
                    ]
                    m.next = "send_end"
            state("send_end", "rest", self.records.ready)

        m.d.comb += [
            self.resting.eq(fsm.ongoing("rest")),
            self.records.valid.eq(fsm.ongoing("send") | fsm.ongoing("send_end")),
        ]
        return m

    @staticmethod
    def _send_if(m: Module, present: Value, sending: str) -> None:
        with m.If(present):
            m.next = sending
        with m.Else():
            m.next = "next"
