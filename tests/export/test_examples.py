import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from neurogas.export.request import scale_of
from neurogas.golden import Config

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.slow
def test_the_c_program_learns_a_ring(neurogas, tools):
    neurogas("generate", "--nodes", 16)
    tools(f"cc -std=c99 -Wall -Werror -I. -c '{EXAMPLES}/train.c'")
    platform = f"'{EXAMPLES}/simulated_platform.cc'"
    tools(f"verilator --cc --exe --build neurogas.v {platform} $PWD/train.o -o train")
    rows = [line.split() for line in tools("obj_dir/train").splitlines()]
    nodes = np.array([row[2:] for row in rows if row[0] == "node"], float)
    ends = np.array([row[1:] for row in rows if row[0] == "edge"], int)
    assert np.linalg.norm(nodes, axis=1) == pytest.approx([0.94] * 16, abs=0.05)
    assert np.bincount(ends.ravel()).tolist() == [2] * 16


def test_the_header_converts_as_the_driver_does(neurogas, tools):
    neurogas("generate", "--nodes", 8, "--range", "-3:5,1e6:1000002")
    Path("main.c").write_text(
        """#include <math.h>
        #include <stdio.h>
        #include "neurogas.h"
        int main(void) {
            neurogas_scale scale = NEUROGAS_SCALE;
            double inside[] = {4.9, 1000000.3}, outside[] = {5.1, 1e6}, nan[] = {NAN, 1e6};
            uint16_t x[2];
            printf("%d ", neurogas_to_fixed(&scale, outside, x));
            printf("%d ", neurogas_to_fixed(&scale, nan, x));
            neurogas_to_fixed(&scale, inside, x);
            printf("%d %d %.17g", x[0], x[1], neurogas_from_fixed(&scale, 1, 123456));
        }"""
    )
    scale = scale_of(Config(nodes=8), [(-3, 5), (1e6, 1000002)])
    expected = [0, 0, *scale.patterns(np.array([[4.9, 1000000.3]]), 10)[0]]
    expected.append(scale.places(np.array([0, 123456]), 8)[1])
    assert [float(word) for word in tools("cc main.c && ./a.out").split()] == expected


def test_the_amaranth_design_tells_red_from_blue():
    program = [sys.executable, EXAMPLES / "colour_quantiser.py"]
    assert subprocess.check_output(program, text=True).split()[2:] == ["0", "1", "1", "0"]
