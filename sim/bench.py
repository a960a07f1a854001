"""The cocotb bench of `verify`: it plays a scenario while the model works it out."""

from typing import Any

import cocotb

from neurogas.golden.config import Config
from neurogas.sim.follow import conclude, follow, request
from neurogas.sim.pins import vectors
from neurogas.sim.scenario import Scenario


@cocotb.test()
async def follows_the_model(dut: Any) -> None:
    wanted = request()
    config = Config(**wanted["config"])
    scenario = Scenario(config, wanted["seed"], wanted["patterns"])
    checked, failure = await follow(dut, vectors(config, scenario.clocks()))
    conclude(checked, failure, scenario.tracer.reached())
