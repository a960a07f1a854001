"""The relatives of GNG on the model, against float and against MiniSom."""

from dataclasses import replace

import float_family as floats
import numpy as np
import pytest
from marks import cases
from minisom import MiniSom

from neurogas.golden import Config
from neurogas.golden.model import Model
from neurogas.golden.ramps import Course
from neurogas.host import driver, measures, prepare, results, winners
from neurogas.host.controls import Controls
from neurogas.readers import SHAPES, load

SEEDS = range(5)
KINDS = {
    "ng": {"algorithm": "ng"},
    "gcs-1": {"algorithm": "gcs", "simplex": 1},
    "gcs-2": {"algorithm": "gcs", "simplex": 2},
    "gcs-3": {"algorithm": "gcs", "simplex": 3},
    "som": {"algorithm": "som"},
    "bubble": {"algorithm": "som"},
    "hexagonal": {"algorithm": "som", "grid": "hexagonal"},
    "ring": {"algorithm": "som", "grid": "ring"},
    "competitive": {"algorithm": "competitive"},
    "lvq": {"algorithm": "lvq"},
}


def read(request, name):
    """With four classes, by quadrant, for LVQ."""
    data = load(name if name in SHAPES else request.getfixturevalue("shared_data") / name)
    sides = data.points[:, :2] > np.median(data.points[:, :2], axis=0)
    return replace(data, classes=(0, 1, 2, 3), labels=sides @ (1, 2))


def learnt(data, patterns, seed, settings=None, controls=None, **core):
    """The net before and after."""
    config = Config(dimensions=data.points.shape[1], **core)
    data = data if config.has_labels else replace(data, classes=(), labels=None)
    request = prepare.Request(patterns, seed, settings or {}, controls=controls or Controls())
    first, _ = prepare.start(data, config, request)
    points, labels, _ = prepare.sampled(first, data)
    return first, driver.learn(first, points, patterns, Model(first.config), labels=labels)


def in_float(kind, data, first, patterns, seed):
    rows = np.random.default_rng(seed).integers(len(data.points), size=patterns)
    config, drawn = first.config, data.points[rows]
    if config.has_simplices:
        sizes = {"k": config.simplex, "nodes": 100, "insert_every": first.settings.insert_every}
        rules = {"rates": (2**-4, 2**-10), "decay": 0.0005, "factor": 128, "lag": 48}
        return floats.float_gcs(drawn, **sizes, **rules)[0]
    course, labels = Course.usual(config), {}
    if config.has_labels:
        labels = {"classes": first.labels, "labels": data.labels[rows]}
    return floats.float_scheduled(
        getattr(floats, kind.upper(), floats.SOM),
        first.nodes,
        drawn,
        rate=course.rate,
        reach=course.ranks or course.radius or (1, 1),
        apart=floats.grid_distances(*config.map_grid),
        lag=48,
        **labels,
    )


def mse_ratio(kind, data, patterns):
    """Ours over float's, each the median of five seeds."""
    some, errors = data.points[:: len(data.points) // 40_000 + 1], []
    for seed in SEEDS:
        first, net = learnt(
            data, patterns, seed, {"bubble": 1} if kind == "bubble" else {}, **KINDS[kind]
        )
        both = net.nodes, in_float(kind, data, first, patterns, seed)
        errors.append([measures.fit(some, nodes).mse for nodes in both])
    ours, theirs = np.median(errors, axis=0)
    return ours / theirs


@pytest.mark.parametrize("kind", cases(KINDS, slow=("gcs-1", "gcs-3", "hexagonal", "ring")))
def test_a_short_run_is_as_good_as_float(request, kind):
    assert mse_ratio(kind, read(request, "circle"), 100_000) == pytest.approx(1, abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*SHAPES, "milk.pcd"])
@pytest.mark.parametrize("kind", ["ng", "gcs-2", "som", "competitive", "lvq"])
def test_a_default_run_is_as_good_as_float(request, kind, name):
    assert mse_ratio(kind, read(request, name), 1_000_000) == pytest.approx(1, abs=0.03)


def beside_minisom(data, patterns):
    """For ours and for theirs, the median quantisation error and topographic error."""
    some, errors = data.points[:: len(data.points) // 10_000 + 1], []
    for seed in SEEDS:
        _, net = learnt(data, 1_000_000, seed, algorithm="som")
        ours = results.figures(net, replace(data, points=some))
        peer = MiniSom(10, 10, some.shape[1], sigma=3, learning_rate=0.5, random_seed=seed)
        peer.random_weights_init(some)
        peer.train(data.points, patterns, random_order=True)
        theirs = peer.quantization_error(some), peer.topographic_error(some)
        errors.append([(ours["quantisation_error"], ours["topographic_error"]), theirs])
        # Both are measured alike.
        peer.get_weights()[:] = net.nodes.reshape(10, 10, -1)
        assert peer.topographic_error(some) == pytest.approx(ours["topographic_error"], abs=1e-3)
    return np.median(errors, axis=0)


@pytest.mark.parametrize(
    "name", cases([*SHAPES, "milk.pcd"], slow={*SHAPES, "milk.pcd"} - {"circle"})
)
def test_a_default_map_is_as_good_as_minisom(request, name):
    ours, theirs = beside_minisom(read(request, name), 30_000)
    assert ours[0] <= theirs[0]
    assert ours[1] <= theirs[1] + 0.02


def cross_validated(data, standardise, **core):
    right = []
    for seed in SEEDS:
        folds = np.random.default_rng(seed).permutation(len(data.points)) % 5
        for held in (folds == fold for fold in range(5)):
            rest = replace(data, points=data.points[~held], labels=data.labels[~held])
            _, net = learnt(
                rest, 100_000, seed, controls=Controls(standardise), algorithm="lvq", **core
            )
            labels = np.array([node.label for node in net.state.nodes])
            right += list(
                labels[winners.nearest(net, data.points[held])[:, 0]] == data.labels[held]
            )
    return np.mean(right)


@pytest.mark.parametrize("nodes", [9, 100])
@pytest.mark.parametrize(("name", "standardise"), [("iris.csv", False), ("wine.csv", True)])
def test_lvq_classifies_unseen_rows(shared_data, name, standardise, nodes):
    assert (
        cross_validated(load(shared_data / name, label="label"), standardise, nodes=nodes) >= 0.93
    )
