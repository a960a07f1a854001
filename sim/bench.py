"""The cocotb bench: play a scenario's inputs, and compare every output on every clock."""

import json
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import Timer

from neurogas.golden.config import Config
from neurogas.sim.pins import driven, expected
from neurogas.sim.scenario import Scenario


@cocotb.test()
async def follows_the_model(dut: Any) -> None:
    """Takes `request.json` from the working folder, and leaves `verdict.json` there."""
    request = json.loads(Path("request.json").read_bytes())
    config = Config(**request["config"])
    scenario = Scenario(config, request["seed"], request["patterns"])
    half_period, last, checked, faults = Timer(1, "step"), dict[str, int](), 0, []
    for clock in scenario.clocks():
        dut.clk.value = 0
        for port, value in driven(config, clock).items():
            if last.get(port) != value:
                dut[port].value = last[port] = value
        await half_period
        for port, value in expected(clock.outputs).items():
            # As text, so that an unknown bit is a mismatch like any other.
            shown = str(dut[port].value)
            if shown != f"{value:0{len(shown)}b}":
                faults.append(f"{port} is 0b{shown}, but the model has 0b{value:0{len(shown)}b}")
        if faults:
            break
        checked += 1
        dut.clk.value = 1
        await half_period

    failure = f"on clock {checked:,}, {'; '.join(faults)}" if faults else None
    verdict = {"cycles_checked": checked, "reached": scenario.tracer.reached(), "failure": failure}
    Path("verdict.json").write_text(json.dumps(verdict), encoding="utf-8")
    assert not failure, failure
