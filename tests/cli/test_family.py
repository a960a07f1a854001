"""The relatives of GNG through the commands."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

MODEL = ("--engine", "model")
SMALL = {
    "ng": ("--algorithm", "ng", "--nodes", 9, "--lanes", 3, "--pin", "2=1/4"),
    "gcs": ("--algorithm", "gcs", "--nodes", 12),
    "som": ("--algorithm", "som", "--grid", "4x3", "--topology", "hexagonal", "--scale"),
    "competitive": ("--algorithm", "competitive", "--nodes", 6, "--unit-length", "--adaptive"),
    "lvq": ("--algorithm", "lvq", "--nodes", 7, "--label", "kind"),
}
KINDS = ["=fir", "oak, old", "NA"]


@pytest.fixture(autouse=True)
def table(tmp_path):
    """Three blobs."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(300, 2)) + np.tile([(10, 0), (0, 10), (10, 10)], (100, 1))
    rows = (f'{x},{y},"{KINDS[i % 3]}"' for i, (x, y) in enumerate(points))
    (tmp_path / "t.csv").write_text("\n".join(["x,y,kind", *rows]))
    return points


def saved(folder="."):
    return json.loads(Path(folder, "net.json").read_text())


@pytest.mark.parametrize("name", SMALL)
def test_the_verilog_gives_the_models_net_and_goes_on_from_it(neurogas, name):
    label, cycles = SMALL[name][-2:] * (name == "lvq"), []
    schedule = ("--insert-every", 150) if name == "gcs" else ("--schedule", 5000)
    for engine in ("model", "rtl"):
        options = ("--engine", engine, "--patterns", 2000, "--out", engine)
        first = neurogas("run", "t.csv", *SMALL[name], *schedule, *options)
        second = neurogas("run", "t.csv", *label, "--resume", f"{engine}/net.json", *options)
        cycles.append((first["cycles"], second["cycles"]))
    assert saved("model") == saved("rtl")
    assert cycles[0] == cycles[1]
    assert name == "gcs" or first["schedule_left"] - second["schedule_left"] == 2000


@pytest.mark.parametrize("name", ["ng", "som", "competitive", "lvq"])
def test_without_lag_two_runs_are_one(neurogas, name):
    options = (*SMALL[name], "--lag", 0, "--schedule", 3000, *MODEL)
    neurogas("run", "t.csv", *options, "--patterns", 3000, "--out", "whole")
    neurogas("run", "t.csv", *options, "--patterns", 1001)
    label = SMALL[name][-2:] * (name == "lvq")
    neurogas("run", "t.csv", *label, "--resume", "net.json", "--patterns", 1999, *MODEL)
    assert saved() == saved("whole")


@pytest.mark.parametrize("k", [1, 2, 3])
def test_cells_are_simplices_and_leave_the_gaps(neurogas, k):
    result = neurogas("run", "four-squares", "--algorithm", "gcs", "--simplex", k, *MODEL)
    net = saved()
    sides = {side for corners in net["simplices"] for side in combinations(sorted(corners), 2)}
    assert sides == set(map(tuple, net["edges"]))
    assert {len(set(corners)) for corners in net["simplices"]} == {k + 1}
    assert set(np.ravel(net["simplices"])) == set(range(result["nodes"]))
    assert result["nodes"] >= 95
    assert (np.abs(np.array(net["nodes"]) - 0.5).min(axis=1) < 0.08).sum() <= 2


@pytest.mark.parametrize("k", [2, 3])
def test_cells_grow_on_clusters_that_lie_far_apart(neurogas, k):
    rng = np.random.default_rng(0)
    np.save("b.npy", rng.normal(size=(2000, 3)) + 12 * rng.normal(size=(5, 3)).repeat(400, axis=0))
    result = neurogas("run", "b.npy", "--algorithm", "gcs", "--simplex", k, *MODEL)
    assert result["nodes"] >= 90 and result["mse"] < 0.7


@pytest.mark.parametrize(
    ("options", "shape", "edges"),
    [
        (("--grid", "12x7"), (7, 12), 11 * 7 + 12 * 6),
        (("--grid", "3x4", "--topology", "hexagonal"), (4, 3), 2 * 4 + 5 * 3),
        (("--nodes", 9, "--topology", "line", "--neighbourhood", "bubble"), (1, 9), 8),
        (("--nodes", 9, "--topology", "ring"), (1, 9), 9),
    ],
)
def test_a_map_has_its_grid_and_its_figures(neurogas, table, options, shape, edges):
    result = neurogas("run", "t.csv", "--algorithm", "som", *options, "--patterns", 20_000, *MODEL)
    nodes, pairs = (np.array(saved()[key]) for key in ("nodes", "edges"))
    assert (np.shape(result["u_matrix"]), len(pairs)) == (shape, edges)
    nearest = np.linalg.norm(table[:, None] - nodes, axis=2).argmin(axis=1)
    assert np.ravel(result["hits"]).tolist() == np.bincount(nearest, minlength=len(nodes)).tolist()
    lengths = np.linalg.norm(nodes[pairs[pairs[:, 0] == 0, 1]] - nodes[0], axis=1)
    assert result["u_matrix"][0][0] == pytest.approx(lengths.mean())
    assert Path("map.png").exists()


