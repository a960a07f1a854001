"""`reproduce`, `bench`, `sweep` and `soak`."""

import csv
import re
from pathlib import Path

import pytest
from distributed import LocalCluster

from neurogas.evidence import published, reproduction, soak, sweep
from neurogas.golden import Config
from neurogas.host.engines import Engine
from neurogas.sim import compiled


def test_the_table_is_the_one_that_was_published(shared_data):
    text = (shared_data.parent / "algorithms.md").read_text().split("## Published results")[1]
    numbers = [float(number) for number in re.findall(r"\| (0\.\d+)", text)]
    assert numbers == [value for row in published.PRODUCTS.values() for value in row]


@pytest.mark.slow
def test_one_shape_of_the_thesis_is_reproduced(neurogas):
    result = neurogas("reproduce", "--shapes", "ring", "--seeds", 2)
    assert len(result["cells"]) == len(published.PRODUCTS)
    assert [row["algorithm"] for row in result["comparison"]] == ["som", "gcs", "ng", "gng"]
    assert len(result["trends"]) == 5 and Path("reproduce.png").exists()


@pytest.mark.parametrize(("experiment", "number"), published.PRODUCTS)
def test_each_experiment_ends_with_the_nodes_that_it_should(experiment, number):
    found = reproduction.outcome(reproduction.run_of(experiment, number), "square", 0, Engine.MODEL)
    assert len(found.net.nodes) == (number + 1 if experiment == published.CUT_OFF else 100)


def test_a_cell_or_a_trend_that_misses_fails():
    def verdict(*ours):
        cell = {"experiment": published.NG, "setting": "", "shape": "ring", "published": 1}
        return reproduction.verdict([cell | {"number": n, "ours": v} for n, v in enumerate(ours)])

    assert verdict(1.2, 0.5)["passed"]
    assert not any(verdict(*ours)["passed"] for ours in [(1.3, 0.5), (0.5, 0.6), (1.2, 1.1)])


@pytest.mark.slow
def test_the_verilog_gives_the_same_numbers(neurogas):
    options = ("reproduce", "--only", "ng,fill", "--shapes", "ring", "--seeds", 1, "--engine")
    assert neurogas(*options, "rtl")["cells"] == neurogas(*options, "model")["cells"]


@pytest.mark.slow
def test_the_bench_sets_all_learners_side_by_side(neurogas):
    rows = neurogas("bench", "--only", "peers", "--preset", "tiny")["peers"]
    names = ["CPU, batch 1", "CPU, batch 16", "MiniSom", "model", "rtl", "tang-nano-9k"]
    assert [row["learner"] for row in rows] == names
    assert max(row["ratio"] for row in rows[:2]) == 1
    assert rows[3]["mse"] == pytest.approx(rows[0]["mse"], rel=0.05)


GRID = ("sweep", "--board", "icebreaker", "--preset", "tiny", "--nodes", 2, "--patterns", 2000)


@pytest.mark.slow
def test_a_sweep_goes_to_a_cluster_and_resumes_without_it(neurogas, monkeypatch):
    grid = (*GRID, "--lanes", 1, "--input-bits", "4,6", "--lag", "0,48")
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        rows = neurogas(*grid, "--scheduler", cluster.scheduler_address)["points"]
        assert cluster.scheduler.n_tasks >= 2
    assert rows[0]["patterns_per_s"] < rows[1]["patterns_per_s"]
    assert rows[0]["luts"] == rows[1]["luts"] < rows[2]["luts"]

    # One point is lost, and fails when it is tried again.
    next(Path("sweep-points").iterdir()).unlink()
    with monkeypatch.context() as patch:
        patch.setattr(sweep.timing, "measure", lambda *_, **__: 1 / 0)
        assert neurogas(*grid, status=1)["failed"] == 1
    with open("sweep.csv", newline="") as file:
        assert sum(bool(row["mse"]) for row in csv.DictReader(file)) == 3
    assert neurogas(*grid)["points"] == rows


def test_a_bad_point_is_refused_before_any_work(neurogas):
    assert "input bits" in neurogas(*GRID, "--input-bits", "8,99", status=2)
    assert not Path("sweep-points").exists()


def test_the_soak_passes_a_right_core_and_fails_a_wrong_one(monkeypatch):
    config = Config(nodes=5, age_bits=4, stamp_bits=6)
    right = soak.soak(config, 400_000, 0, lambda done: None)
    assert right.difference is None and right.reached["wins_wrapped"]
    source = compiled.verilog(config)
    monkeypatch.setattr(
        compiled, "verilog", lambda _: re.sub(r"(erase\w*) <= [^;]*;", r"\1 <= 0;", source)
    )
    assert "the model has" in soak.soak(config, 400_000, 0, lambda done: None).difference
