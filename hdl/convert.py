"""From Amaranth to Verilog-2005 that simulators, linters and synthesisers all take."""

import re
from itertools import count
from pathlib import Path

from amaranth import ClockDomain, Module, Signal
from amaranth.back import rtlil

from neurogas.hdl.pins import Top
from neurogas.tools import run_yosys

#: Verilator's warnings that generated code earns by its nature, and why each is harmless.
WAIVERS = {
    "WIDTHEXPAND": "operands are extended by the language's own rules",
    "WIDTHTRUNC": "results are cut to size on purpose",
    "CMPCONST": "some sizes make a range check always true",
    "UNUSEDSIGNAL": "spare bits, which synthesis removes",
    "PROCASSINIT": "registers have starting values",
    "DECLFILENAME": "all modules are in one file",
    "TIMESCALEMOD": "there are no delays, so any timescale will do",
}
_ZERO_CONTENTS = re.compile(
    r" *cell \$meminit_v2 .*\n(?: *parameter .*\n)+"
    r"(?: *connect \\(?:ADDR|EN) .*\n| *connect \\DATA \d+'0*\n)+ *end\n"
)
_WITHOUT_START = re.compile(
    r"(?m)^  reg (?:\[\d+:0\] )?(?P<name>\\\S+ |\w+)(?: \[(?P<last>\d+):0\])?;\n(?!  initial)"
)


def convert(top: Top, name: str, folder: Path) -> str:
    """Works in `folder`. The other modules' names start with `name`."""
    m = Module()
    m.domains.sync = domain = ClockDomain()
    m.submodules.core = top.component
    domain.clk.name, reset = top.clock, domain.rst
    if top.reset.endswith("n"):
        reset = Signal(name=top.reset)
        m.d.comb += domain.rst.eq(~reset)
    pins = [domain.clk, reset]
    for port, (is_input, value) in top.pins.items():
        pins.append(pin := Signal(len(value), name=port))
        m.d.comb += value.eq(pin) if is_input else pin.eq(value)
    netlist = rtlil.convert(m, name=name, ports=pins, emit_src=False)
    # Amaranth joins module names with dots, which Verilog would have to escape.
    netlist = re.sub(
        rf"(?m)^(\s*(?:module|cell) \\{name})(\.\S+)",
        lambda match: match[1] + match[2].replace(".", "_"),
        netlist,
    )
    # The core clears what it needs, and Yosys takes minutes over the zeros of a deep RAM.
    netlist = _ZERO_CONTENTS.sub("", netlist)
    (folder / "core.il").write_text(netlist, encoding="ascii")
    run_yosys(
        "read_rtlil core.il\nproc -norom\npmuxtree\nopt_expr -keepdc\nopt_merge\nopt_clean -purge\n"
        # A wire with several drivers can look like a loop of logic.
        "splitnets -driver w:$*\nopt_clean -purge\n"
        "memory_collect\nattrmap -remove full_case\n"
        "attrmap -modattr -remove generator -remove top\nwrite_verilog body.v",
        folder,
    )
    body = (folder / "body.v").read_text(encoding="ascii").split("\n", 1)[1]
    for scratch in ("core.il", "body.v"):
        (folder / scratch).unlink()
    return _waived(_known(body))


def _known(body: str) -> str:
    """RAMs and their outputs may start as anything, but in a simulator an unknown bit would never
    leave a sum. A starting value for synthesis would cost logic behind most block RAMs."""

    def zeroed(found: re.Match[str]) -> str:
        name, last = found["name"], found["last"]
        start = f"{name} = 0;"
        if last:
            loop = f"for (word = 0; word <= {last}; word = word + 1) {name}[word] = 0;"
            start = f"begin : zero_{next(blocks)} integer word; {loop} end"
        # Yosys knows the macro, and Quartus only the comments.
        hidden = f"  // synthesis translate_off\n  initial {start}\n  // synthesis translate_on\n"
        return f"{found[0]}`ifndef SYNTHESIS\n{hidden}`endif\n"

    blocks = count()
    return _WITHOUT_START.sub(zeroed, body)


def _waived(body: str) -> str:
    waivers = "".join(
        f"/* verilator lint_off {code} */ // {why}\n" for code, why in WAIVERS.items()
    )
    return f"/* verilator lint_save */\n{waivers}{body}/* verilator lint_restore */\n"