def test_labels_are_any_text_or_numbers(neurogas):
    result = neurogas("run", "t.csv", "--algorithm", "lvq", "--label", 3, "--nodes", 3, *MODEL)
    assert (sorted(saved()["labels"]), result["training_accuracy"]) == (sorted(KINDS), 1)
    Path("n.csv").write_text("c;x\n1;0,5\n1,0;0,7\n-2,5;9\n")
    neurogas("run", "n.csv", "--algorithm", "lvq", "--label", "C", "--nodes", 2, *MODEL)
    assert saved()["labels"] == [-2.5, 1]


def test_forced_and_pinned_nodes(neurogas):
    places = ("--place", "0=-5,-5", "--place", "3=20,20", "--pin", 0, "--pin", "3=1/4096")
    neurogas(
        "run", "t.csv", "--algorithm", "som", "--grid", "2x2", *places, "--patterns", 3000, *MODEL
    )
    nodes = saved()["nodes"]
    assert nodes[0] == pytest.approx([-5, -5], abs=1e-3)
    assert 19 < nodes[3][0] < 20


def test_case_weights_present_rows_more_often(neurogas):
    options = ("--algorithm", "som", "--nodes", 2, "--radius", 100, "--rate", "1/16:1/2048")
    for weights in ([3, 1, 0], [0.3, 0.1, 0]):
        rows = (f"{x},{weight}" for x, weight in zip((0, 4, 9), weights, strict=True))
        Path("w.csv").write_text("\n".join(["x,w", *rows]))
        neurogas("run", "w.csv", "--case-weights", "w", *options, *MODEL)
        assert np.ravel(saved()["nodes"]) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("option", [("--scale",), ("--scales", "1,1/1000")])
def test_scales_make_small_columns_count(neurogas, option):
    rng = np.random.default_rng(0)
    np.save("s.npy", np.column_stack([np.arange(900) % 2, 1000 * rng.random(900)]))
    neurogas("run", "s.npy", "--algorithm", "ng", "--nodes", 2, *option, "--patterns", 9000, *MODEL)
    assert sorted(np.array(saved()["nodes"])[:, 0]) == pytest.approx([0, 1], abs=0.02)


def test_the_adaptive_distance_evens_out_the_axes(neurogas):
    from neurogas.host import netfile, winners

    rng = np.random.default_rng(0)
    blob = rng.normal(size=(2000, 2)) * (4, 1)
    np.save("a.npy", np.vstack([blob, blob[:, ::-1] + 40]))
    neurogas("run", "a.npy", "--algorithm", "ng", "--nodes", 2, "--adaptive", *MODEL)
    net = netfile.load(Path("net.json"))
    factors = winners.stretches(net)[np.argsort(net.nodes[:, 0])]
    assert factors == pytest.approx(np.array([(0.5, 2), (2, 0.5)]), rel=0.2)


@pytest.mark.parametrize("name", SMALL)
def test_a_deadline_is_filled_and_met(neurogas, name):
    timing = ("--deadline", "500us", "--clock", "100MHz")
    result = neurogas("run", "t.csv", *SMALL[name], *timing, *MODEL)
    assert 0.95 * 50_000 < result["cycles"] <= 50_000
    assert result.get("schedule_left", 0) == 0
    planned = neurogas("plan", *SMALL[name][:4], *SMALL[name][4:6] * (name == "ng"), *timing)
    assert name == "competitive" or planned["patterns"] == result["patterns"]


