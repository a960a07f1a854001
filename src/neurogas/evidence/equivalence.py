"""Prove that a mutant shows what the right core shows, on every clock.

Both start with all bits 0 and a reset. Any input may follow that holds an access until its reply.
Two whole cores side by side are too much for a model checker. So the mutant gets its own copy of
just the flip-flops near its fault, and the claim is that no difference ever passes them.
"""

import tempfile
from collections.abc import Set
from pathlib import Path

from neurogas.errors import ToolError
from neurogas.evidence.circuit import TRUE, Circuit, Netlist, Ports
from neurogas.tools import run_yosys

_ACCESS = ("bus_valid", "bus_address", "bus_write", "bus_write_data")
#: Outputs that mean nothing unless another is high.
_QUALIFIERS = {"winner": "winner_valid", "bus": "bus_ready"}
#: How many clocks from the fault are tried, and for how long each.
_CLOCKS, _SECONDS = 3, 10
#: Yosys runs ABC only to map logic, so it is given one gate and gets that back.
_YOSYS = """\
read_verilog <<END
module gate(input a, b, output c); assign c = a & b; endmodule
END
techmap
abc -script prove.abc
"""
#: `pdr` gives no verdict on a miter that has shrunk to a constant. `sat` then does.
_ABC = f"""\
write_blif gate.blif
read_blif miter.blif
strash
scleanup
lcorr
scorr
dc2
pdr -q -T {_SECONDS}
comb
sat -C 1000
read_blif gate.blif
"""


def is_harmless(netlist: Netlist, mutant: int) -> bool:
    """The port `mutant` of `netlist` chooses one. False is also a proof not found."""
    near: Set[int] = set()
    for _ in range(_CLOCKS):
        miter, reached = _miter(netlist, mutant, near)
        if _never(miter):
            return True
        if not reached:
            break
        near |= reached
    return False


def _miter(netlist: Netlist, mutant: int, near: Set[int]) -> tuple[str, set[int]]:
    """A circuit whose output is a difference beyond `near`, and the flip-flops that may get one."""
    circuit = Circuit()
    inputs, waiting = _any_inputs(circuit, netlist)
    state = {literal: circuit.signal() for literal in netlist.flip_flops}
    own = {literal: circuit.signal() for literal in sorted(near)}

    def chosen(number: int) -> Ports:
        return {"mutant": [number >> bit & 1 for bit in range(len(inputs["mutant"]))]}

    right, right_next = netlist.copy(circuit, inputs | chosen(0), state)
    wrong, wrong_next = netlist.copy(circuit, inputs | chosen(mutant), state | own)
    circuit.flip_flops |= {state[literal]: right_next[literal] for literal in state}
    circuit.flip_flops |= {own[literal]: wrong_next[literal] for literal in own}
    over = circuit.any([right["bus_ready"][0], inputs["rst"][0]])
    circuit.flip_flops[waiting] = circuit.both(inputs["bus_valid"][0], over ^ 1)

    reached = {far for far in state.keys() - near if right_next[far] != wrong_next[far]}
    faults = [circuit.differ(right_next[far], wrong_next[far]) for far in sorted(reached)]
    for port in right:
        qualifier = _QUALIFIERS.get(port.split("_")[0], port)
        differs = circuit.any(map(circuit.differ, right[port], wrong[port], strict=True))
        faults.append(circuit.both(differs, TRUE if qualifier == port else right[qualifier][0]))
    return circuit.as_blif(circuit.any(faults)), reached


def _any_inputs(circuit: Circuit, netlist: Netlist) -> tuple[Ports, int]:
    """They start with a reset, and repeat an access while the returned flip-flop is set."""
    inputs = {name: [circuit.signal() for _ in port] for name, port in netlist.inputs.items()}
    started, waiting = circuit.signal(), circuit.signal()
    circuit.flip_flops[started] = TRUE
    inputs["rst"] = [circuit.any([*inputs["rst"], started ^ 1])]
    for name in _ACCESS:
        lasts = [circuit.signal() for _ in inputs[name]]
        pairs = zip(lasts, inputs[name], strict=True)
        inputs[name] = [circuit.choice(waiting, last, free) for last, free in pairs]
        circuit.flip_flops.update(zip(lasts, inputs[name], strict=True))
    return inputs, waiting


def _never(miter: str) -> bool:
    with tempfile.TemporaryDirectory(prefix="neurogas-") as scratch:
        Path(scratch, "miter.blif").write_text(miter, encoding="ascii")
        Path(scratch, "prove.abc").write_text(_ABC, encoding="ascii")
        try:
            log = run_yosys(_YOSYS, Path(scratch))
        except ToolError:
            # ABC can crash on a hard one, which must not cost a long run its other results.
            return False
    return "Property proved" in log or "UNSATISFIABLE" in log
