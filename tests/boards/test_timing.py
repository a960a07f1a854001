import json
import shutil

import numpy as np
import pytest
from marks import cases

from neurogas.boards import build, flow, top
from neurogas.boards.catalogue import BOARDS
from neurogas.boards.cycles import cycles_per_pattern, worst_case_cycles
from neurogas.boards.estimate import estimate
from neurogas.boards.fit import fit, fit_station
from neurogas.boards.shipped import REPORTS, config_of, stale_reports
from neurogas.golden import Config, Settings
from neurogas.golden.device import perform, write_settings
from neurogas.golden.model import Model
from neurogas.golden.pipeline import Pipeline
from neurogas.sim.scenario import Scenario

SMALL = ("--nodes", 4, "--dimensions", 1, "--input-bits", 6, "--lanes", 2)


@pytest.mark.parametrize("board", cases(["ecp5-evn", "icebreaker"], slow=["icebreaker"]))
def test_a_small_core_is_routed_and_reported(neurogas, tmp_path, board):
    report = neurogas("timing", *SMALL, "--board", board, "--out", "reports")
    assert json.loads((tmp_path / f"reports/custom-{board}.json").read_bytes()) == report
    assert 10 < report["fmax_mhz"] <= report["nextpnr_fmax_mhz"] < 400
    rate = report["fmax_mhz"] * 1e6 / report["cycles_per_pattern"]
    assert report["patterns_per_s"] == pytest.approx(rate, rel=1e-4)
    assert report["resources"]["multipliers"] == 2
    assert report["rtl_sha256"] == neurogas("generate", *SMALL, "--board", board)["rtl_sha256"]
    assert stale_reports(tmp_path / "reports") == {f"custom-{board}.json": False}


@pytest.mark.parametrize("path", sorted(REPORTS.glob("*.json")), ids=lambda path: path.stem)
def test_the_estimate_and_the_fit_agree_with_the_reports(path):
    report = json.loads(path.read_bytes())
    board = BOARDS[report["board"]]
    config = fit(config_of(report), board)
    assert config.built_lanes == report["lanes"]
    assert estimate(config, board.family) == pytest.approx(report["resources"], rel=0.15)


def test_this_python_writes_the_verilog_that_was_routed(tmp_path):
    """Amaranth guesses names from bytecode, so a new Python can rename signals."""
    for path in REPORTS.rglob("tiny-icebreaker*.json"):
        shutil.copy(path, tmp_path)
    assert list(stale_reports(tmp_path).values()) == [False, False]


def test_a_report_of_another_core_is_stale(neurogas, tmp_path):
    digest = neurogas("generate", "--preset", "tiny", "--board", "icebreaker")["rtl_sha256"]
    (folder := tmp_path / "reports").mkdir()
    for name, sha in (("new", digest), ("old", "0" * 64)):
        report = {"preset": "tiny", "board": "icebreaker", "interface": "stream", "rtl_sha256": sha}
        (folder / f"{name}.json").write_text(json.dumps(report))
    assert stale_reports(folder) == {"new.json": False, "old.json": True}


@pytest.mark.parametrize("lag", [0, 48])
def test_the_reported_rate_is_that_of_a_real_run(lag):
    config = Config(nodes=20, lanes=7)
    settings, model = Settings.of(config, insert_every=3000, lag=lag), Model(config)
    perform(model, write_settings(config, settings))
    model.feed(np.random.default_rng(0).integers(1024, size=(60_000, 2)), flush=True)
    assert cycles_per_pattern(config, settings) == model.cycles / 60_000


@pytest.mark.parametrize("config", [Config(nodes=6, max_lag=5), Config(nodes=6, lanes=2)])
def test_no_pattern_waits_longer_than_the_worst_case(config):
    waited = longest = 0
    latency, calm = Pipeline(config).winner_latency, False
    for clock in Scenario(config, 0, 3000).clocks():
        taken = clock.pattern and clock.outputs.pattern_ready
        if taken and calm:
            longest = max(longest, waited + latency)
        waited = waited + 1 if clock.pattern and not taken else 0
        calm = (calm or taken) and not clock.access and not clock.reset and clock.winner_ready
    assert worst_case_cycles(config) / 2 < longest <= worst_case_cycles(config)


@pytest.mark.slow
def test_tight_changes_no_cell_and_no_setting_outside_the_logic(neurogas):
    """Reading a placed design back must keep the multipliers', RAMs', pins' and PLL's settings."""
    board = BOARDS["ecp5-evn"]
    station = fit_station(Config(nodes=4), board, 64)
    synthesised = flow.synthesise(build._source(station, board), top.TOP, board.family)
    routed = [flow.route(synthesised, board, 1, top.pins(board), tight) for tight in (False, True)]
    assert flow.resources(routed[0], board.family) == flow.resources(routed[1], board.family)
    plain, tight = (
        {
            (block.split("\n")[0], line)
            for block in flow.layout(folder).split("\n\n")
            if ":PLC2" not in block.split("\n")[0]
            for line in block.splitlines()
            if not line.startswith("arc:")
        }
        for folder in routed
    )
    assert len(plain) > 1000
    assert {entry for entry in plain ^ tight if not entry[1].startswith(".tile ")} == set()