@pytest.mark.parametrize("name", SMALL)
def test_each_follows_frames(neurogas, name):
    Path("frames").mkdir()
    for number in range(2):
        Path(f"frames/{number}.csv").write_text(Path("t.csv").read_text())
    result = neurogas("track", "frames", *SMALL[name], "--clock", "10MHz", *MODEL)
    assert all(0 < row["cycles"] <= 10_000 and row["mse"] < 5 for row in result["frames"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--grid", "4x4"), "--grid is for som, not for gng"),
        (("--simplex", 2), "--simplex is for gcs"),
        (("--adaptive",), "--adaptive is for ng, som, competitive and lvq"),
        (("--pin", 0), "--pin is for"),
        (("--rate", "0.1:0.01"), "--rate is for"),
        (("--label", "kind"), "--label is for lvq"),
        (("--algorithm", "som", "--insert-every", 5), "--insert-every is for gng, gng-u and gcs"),
        (("--algorithm", "som", "--neighbours", 5), "--neighbours is for"),
        (("--algorithm", "som", "--until-error", 0), "--until-error is for"),
        (("--algorithm", "som", "--grid", "4x4", "--nodes", 9), "has 16 nodes, not 9"),
        (("--algorithm", "som", "--grid", "4x4", "--topology", "ring"), "one row"),
        (("--algorithm", "som", "--radius", "0:1"), "radius must be from"),
        (("--algorithm", "ng", "--radius", 3), "--radius is for som"),
        (("--algorithm", "ng", "--rate", "2:0.1"), "rate must be from"),
        (("--algorithm", "ng", "--place", "0=1"), "must be 2 finite numbers"),
        (("--algorithm", "ng", "--pin", 100), "pinned node must be"),
        (("--algorithm", "ng", "--deadline", "1ms", "--variation", "fill"), "--variation is for"),
        (("--algorithm", "gcs", "--age-limit", 5), "--age-limit is for"),
        (("--algorithm", "gcs", "--simplex", 3, "--nodes", 3), "from 4 to"),
        (("--algorithm", "lvq"), "--label"),
        (("--algorithm", "lvq", "--label", "sort"), "no column 'sort'"),
        (("--algorithm", "lvq", "--label", "kind", "--nodes", 2), "has 3 classes"),
        (("--scale", "--until-error", 1), "goes with no scales"),
        (("--algorithm", "gcs", "--deadline", "1ms", "--utility-factor", 2), "removes no nodes"),
        (("--scales", "1"), "2 numbers above 0"),
        (("--case-weights", "kind"), "is not a number"),
    ],
)
def test_what_does_not_apply_is_refused(neurogas, options, cause):
    assert cause in neurogas("run", "t.csv", *options, *MODEL, status=2)
    assert not Path("net.json").exists()


def test_a_missing_or_unknown_label_is_named(neurogas):
    neurogas("run", "t.csv", *SMALL["lvq"], "--patterns", 100, *MODEL)
    for label, cause in (("", "line 3 has no label"), ("elm", "line 3 has the class 'elm'")):
        Path("more.csv").write_text(f"x,y,kind\n10,0,NA\n5,5,{label}\n")
        options = ("--resume", "net.json", "--label", "kind", *MODEL)
        assert cause in neurogas("run", "more.csv", *options, status=2)


@pytest.mark.parametrize("options", [(), ("--algorithm", "som"), ("--deadline", "1ms")], ids=str)
def test_an_animation_changes_nothing_and_moves(neurogas, options):
    results = [
        neurogas("run", "t.csv", *options, "--patterns", 30_000, *MODEL, *more)
        for more in (("--out", "still"), ("--animate",))
    ]
    assert (saved("still"), results[0]["cycles"]) == (saved(), results[1]["cycles"])
    assert Image.open("net.gif").n_frames >= 60


def test_a_resumed_net_keeps_what_no_option_changes(neurogas, table):
    first = (
        "--algorithm",
        "som",
        "--grid",
        "2x6",
        "--radius",
        "1:0.25",
        "--scale",
        "--schedule",
        90_000,
    )
    neurogas("run", "t.csv", *first, "--patterns", 2000, *MODEL)
    before, resume = saved(), ("--resume", "net.json", "--out", "next", "--patterns", 2000, *MODEL)
    neurogas("run", "t.csv", "--rate", "0.05:0.01", "--scale", "--preset", "shape", *resume)
    assert saved("next")["settings"]["first_reach"] == before["settings"]["first_reach"]

    timed = neurogas("run", "t.csv", "--deadline", "10us", "--clock", "100MHz", *resume)
    assert timed["schedule_left"] == 0
    assert saved("next")["settings"]["first_rate"] == pytest.approx(
        before["state"]["counters"]["rate"], rel=0.01
    )


def test_a_resumed_net_finds_its_columns_and_classes(neurogas):
    Path("a.csv").write_text("p,q,c\n0,90,1\n1,0,2\n0,50,other\n")
    Path("b.csv").write_text("q,p,c\n90,0,1\n0,1,2\n")
    neurogas("run", "a.csv", "--algorithm", "lvq", "--label", "c", "--nodes", 3, *MODEL)
    assert (
        neurogas("run", "b.csv", "--resume", "net.json", "--label", "c", *MODEL)[
            "training_accuracy"
        ]
        == 1
    )


def test_a_placed_prototype_takes_the_class_of_its_place(neurogas):
    places = ("--place", "0=0,10", "--place", "1=10,0", "--pin", 0)
    result = neurogas(
        "run", "t.csv", "--algorithm", "lvq", "--label", "kind", "--nodes", 3, *places, *MODEL
    )
    assert (saved()["labels"][0], result["training_accuracy"]) == ("oak, old", 1)
    neurogas("generate", "--weights", "net.json", "--frozen")
    assert '{"oak\\054 old", "\\075fir", "NA"}' in Path("neurogas.h").read_text()
