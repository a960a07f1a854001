"""Mutation testing: break one gate or flip-flop of a core, and see whether `verify` notices."""

import json
import math
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from joblib import Parallel, delayed

from neurogas.errors import ToolError
from neurogas.evidence.circuit import Netlist
from neurogas.evidence.equivalence import is_harmless
from neurogas.golden import Config
from neurogas.hdl.export import verilog
from neurogas.sim import icarus
from neurogas.sim.pins import vectors
from neurogas.sim.scenario import Scenario
from neurogas.sim.verify import Verdict, default_patterns, run_bench
from neurogas.tools import run_yosys

_narrow = partial(
    Config,
    nodes=6,
    input_bits=4,
    fraction_bits=4,
    rate_shifts=(2, 4),
    max_lag=31,
    age_bits=3,
    stamp_bits=5,
    error_headroom=7,
)
#: Between them they have every block of the bare core.
CORES = {
    "gng": _narrow(multipliers=4),
    "gng, lists": _narrow(nodes=10, lanes=1, neighbours=3, max_lag=7),
    "gng-u": _narrow(algorithm="gng-u", lanes=3, real_time=True),
    "ng": _narrow(algorithm="ng", lanes=3),
    "gcs": _narrow(algorithm="gcs"),
    "som": _narrow(algorithm="som", grid="hexagonal", pins=True),
    "competitive": _narrow(algorithm="competitive", nodes=4, adaptive=True, max_lag=7),
    "lvq": _narrow(algorithm="lvq", nodes=4, multipliers=0, soft_squares="table"),
}
#: As gates, because the Verilog's words have bits that lead nowhere.
_TO_GATES = """\
read_verilog core.v
synth -flatten -noalumacc -top neurogas -run :fine
opt -full
techmap
opt -full
abc
opt -full -purge
setundef -zero -init -params
write_rtlil right.il
mutate -list {count} -seed {seed} -o mutations.ys t:$_*
write_json right.json
"""
_TO_VERILOG = "splitnets\nwrite_verilog -noattr mutants.v"
TO_AIGER = """\
memory_map
techmap
opt_expr
dffunmap
setundef -undriven -init -zero
aigmap
opt_clean
write_aiger -ascii -zinit -map map aag
"""
_CLOCK = "-port C "
_MUTANT_BITS = 16

Fate = Literal["caught", "harmless", "survived"]


class Mutant(NamedTuple):
    #: The Yosys command that makes it, and the signal that it changes if that has a name.
    mutation: str
    signal: str | None
    fate: Fate
    #: Until it was caught, or else of the whole bench.
    clocks: int


class Brood:
    """One netlist that is any of `count` mutants of a core, or as mutant 0 the right one."""

    def __init__(
        self, config: Config, count: int, seed: int, folder: Path, say: Callable[[str], None]
    ) -> None:
        (folder / "core.v").write_text(verilog(config), encoding="ascii")
        run_yosys(_TO_GATES.format(count=2 * count + 20, seed=seed + 1), folder)
        listed = (folder / "mutations.ys").read_text(encoding="ascii").splitlines()
        # A gate in a clock's way would race with the data, and so be caught even when it is off.
        self._mutations = [line for line in listed if _CLOCK not in line][:count]
        script = [f"{m} -ctrl mutant {_MUTANT_BITS} {n}" for n, m in enumerate(self._mutations, 1)]
        script += _start_values(self._mutations, folder / "right.json")
        run_yosys("\n".join(["read_rtlil right.il", *script, _TO_VERILOG, TO_AIGER]), folder)
        self._circuit = Netlist(*((folder / name).read_text("ascii") for name in ("aag", "map")))
        source = (folder / "mutants.v").read_text(encoding="ascii")
        self._design = icarus.compiled(source, "neurogas", folder, say)

        self._recording = folder / "vectors"
        # A folded core gets fewer patterns than from `verify`, since each takes longer.
        scenario = Scenario(config, 0, default_patterns(config) // math.isqrt(config.fold))
        with self._recording.open("w", encoding="ascii") as file:
            file.writelines(f"{json.dumps(one)}\n" for one in vectors(config, scenario.clocks()))

    def verdict(self, number: int) -> Verdict:
        inputs = sorted(self._circuit.inputs.keys() - {"mutant", "clk"})
        request = {"mutant": number, "inputs": inputs, "recording": str(self._recording)}
        return run_bench(self._design, "neurogas.evidence.mutant_bench", request)

    def is_harmless(self, number: int) -> bool:
        return is_harmless(self._circuit, number)

    def mutant(self, number: int) -> Mutant:
        verdict, mutation = self.verdict(number), self._mutations[number - 1]
        fate: Fate = "caught"
        if verdict.passed:
            fate = "harmless" if self.is_harmless(number) else "survived"
        named = re.search(r"-wire (\S+) -wirebit (\d+)", mutation)
        signal = f"{named[1]}[{named[2]}]" if named else None
        return Mutant(
            re.sub(r" -(wire|src) .*", "", mutation), signal, fate, verdict.cycles_checked
        )


def _start_values(mutations: list[str], netlist: Path) -> Iterator[str]:
    """`mutate` gives a flip-flop's output a new wire, and leaves its start value on the old one."""
    module = json.loads(netlist.read_bytes())["modules"]["neurogas"]
    values = {
        bit: value
        for net in module["netnames"].values()
        for bit, value in zip(net["bits"], net["attributes"].get("init", "")[::-1], strict=False)
        if value != "x"
    }
    for cell in re.findall(r"-cell (\S+) -port Q ", "\n".join(mutations)):
        [bit] = module["cells"][cell]["connections"]["Q"]
        yield f"setattr -set init 1'b{values[bit]} c:{cell} %co1:+[Q] w:* %i"


def mutants(
    config: Config, count: int, seed: int, jobs: int, say: Callable[[str], None]
) -> Iterator[Mutant]:
    with tempfile.TemporaryDirectory(prefix="neurogas-") as scratch:
        brood = Brood(config, count, seed, Path(scratch), say)
        # Otherwise every mutant would seem to be caught.
        if failure := brood.verdict(0).failure:
            raise ToolError(f"{config.algorithm} fails with no mutation: {failure}")
        parallel = Parallel(jobs, prefer="threads", return_as="generator")
        yield from parallel(delayed(brood.mutant)(number + 1) for number in range(count))
