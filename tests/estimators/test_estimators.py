import inspect
import json
import pickle
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import neurogas as package
from neurogas import (
    LVQ,
    CompetitiveLearning,
    GrowingCellStructures,
    GrowingNeuralGas,
    NeuralGas,
    SelfOrganisingMap,
)

KINDS = {
    "gng": GrowingNeuralGas,
    "gcs": GrowingCellStructures,
    "ng": NeuralGas,
    "som": SelfOrganisingMap,
    "competitive": CompetitiveLearning,
    "lvq": LVQ,
}
X = np.random.default_rng(0).random((400, 2))
Y = np.where(X[:, 0] > 0.5, "east", "west")
each = pytest.mark.parametrize("name", KINDS)


def small(name, **changes):
    return KINDS[name](**{"n_nodes": 12, "n_patterns": 4000, "random_state": 0} | changes)


@each
def test_scikit_learn_takes_it(name):
    results = check_estimator(small(name), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@each
def test_it_learns_the_net_of_the_command_and_saves_it_alike(neurogas, name):
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": Y})
    table.to_csv("t.csv", index=False)
    options = ("--algorithm", name, "--nodes", 12, "--patterns", 4000, "--engine", "model")
    neurogas("run", "t.csv", *options, *("--label", "kind") * (name == "lvq"))
    estimator = small(name).fit(frame := table[["a", "b"]], Y)
    estimator.save("mine.json")
    assert Path("mine.json").read_text() == Path("net.json").read_text()

    for copy in (package.load("net.json"), pickle.loads(pickle.dumps(estimator))):
        assert type(copy) is KINDS[name]
        assert (copy.predict(frame) == estimator.predict(frame)).all()
        copy.partial_fit(frame, Y, n_patterns=500)
        assert (
            copy.nodes_
            == clone(estimator).fit(frame, Y).partial_fit(frame, Y, n_patterns=500).nodes_
        ).all()
    again = clone(package.load("net.json")).fit(frame, Y)
    assert again.score(frame, Y) == pytest.approx(estimator.score(frame, Y), rel=0.15)


def test_the_verilog_is_an_engine():
    model, rtl = (small("gcs", engine=engine).fit(X) for engine in ("model", "rtl"))
    assert (model.net_, model.cycles_) == (rtl.net_, rtl.cycles_)


@given(st.integers(0, 99), st.sampled_from([1e-200, 1, 1e200]), st.sampled_from([1, 50, 1e6]))
def test_rows_anywhere_get_their_true_nearest_node(seed, unit, reach):
    estimator = small("competitive", n_patterns=200).fit(X * unit)
    rows = np.random.default_rng(seed).normal(size=(70, 2)) * reach
    distances = cdist(rows, estimator.nodes_ / unit)
    assert (estimator.predict(rows * unit) == distances.argmin(axis=1)).all()
    assert estimator.transform(rows * unit) / unit == pytest.approx(distances)


@pytest.mark.parametrize(
    "options", [{"scale": [1, 0.1]}, {"adaptive": True}, {"unit_length": True}], ids=str
)
def test_predict_and_transform_agree_in_every_metric(options):
    estimator = small("ng", **options).fit(X)
    assert (estimator.transform(X).argmin(axis=1) == estimator.predict(X)).all()
    assert not np.allclose(estimator.transform(X), cdist(X, estimator.nodes_), atol=0.01)


@each
def test_later_rows_outside_the_range_are_learnt_where_they_are(name):
    estimator = small(name).fit(X, Y)
    step, later = estimator.net_.scale.step, X + np.array([9, 0])
    # Two classes would repel LVQ's nodes on their way.
    estimator.partial_fit(later, np.full(len(X), "east"), n_patterns=20_000)
    assert estimator.transform(later).min(axis=1).mean() < 0.5
    assert estimator.net_.scale.step <= step


def test_rows_that_no_range_can_serve_are_refused_and_change_nothing():
    estimator = small("gng").fit(X)
    before = estimator.net_
    with pytest.raises(ValueError, match="row 1 lies so far"):
        estimator.partial_fit([[0.5, 0.5], [1e9, 0]])
    assert estimator.net_ is before
    with pytest.raises(ValueError, match="row 0 lies outside bounds"):
        small("gng", bounds=(0, 1)).partial_fit(X).partial_fit([[2, 0]])


def test_batches_grow_a_whole_net():
    estimator = GrowingNeuralGas(random_state=0)
    for batch in np.random.default_rng(0).random((10, 1000, 2)):
        estimator.partial_fit(batch)
    assert len(estimator.nodes_) == 100
    assert -estimator.score(X) < 0.002


def test_frames_keep_their_columns(tmp_path):
    frame = pd.DataFrame(X, columns=["a", "b"])
    small("som").fit(frame).save(tmp_path / "net.json")
    loaded = SelfOrganisingMap.load(tmp_path / "net.json")
    assert loaded.hits(frame).sum() == len(frame) and loaded.u_matrix().shape == (3, 4)
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(frame[["b", "a"]])
    with pytest.raises(ValueError, match="is of som"):
        LVQ.load(tmp_path / "net.json")


def test_pipelines_and_searches(tmp_path):
    pipeline = make_pipeline(StandardScaler(), small("gng"), LogisticRegression())
    assert pipeline.fit(X, Y).score(X, Y) > 0.9
    search = GridSearchCV(
        small("ng"), {"n_nodes": np.array([2, 20]), "lag": np.arange(1)}, cv=2
    ).fit(X)
    assert search.best_params_["n_nodes"] == 20
    search.best_estimator_.save(tmp_path / "net.json")


@each
def test_graph_plot_and_measures(name):
    matplotlib.use("agg")
    estimator = small(name).fit(X, Y)
    graph = estimator.to_networkx()
    assert sorted(graph.edges) == list(map(tuple, estimator.edges_))
    assert graph.nodes[3]["pos"] == tuple(estimator.nodes_[3])
    assert estimator.plot().axes and estimator.plot(X).axes
    measures = estimator.measures(X)
    assert measures["spearman"] > 0.6 and measures["topographic_error"] < 0.2
    json.dumps(measures, allow_nan=False)


def test_one_call_exports_the_trained_core(tools, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert small("lvq").fit(X, Y).generate(".", name="eye")
    assert "PASS" in tools("iverilog -g2005 -o bench eye.v eye_tb.v && vvp bench")
    assert "a trained net of 12 nodes" in Path("eye.md").read_text()


@each
@given(choices=st.data())
def test_a_damaged_net_is_refused_or_whole(name, choices, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / f"{name}.json"
    extras = {} if name in ("gng", "gcs") else {"adaptive": True, "pins": {0: 0}}
    small(name, n_nodes=4, n_patterns=99, scale=True, **extras).fit(X, Y).save(path)
    place = fields = json.loads(path.read_text())
    while True:
        key = choices.draw(
            st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
        )
        if not isinstance(place[key], dict | list) or not place[key] or choices.draw(st.booleans()):
            break
        place = place[key]
    place[key] = choices.draw(
        st.sampled_from([None, -1, 0, 3, 2**70, 0.5, 1e999, "x", [], {}, True, [[]]])
    )
    path.write_text(json.dumps(fields))
    try:
        loaded = package.load(path)
    except ValueError as error:
        assert "saved net" in str(error)
    else:
        loaded.partial_fit(loaded.nodes_, getattr(loaded, "node_labels_", None), n_patterns=9)


def test_changed_parameters_and_refusals_are_named_as_parameters():
    with pytest.raises(ValueError, match="winner_rate has changed"):
        small("gng").fit(X).set_params(winner_rate=0.5).partial_fit(X)
    with pytest.raises(ValueError, match="outside bounds"):
        small("gng", bounds=(0, 0.5)).fit(X)


@each
def test_every_method_can_be_inspected(name):
    methods = dict(inspect.getmembers(KINDS[name](), inspect.ismethod))
    signatures = {key: inspect.signature(method) for key, method in methods.items()}
    assert list(signatures["plot"].parameters) == ["X"]
