"""The bench of `verify` for one mutant. The scenario is recorded, since all mutants share it."""

import json
from pathlib import Path
from typing import Any

import cocotb

from neurogas.sim.follow import follow


@cocotb.test()
async def follows_the_recording(dut: Any) -> None:
    request = json.loads(Path("request.json").read_bytes())
    dut.mutant.value = request["mutant"]
    with open(request["recording"], "rb") as lines:
        checked, failure = await follow(dut, map(json.loads, lines))
    verdict = {"cycles_checked": checked, "reached": {}, "failure": failure}
    Path("verdict.json").write_text(json.dumps(verdict), encoding="utf-8")
    assert not failure, failure
