import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from neurogas.export.request import frozen, trained
from neurogas.export.script import Script
from neurogas.golden.design import Design
from neurogas.host import netfile

SMALL = ("generate", "--nodes", 8)
NET = Path(__file__).with_name("format-1.json")


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_same_options_give_the_same_folder(neurogas):
    result = neurogas(*SMALL, "--name", "eye", "--clock", "62.5MHz", "--out", "à b")
    neurogas(*SMALL, "--name", "eye", "--clock", "62.5MHz", "--out", "c")
    assert files("à b") == files("c")
    assert {Path(file).name for file in result["files"]} == set(files("c"))
    assert all(name.startswith("eye") for name in files("c"))
    assert b"-period 16.000 [get_ports aclk]" in files("c")["eye.xdc"]


def test_the_hash_is_that_of_the_bare_core(neurogas):
    wrapped = neurogas(*SMALL, "--name", "eye")
    bare = neurogas(*SMALL, "--interface", "stream")
    digest = hashlib.sha256(Path("neurogas.v").read_bytes()).hexdigest()
    assert wrapped["rtl_sha256"] == bare["rtl_sha256"] == digest


def test_an_earlier_export_is_replaced_and_a_user_s_file_never(neurogas):
    Path("notes.txt").write_text("mine")
    neurogas(*SMALL)
    neurogas(*SMALL, "--clock", "50MHz")
    assert "-period 20.000" in Path("neurogas.sdc").read_text()
    Path("neurogas.xdc").write_text("edited")
    before = files(".")
    assert "neurogas.xdc" in neurogas(*SMALL, status=2)
    assert files(".") == before
    assert before["notes.txt"] == b"mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--name", "wire"], "cannot name"),
        (["--name", "../x"], "cannot name"),
        (["--name", "irq"], "one of its ports"),
        (["--range", "5:5"], "HIGH above LOW"),
        (["--weights", NET, "--frozen", "--lag", 0], "does not learn"),
        (["--frozen"], "--weights"),
        (["--weights", NET, "--frozen", "--sampler", 9], "do not go together"),
        (["--weights", NET, "--nodes", 5], "--nodes comes from"),
        (["--weights", "none.json"], "cannot read"),
        (["--sampler", 0], "--sampler"),
        (["--clock", "fast"], "--clock"),
        (["--insert-every", 0], "insert every"),
        (["--range", "0:1,0:1,0:1"], "3 axes"),
        (["--board", "breadboard"], "no board"),
        (["--preset", "scene", "--board", "icebreaker"], "block RAMs"),
        (["--preset", "tiny", "--board", "tang-nano-9k", "--sampler", 2**16], "block RAMs"),
        (["--dimensions", 65], "dimensions"),
    ],
)
def test_bad_requests_write_nothing(neurogas, arguments, cause):
    assert cause in neurogas("generate", *arguments, status=2)
    assert not files(".")


def test_a_frozen_core_s_winners_are_rows_of_the_saved_nodes():
    net = netfile.load(NET)
    script = Script(frozen(Design(net.config, "stream"), net))
    nodes = np.array(json.loads(NET.read_bytes())["nodes"])
    script.feed(net.scale.patterns(nodes[::-1], 10), flush=True)
    assert [word["winner_first"] for word in script.outputs] == list(range(len(nodes)))[::-1]


def test_trained_cores_number_their_nodes_without_gaps_and_frozen_ones_have_no_lists(neurogas):
    learning = ("--nodes", 20, "--neighbours", 4, "--age-limit", 1, "--insert-every", 200)
    neurogas("run", "four-squares", *learning, "--patterns", 5150, "--engine", "model")
    net = netfile.load(Path("net.json"))
    count = len(net.nodes)
    assert net.state.nodes[-1].slot >= count
    state = trained(Design(net.config), net, {}, {}).state
    assert [node.slot for node in state.nodes] == list(range(count))
    assert [list(edge[:2]) for edge in state.edges] == net.edges.tolist()
    core = neurogas("generate", "--weights", "net.json", "--frozen", "--board", "ecp5-evn")["core"]
    assert (core["lanes"], core["clocks_per_pattern"]) == (count, 1)


def test_verify_reports_its_verdict(neurogas):
    result = neurogas("verify", "--nodes", 3, "--patterns", 1)
    assert result["passed"]
    assert result["cycles_checked"] > 1000
