"""A module with the pipeline parts that every block of the core is built from.

A value is *held at* an offset when it stays the same for the whole slot that starts there. Data
registers have no reset and no stall: one signal that reached them all would set the clock rate.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import add, or_
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from neurogas.golden.config import Config
from neurogas.golden.pipeline import FAN, Pipeline, broadcast_depth, gather_depth
from neurogas.hdl.slots import Slots

#: A delay with at least this many clocks, and this many bits in all, goes into a RAM.
RAM_DELAY_CLOCKS, RAM_DELAY_BITS = 4, 128
#: From this depth a memory is worth a block RAM, whose slow output wants a register of its own.
BLOCK_RAM_DEPTH = 64


def ram_depth(words: int) -> int:
    return 1 << max(1, (words - 1).bit_length())


def delay_is_ram(width: int, clocks: int, lanes: int) -> bool:
    return clocks >= RAM_DELAY_CLOCKS and clocks * width * min(FAN, lanes) >= RAM_DELAY_BITS


def groups(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def balanced(combine: Callable[[Any, Any], Any], values: Sequence[Any]) -> Any:
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    return combine(balanced(combine, values[:half]), balanced(combine, values[half:]))


def one_of(choices: Iterable[tuple[Any, Any]]) -> Value:
    """The value whose condition holds, or zero. At most one may hold."""
    return reduce(or_, (Mux(condition, value, 0) for condition, value in choices), Const(0))


def times(value: Value, factor: int) -> Value:
    """A product by shifts and adds, so that no tool spends a multiplier on it."""
    return reduce(add, (value << bit for bit in range(factor.bit_length()) if factor >> bit & 1))


class Block:
    def __init__(self, config: Config, slots: Slots) -> None:
        self.m = Module()
        self.config = config
        self.pipeline = Pipeline(config)
        self.slots = slots

    def child(self, name: str) -> Block:
        block = Block(self.config, self.slots)
        self.m.submodules[name] = block.m
        return block

    def wire(self, value: Any, name: str) -> Any:
        """Names `value`, so that its logic is built once however often it is used."""
        signal = Signal(Value.cast(value).shape(), name=name)
        self.m.d.comb += signal.eq(value)
        return signal

    def reg(
        self, value: Any, name: str, clocks: int = 1, *, enable: Any = None, reset: bool = False
    ) -> Any:
        for _ in range(clocks):
            shape = value.shape() if hasattr(value, "shape") else Value.cast(value).shape()
            register = Signal(shape, name=name, reset_less=not reset)
            if enable is None or isinstance(enable, Const):
                self.m.d.sync += register.eq(value)
            else:
                with self.m.If(enable):
                    self.m.d.sync += register.eq(value)
            value = register
        return value

    def capture(self, value: Any, offset: int, name: str, *, reset: bool = False) -> Any:
        """What `value` is on the clock at `offset`, held at `offset` + 1."""
        return self.reg(value, name, enable=self.slots.first(offset), reset=reset)

    def at(self, value: Any, held: int, offset: int, name: str, *, reset: bool = False) -> Any:
        """A value held at `held`, kept just long enough to be right on the clock at `offset`."""
        assert offset >= held
        for _ in range((offset - held) // self.config.fold):
            value = self.capture(value, held - 1, name, reset=reset)
        return value

    def hold(self, value: Any, held: int, offset: int, name: str, *, reset: bool = False) -> Any:
        """A value held at `held`, held again at `offset`."""
        if offset == held:
            return value
        last = self.at(value, held, offset - 1, name, reset=reset)
        return self.capture(last, offset - 1, name, reset=reset)

    def memory(self, name: str, width: int, depth: int, *, reads_own_write: bool = False) -> Any:
        """A RAM whose depth is rounded up to fill its address.

        Nothing may use a read of the word being written, unless `reads_own_write`: then it gets
        the old word. Only one port's worth of that is native to block RAMs.
        """
        attrs: dict[str, Any] = {} if reads_own_write else {"no_rw_check": 1}
        depth = ram_depth(depth)
        if depth >= BLOCK_RAM_DEPTH:
            attrs["ram_style"] = "block"
        memory = self.m.submodules[name] = Memory(shape=width, depth=depth, init=[], attrs=attrs)
        return memory

    def ram(self, name: str, depth: int, write: tuple[Any, Any, Any], read: Any) -> Value:
        """Takes (enable, address, word) to write; gives the word at `read` a clock later."""
        enable, address, word = write
        memory = self.memory(name, len(word), depth, reads_own_write=read is address)
        writer = memory.write_port()
        reader = memory.read_port()
        self.m.d.comb += [
            writer.en.eq(enable),
            writer.addr.eq(address),
            writer.data.eq(word),
            reader.addr.eq(read),
        ]
        return reader.data

    def delay_each(self, values: Sequence[Value], clocks: int, name: str) -> list[Value]:
        """One value for each lane, `clocks` later. Neighbouring lanes share a RAM."""
        width = len(values[0])
        if not delay_is_ram(width, clocks, len(values)):
            return [self.reg(value, f"{name}_{i}", clocks) for i, value in enumerate(values)]
        after = int(clocks > BLOCK_RAM_DEPTH // 2)
        in_ram = clocks - after
        delayed = []
        for i, group in enumerate(groups(values, FAN)):
            head = Signal(range(in_ram), name=f"{name}_head_{i}", reset_less=True)
            self.m.d.sync += head.eq(head + 1)
            tail = self.reg((head + 2 - in_ram)[: len(head)], f"{name}_tail_{i}")
            word = self.ram(f"{name}_{i}", in_ram, (1, head, Cat(group)), tail)
            word = self.reg(word, f"{name}_{i}", after)
            delayed += [word[k * width : (k + 1) * width] for k in range(len(group))]
        return delayed

    def rings(
        self, heads: Sequence[Signal], tails: Sequence[Value], clocks: int, name: str
    ) -> None:
        """Close each lane's loop. Its nodes go round once a slot, so nothing needs an address."""
        tails = [tail[: len(head)] for head, tail in zip(heads, tails, strict=True)]
        for head, back in zip(heads, self.delay_each(tails, clocks, name), strict=True):
            self.m.d.comb += head.eq(back)

    def copy(self, value: Any, name: str) -> Any:
        """A register in a module of its own, where synthesis can be told not to merge it."""
        return self.child(f"fanout_{name}").reg(value, "copy")

    def broadcast(self, value: Any, loads: int, name: str, fan: int = FAN) -> list[Any]:
        """`value` for each of `loads`, `broadcast_depth(loads)` clocks later."""
        copies, served = [value], loads
        for level in reversed(range(broadcast_depth(loads))):
            size = fan * FAN**level
            copies = [
                self.copy(copies[first // served], f"{name}_{level}_{first // size}")
                for first in range(0, loads, size)
            ]
            served = size
        return [copies[load // served] for load in range(loads)]

    def to_lanes(self, value: Any, name: str, fan: int = FAN) -> list[Any]:
        return self.broadcast(value, self.config.built_lanes, name, fan)

    def gather(
        self, values: Sequence[Value], combine: Callable[[Any, Any], Any], bits: int, name: str
    ) -> Value:
        """All `values` combined, `gather_depth(len(values))` clocks later."""
        for level in range(gather_depth(len(values))):
            values = [
                self.reg(balanced(combine, group)[:bits], f"{name}_{level}_{i}")
                for i, group in enumerate(groups(values, FAN))
            ]
        return values[0]

    def total(self, terms: Sequence[Value], bits: int, name: str) -> Value:
        """Their sum, a clock later for each level of a tree of pairs."""
        while len(terms) > 1:
            terms = [self.reg(sum(pair[1:], pair[0])[:bits], name) for pair in groups(terms, 2)]
        return terms[0]

    def look_up(self, table: Sequence[int], addresses: Sequence[Value], name: str) -> list[Value]:
        """The entry at each address, two clocks later. Two share a ROM, through its two ports."""
        depth, words = ram_depth(len(table)), []
        attrs = {"rom_style": "block"} if depth >= BLOCK_RAM_DEPTH else {}
        for i, couple in enumerate(groups(addresses, 2)):
            rom = Memory(shape=max(table).bit_length(), depth=depth, init=table, attrs=attrs)
            self.m.submodules[f"{name}_table_{i}"] = rom
            for address in couple:
                port = rom.read_port()
                self.m.d.comb += port.addr.eq(address)
                words.append(self.reg(port.data, f"{name}_{i}"))
        return words

    def pick(self, values: Sequence[Value], selected: Sequence[Value], name: str) -> Value:
        """The selected value or zero, a clock later than `gather`. Two gates fill a LUT."""
        pairs = [
            self.reg(one_of(pair), f"{name}_{i}")
            for i, pair in enumerate(groups(list(zip(selected, values, strict=True)), 2))
        ]
        early = gather_depth(len(values)) - gather_depth(len(pairs))
        return self.reg(self.gather(pairs, or_, len(values[0]), name), name, early)

    def lane_base(self, node: Value, offset: int) -> Value:
        """Equals a lane's first node on just the clock on which that lane has `node`."""
        return (node - self.slots.step(offset))[: self.config.index_bits]
