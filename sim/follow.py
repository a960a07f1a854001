"""What every cocotb bench of the bare core does: drive its inputs, and compare its outputs."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cocotb.triggers import Timer

#: One clock: the values to drive, and those that must show just before its rising edge.
Vector = tuple[Mapping[str, int], Mapping[str, int]]


def request() -> Any:
    return json.loads(Path("request.json").read_bytes())


def conclude(checked: int, failure: str | None, reached: Mapping[str, int]) -> None:
    """Leaves the fields of a `Verdict` in the working folder."""
    verdict = {"cycles_checked": checked, "reached": reached, "failure": failure}
    Path("verdict.json").write_text(json.dumps(verdict), encoding="utf-8")
    assert not failure, failure


async def follow(dut: Any, vectors: Iterable[Vector]) -> tuple[int, str | None]:
    """How many clocks agreed, and the first that did not, in words."""
    half_period, last, checked = Timer(1, "step"), dict[str, int](), 0
    for inputs, outputs in vectors:
        dut.clk.value = 0
        for port, value in inputs.items():
            if last.get(port) != value:
                dut[port].value = last[port] = value
        await half_period
        faults = []
        for port, value in outputs.items():
            # As text, so that an unknown bit is a mismatch like any other.
            shown = str(dut[port].value)
            if shown != f"{value:0{len(shown)}b}":
                faults.append(f"{port} is 0b{shown}, but the model has 0b{value:0{len(shown)}b}")
        if faults:
            return checked, f"on clock {checked:,}, {'; '.join(faults)}"
        checked += 1
        dut.clk.value = 1
        await half_period
    return checked, None
