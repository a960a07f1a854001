from dataclasses import replace

import numpy as np
import pytest
from marks import cases

from neurogas.errors import ToolError
from neurogas.golden import PRESETS, Config, Settings
from neurogas.golden.device import perform, read_state, write_settings
from neurogas.golden.model import Model
from neurogas.golden.registers import Refused, register_map
from neurogas.sim.compiled import CompiledCore

SMALL = Config(nodes=7, dimensions=5, input_bits=13, lanes=3)
CORES = {
    "wide-patterns": SMALL,
    "tiny": replace(PRESETS["tiny"], lanes=4),
    "large-lists": Config(nodes=300, dimensions=3, lanes=17),
}


@pytest.mark.parametrize("name", cases(CORES, slow=["large-lists"]))
@pytest.mark.parametrize("lag", [0, 48])
def test_a_long_run_gives_the_model_s_state_and_cycles(name, lag):
    config, results = CORES[name], []
    patterns = np.random.default_rng(0).integers(2**config.input_bits, size=(12_000, 5))
    settings = Settings.of(config, lag=lag, insert_every=37, age_limit=20, half_life=200)
    for device in (Model(config), CompiledCore(config)):
        perform(device, write_settings(config, settings))
        device.feed(patterns[:777, : config.dimensions], flush=False)
        device.feed(patterns[777:, : config.dimensions], flush=True)
        results.append((device.cycles, perform(device, read_state(config))))
    assert results[0] == results[1]
    assert len(results[0][1].nodes) > 0.9 * config.nodes


@pytest.mark.parametrize("engine", [Model, CompiledCore])
def test_refusals_raise_and_never_hang(engine):
    device, registers = engine(SMALL), register_map(SMALL)
    for address, value in [(registers["lag"].address, 64), (31, None), (0, 2**32), (128, None)]:
        with pytest.raises(Refused):
            device.access(address, value)
    assert device.access(registers["lag"].address) == 48
    device.access(registers["hold"].address, 1)
    with pytest.raises(Refused, match="hold"):
        device.feed(np.zeros((1, 5), int), flush=True)


def test_a_missing_compiler_is_explained(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(ToolError, match=r"install g\+\+"):
        CompiledCore(Config(nodes=3, dimensions=1, max_lag=5))
