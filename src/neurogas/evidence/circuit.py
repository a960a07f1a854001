"""A circuit of AND gates and flip-flops that start at 0, as in the AIGER format.

A literal is twice the number of a signal, plus 1 for its opposite. Signal 0 is false.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import islice

FALSE, TRUE = 0, 1
Ports = dict[str, list[int]]


class Circuit:
    def __init__(self) -> None:
        self._signals = 0
        #: Each flip-flop's literal, and the one that it takes.
        self.flip_flops: dict[int, int] = {}
        #: The literal of each gate, by its operands. A gate comes after those that it reads.
        self.gates: dict[tuple[int, int], int] = {}

    def signal(self) -> int:
        """An input, unless it is made a flip-flop."""
        self._signals += 1
        return 2 * self._signals

    def both(self, a: int, b: int) -> int:
        """Equal logic gets the same literal."""
        a, b = sorted((a, b))
        if a == FALSE or a == b ^ 1:
            return FALSE
        if a in (TRUE, b):
            return b
        if (a, b) not in self.gates:
            self.gates[a, b] = self.signal()
        return self.gates[a, b]

    def any(self, literals: Iterable[int]) -> int:
        return reduce(self.both, (literal ^ 1 for literal in literals), TRUE) ^ 1

    def choice(self, condition: int, a: int, b: int) -> int:
        return self.any([self.both(condition, a), self.both(condition ^ 1, b)])

    def differ(self, a: int, b: int) -> int:
        return self.choice(a, b ^ 1, b)

    def as_blif(self, output: int) -> str:
        made = {FALSE, *self.flip_flops, *self.gates.values()}
        inputs = (f"n{n}" for n in range(1, self._signals + 1) if 2 * n not in made)
        lines = [".model miter", f".inputs {' '.join(inputs)}", ".outputs out", ".names n0"]

        def gate(name: str, *operands: int) -> None:
            lines.append(f".names {' '.join(f'n{x // 2}' for x in operands)} {name}")
            lines.append(f"{''.join(str(1 - x % 2) for x in operands)} 1")

        for operands, literal in self.gates.items():
            gate(f"n{literal // 2}", *operands)
        for literal, taken in self.flip_flops.items():
            gate(f"d{literal // 2}", taken)
            lines.append(f".latch d{literal // 2} n{literal // 2} 0")
        gate("out", output)
        return "\n".join([*lines, ".end\n"])


class Netlist:
    """What Yosys's `write_aiger -ascii -zinit -map` wrote."""

    def __init__(self, aiger: str, names: str) -> None:
        header, *body = aiger.splitlines()
        rows = (list(map(int, line.split())) for line in body)
        inputs, flip_flops, outputs, self._gates = (
            list(islice(rows, int(count))) for count in header.split()[2:6]
        )
        self.flip_flops = {row[0]: row[1] for row in flip_flops}
        bits: dict[str, dict[str, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
        for kind, index, bit, name in map(str.split, names.splitlines()):
            if kind in ("input", "output"):
                bits[kind][name][int(bit)] = (inputs if kind == "input" else outputs)[int(index)][0]
        self.inputs, self.outputs = (
            {name: [port[bit] for bit in sorted(port)] for name, port in bits[kind].items()}
            for kind in ("input", "output")
        )

    def copy(
        self, circuit: Circuit, inputs: Ports, state: Mapping[int, int]
    ) -> tuple[Ports, dict[int, int]]:
        """Builds its logic on those inputs and flip-flops. Gives the outputs and the next state."""
        known = {FALSE: FALSE, **state}
        for name, port in self.inputs.items():
            known.update(zip(port, inputs[name], strict=True))

        def copied(literal: int) -> int:
            return known[literal & ~1] ^ literal & 1

        for literal, a, b in self._gates:
            known[literal] = circuit.both(copied(a), copied(b))
        outputs = {name: [*map(copied, port)] for name, port in self.outputs.items()}
        return outputs, {literal: copied(taken) for literal, taken in self.flip_flops.items()}
