"""Whole runs on the model, against float."""

import numpy as np
import pytest
from float_gng import float_gng

from neurogas.errors import InputError
from neurogas.golden import PRESETS
from neurogas.golden.model import Model
from neurogas.host import driver, measures, prepare, topology
from neurogas.host.sizing import resized
from neurogas.readers import load
from neurogas.readers.dataset import make_dataset

CLOUD = np.random.default_rng(0).random((5000, 2))


def learnt(data, preset="shape", patterns=1_000_000, seed=0, nodes=None, **settings):
    config = resized(PRESETS[preset], dimensions=data.points.shape[1], nodes=nodes)
    net, _ = prepare.start(data, config, prepare.Request(patterns, seed, settings))
    model = Model(net.config)
    return driver.learn(net, data.points, patterns, model), model.cycles


def in_float(points, net, seed=0):
    drawn = np.random.default_rng(seed).choice(points, net.patterns)
    rates = {"winner_rate": 2**-4, "neighbour_rate": 2**-10, "decay": 0.05 / net.config.nodes}
    sizes = {"nodes": net.config.nodes, "insert_every": net.settings.insert_every}
    return float_gng(drawn, age_limit=250, lag=48, **sizes, **rates)[0]


def mean_mse(points, nets):
    return np.mean([measures.fit(points, nodes).mse for nodes in nets])


def components(net):
    return topology.components(len(net.nodes), net.edges).max() + 1


@pytest.mark.parametrize(
    ("shape", "mse", "parts"),
    [
        ("square", 0.0017, 1),
        ("circle", 0.00133, 1),
        ("ring", 0.00102, 1),
        ("four-squares", 0.0011, 4),
    ],
)
def test_the_reference_run(shape, mse, parts):
    data = load(shape)
    net, cycles = learnt(data, insert_every=10_000)
    assert measures.fit(data.points, net.nodes).mse == pytest.approx(mse, rel=0.02)
    assert (len(net.nodes), components(net)) == (100, parts)
    assert 0.95 <= 1_000_000 / cycles < 1


@pytest.mark.parametrize(
    ("name", "preset"),
    [
        pytest.param("table_scene_mug_stereo_textured.pcd", "scene", marks=pytest.mark.slow),
        ("milk.pcd", "cloud"),
        ("simple.las", "cloud"),
    ],
)
def test_real_clouds_are_learnt_as_well_as_in_float(shared_data, name, preset):
    data = load(shared_data / name)
    nets = [learnt(data, preset, seed=seed)[0] for seed in range(5)]
    ours = mean_mse(data.points, [net.nodes for net in nets])
    floats = [in_float(data.points, net, seed) for seed, net in enumerate(nets)]
    assert ours == pytest.approx(mean_mse(data.points, floats), rel=0.03)


@pytest.mark.parametrize("preset", ["shape", "cloud"])
def test_chainlink_is_two_rings(shared_data, preset):
    assert components(learnt(load(shared_data / "chainlink.csv"), preset)[0]) == 2


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, -50), (1, 1e9), (1e-3, [1e6, -1e6])]
)
def test_units_and_origin_do_not_matter(scale, offset):
    errors = []
    for points in (CLOUD, CLOUD * scale + offset):
        net, _ = learnt(make_dataset(points, "a", "row {}"), patterns=100_000, nodes=20)
        errors.append(measures.fit(points, net.nodes).rms_error)
    assert errors[1] / scale == pytest.approx(errors[0], rel=0.02)


def test_a_constant_column_keeps_its_value():
    data = make_dataset(np.column_stack([CLOUD, np.full(len(CLOUD), 7.0)]), "a", "row {}")
    net, _ = learnt(data, patterns=20_000, nodes=10)
    assert net.nodes[:, 2] == pytest.approx(7, abs=1e-5)


@pytest.mark.parametrize("far", [5, 30, 200])
def test_an_outlier_costs_no_more_than_in_float(far):
    data = make_dataset(np.vstack([CLOUD, [far, far]]), "a", "row {}")
    # Nodes chase the outlier, so single runs differ by up to 15 %, in float too.
    nets = [learnt(data, patterns=500_000, seed=seed)[0] for seed in range(8)]
    floats = [in_float(data.points, net, seed) for seed, net in enumerate(nets)]
    assert mean_mse(CLOUD, [net.nodes for net in nets]) < 1.05 * mean_mse(CLOUD, floats)


def test_a_hopeless_outlier_is_named():
    with pytest.raises(InputError, match="row 5001 lies farthest"):
        learnt(make_dataset(np.vstack([CLOUD, [1e7, 0]]), "a", "row {}"))
