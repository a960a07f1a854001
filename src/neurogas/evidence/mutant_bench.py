"""The bench of `verify` for one mutant. The scenario is recorded, since all mutants share it."""

import json
from typing import Any

import cocotb

from neurogas.sim.follow import conclude, follow, request


@cocotb.test()
async def follows_the_recording(dut: Any) -> None:
    wanted = request()
    dut.mutant.value = wanted["mutant"]
    # Otherwise a gate that changes no value could still be caught, by letting an unknown bit pass.
    for port in wanted["inputs"]:
        dut[port].value = 0
    with open(wanted["recording"], "rb") as lines:
        conclude(*await follow(dut, map(json.loads, lines)), {})
