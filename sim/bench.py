"""The cocotb bench of `verify`: it plays a scenario while the model works it out."""

import json
from pathlib import Path
from typing import Any

import cocotb

from neurogas.golden.config import Config
from neurogas.sim.follow import follow
from neurogas.sim.pins import vectors
from neurogas.sim.scenario import Scenario


@cocotb.test()
async def follows_the_model(dut: Any) -> None:
    """Takes `request.json` from the working folder, and leaves `verdict.json` there."""
    request = json.loads(Path("request.json").read_bytes())
    config = Config(**request["config"])
    scenario = Scenario(config, request["seed"], request["patterns"])
    checked, failure = await follow(dut, vectors(config, scenario.clocks()))
    verdict = {"cycles_checked": checked, "reached": scenario.tracer.reached(), "failure": failure}
    Path("verdict.json").write_text(json.dumps(verdict), encoding="utf-8")
    assert not failure, failure
