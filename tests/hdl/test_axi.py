import pickle
import re

import pytest

from neurogas.golden import Config
from neurogas.golden.design import Design
from neurogas.hdl.export import design_verilog
from neurogas.sim.icarus import compiled, simulate


@pytest.mark.parametrize(
    ("design", "count"),
    [
        (Design(Config(nodes=6)), 14),
        pytest.param(
            Design(Config(nodes=5, dimensions=3, lanes=3, input_bits=12)),
            14,
            marks=pytest.mark.slow,
        ),
        pytest.param(Design(Config(nodes=6), sampler=20), 6, marks=pytest.mark.slow),
    ],
    ids=["one-per-clock", "folded", "sampler"],
)
def test_the_wrapper_under_cocotbext_axi(tmp_path, design, count):
    (tmp_path / "design.pickle").write_bytes(pickle.dumps(design))
    program = compiled(design_verilog(design), "neurogas", tmp_path, print)
    log = simulate(program, "axi_bench", tmp_path)
    assert re.search(rf"PASS={count} FAIL=0", log), log[-6000:]
