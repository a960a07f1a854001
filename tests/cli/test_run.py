import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

SMALL = ("--nodes", 12, "--patterns", 5000)
QUICK = (*SMALL, "--engine", "model")


def saved(folder="."):
    return json.loads(Path(folder, "net.json").read_bytes())


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
def test_the_reference_size_is_the_same_on_both_engines(neurogas):
    rtl, model = (neurogas("run", "hand", "--engine", e, "--out", e) for e in ("rtl", "model"))
    assert saved("rtl") == saved("model")
    assert (rtl["cycles"], rtl["nodes"], rtl["lag"]) == (model["cycles"], 100, 48)
    fields = "engine algorithm edges components patterns mse quantisation_error topographic_product"
    assert {*fields.split(), "wall_s"} <= rtl.keys()
    assert Image.open("rtl/net.png").size == (960, 900)


def test_the_horse_s_nodes_lie_on_the_horse(neurogas, shared_data):
    neurogas("run", shared_data / "horse.png", "--engine", "model")
    x, y = np.round(saved()["nodes"]).astype(int).T
    grey = np.asarray(Image.open(shared_data / "horse.png").convert("L"))
    assert len(x) == 100
    assert (grey[y, x] < 128).sum() >= 95


def test_lanes_change_cycles_and_not_the_net(neurogas):
    runs = {n: neurogas("run", "ring", *SMALL, "--lanes", n, "--out", n) for n in ("1", "5")}
    assert [saved("1")[key] for key in ("nodes", "edges")] == [
        saved("5")[key] for key in ("nodes", "edges")
    ]
    assert runs["1"]["cycles"] > 3 * runs["5"]["cycles"]


def test_a_resumed_run_is_one_run_with_a_barrier(neurogas):
    # The 2,002nd pattern starts an insertion, so the long run has a barrier there too.
    common = ("ring", "--nodes", 12, "--engine", "model")
    neurogas("run", *common, "--insert-every", 500, "--patterns", 5000, "--out", "whole")
    neurogas("run", *common, "--insert-every", 500, "--patterns", 2002)
    neurogas("run", *common, "--resume", "net.json", "--patterns", 2998)
    assert saved() == saved("whole")


def test_a_net_in_format_1_resumes(neurogas):
    stored = Path(__file__).with_name("format-1.json")
    result = neurogas("run", "ring", "--resume", stored, "--patterns", 1, "--engine", "model")
    before = json.loads(stored.read_bytes())
    assert np.array(saved()["nodes"]) == pytest.approx(np.array(before["nodes"]), abs=0.02)
    assert (saved()["edges"], result["total_patterns"]) == (before["edges"], 5001)


def test_data_outside_a_resumed_range_is_refused_or_rescales(neurogas):
    neurogas("run", "square", *QUICK)
    before = np.array(saved()["nodes"])
    Path("far.csv").write_text("0.5,0.5\n3,3\n0.1,0.9\n")
    resume = ("run", "far.csv", "--resume", "net.json", "--engine", "model", "--patterns", 1)
    assert "line 2 lies outside" in neurogas(*resume, status=2)
    neurogas(*resume, "--range", "0:4")
    assert np.median(np.abs(saved()["nodes"] - before)) < 0.005


@pytest.mark.parametrize("dimensions", [1, 3, 5])
def test_any_number_of_axes_is_drawn(neurogas, dimensions):
    np.save("a $\\x 点.npy", np.random.default_rng(0).random((500, dimensions)))
    result = neurogas("run", "a $\\x 点.npy", *QUICK, "--out", "é out")
    assert np.shape(saved("é out")["nodes"]) == (12, dimensions)
    assert len(Image.open("é out/net.png").getcolors(2**24)) > 50
    assert Path("é out/net.ply").exists() == (dimensions == 3)
    if dimensions == 3:
        with open("é out/net.ply", "rb") as file:
            raw = trimesh.exchange.ply.load_ply(file)["metadata"]["_ply_raw"]
        assert raw["vertex"]["data"]["z"].ravel().tolist() == [
            n[2] for n in saved("é out")["nodes"]
        ]
        assert raw["edge"]["length"] == result["edges"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "no such file"),
        (["sqare"], "built-in shapes"),
        (["ring", "--nodes", 1], "nodes"),
        (["ring", "--nodes", 5000], "nodes"),
        (["ring", "--lanes", 101], "lanes"),
        (["ring", "--lag", -1], "lag"),
        (["ring", "--patterns", 0], "patterns"),
        (["ring", "--insert-every", 0], "insert every"),
        (["ring", "--dimensions", 3], "2 dimensions"),
        (["ring", "--preset", "huge"], "no preset"),
        (["ring", "--algorithm", "svm"], "no algorithm"),
        (["ring", "--range", "0:0.5"], "outside --range"),
        (["ring", "--range", "-100:100"], "--range is too wide"),
        (
            ["ring", "--resume", Path(__file__).with_name("format-1.json"), "--neighbours", 2],
            "no room",
        ),
        (["ring", "--range", "wide"], "LOW:HIGH"),
        (["ring", "--resume", "net.png"], "not JSON"),
        (["ring", "--out", "net.json"], "not a folder"),
        (["net.png"], "overwrite the input"),
    ],
)
def test_bad_requests_name_the_cause_and_leave_earlier_output(neurogas, arguments, cause):
    Path("net.json").write_text("{}")
    Image.fromarray(np.pad(np.full((30, 30), 255, np.uint8), 9)).save("net.png")
    before = snapshot()
    assert cause in neurogas("run", *arguments, "--engine", "model", status=2)
    assert snapshot() == before


@pytest.mark.parametrize(("engine", "moment"), [("model", "Learning"), ("rtl", "Compiling")])
def test_ctrl_c_leaves_no_file_and_no_broken_cache(tmp_path, engine, moment):
    program = "import sys, neurogas.cli; sys.exit(neurogas.cli.main())"
    arguments = ["run", "ring", "--nodes", "4", "--engine", engine, "--patterns", str(10**12)]
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments, "--out", str(tmp_path / "out")],
        env=os.environ | {"NEUROGAS_CACHE": str(tmp_path / "cache")},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline().startswith(moment)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert not (tmp_path / "out").exists()
    assert not list(tmp_path.glob("cache/compiled/*"))


def test_help_loads_nothing_heavy():
    program = "import sys, neurogas.cli; neurogas.cli.main(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "timing" in loaded
    assert not {"numpy", "amaranth", "rich", "numba"} & set(loaded)
