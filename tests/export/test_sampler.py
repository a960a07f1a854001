from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pypcd4 import PointCloud

from neurogas.export import request, testbench
from neurogas.export.script import Action, Script, Step
from neurogas.golden import PRESETS
from neurogas.golden.design import Design
from neurogas.golden.model import Model
from neurogas.golden.sampler import Kind, Sampler
from neurogas.hdl.export import design_verilog
from neurogas.host import driver, measures, prepare
from neurogas.readers import load

#: At 30 frames/s and 100 MHz, which is less than `cloud` is routed at.
FRAME_CLOCKS = 100_000_000 // 30
BUDGET = 1_000_000


@pytest.mark.parametrize("points", [9, 40, 300])
def test_every_point_of_a_frame_has_the_same_chance(points):
    sampler, kept, frames = Sampler(8), np.zeros(points), 6000
    for _ in range(frames):
        sampler.take_frame(np.arange(points))
        assert len(set(sampler.store)) == 8
        kept[sampler.store] += 1
    chance = 8 / points
    deviations = (kept - frames * chance) / np.sqrt(frames * chance * (1 - chance))
    assert np.abs(deviations).max() < 4


@pytest.fixture
def camera(shared_data):
    """Two frames of a real camera in raster order, and the net that leaves after the second."""
    path = shared_data / "table_scene_mug_stereo_textured.pcd"
    data, raster = load(path), PointCloud.from_path(path).numpy(("x", "y", "z"))
    net, _ = prepare.start(data, PRESETS["cloud"], prepare.Request(BUDGET))
    design = request.untrained(Design(replace(net.config, lanes=86), sampler=8192), {}, {})
    invalid = ~np.isfinite(raster).all(axis=1)
    pixels = net.scale.patterns(np.where(invalid[:, None], data.points[0], raster), 10)

    script = Script(design)
    script.set_budget(BUDGET)
    script.frame(pixels, invalid)
    # Learning starts once the first, empty net has left.
    assert script.cycles < FRAME_CLOCKS - 50_000
    # The bench sends in bursts of nearly a pixel a clock, and takes 8 clocks for 7.
    script.steps.append(Step(Action.PAUSE, FRAME_CLOCKS - len(pixels) * 8 // 7))
    records = script.frame(pixels, invalid)
    script.steps.append(Step(Action.AWAIT, len(script.outputs)))
    return data, net, script, records


def test_one_frame_time_learns_as_well_as_shuffled_points(camera):
    data, net, script, records = camera
    weights = np.array([record.words for record in records if record.kind == Kind.NODE])
    sampled = measures.fit(data.points, net.scale.places(weights, net.config.fraction_bits)).mse
    shuffled = driver.learn(net, data.points, BUDGET, Model(script.config))
    ratio = sampled / measures.fit(data.points, shuffled.nodes).mse
    print(f"MSE over that on shuffled points: {ratio:.3f}")
    assert len(weights) == 256
    assert ratio < 1.1


@pytest.mark.slow
def test_the_verilog_does_so_and_never_stalls(camera, tools, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = camera[2]
    texts = design_verilog(script.design), *testbench.files(script.design, "neurogas", script)
    for name, text in zip((".v", "_tb.v", "_vectors.hex"), texts, strict=True):
        Path(f"neurogas{name}").write_text(text)
    tools("verilator --binary --top-module neurogas_tb neurogas.v neurogas_tb.v -o bench")
    print(verdict := tools("obj_dir/bench"))
    assert "PASS" in verdict
