"""The exported Verilog under cocotb."""

import random
import re

import pytest
from marks import cases

from neurogas.golden import Config
from neurogas.hdl.export import verilog
from neurogas.sim.verify import verify

NARROW = Config(nodes=5, age_bits=4, stamp_bits=6)
EDGES = {
    "two-nodes": Config(nodes=2, dimensions=1, input_bits=4, age_bits=3, stamp_bits=5),
    "one-lane": Config(nodes=5, lanes=1, max_lag=9),
    "uneven-lanes": Config(nodes=11, lanes=4, dimensions=1, age_bits=4, stamp_bits=6),
    "widest": Config(nodes=4, dimensions=3, input_bits=16, fraction_bits=14, error_headroom=24),
    "most-axes": Config(nodes=3, lanes=2, dimensions=64, input_bits=4, rate_shifts=(3,)),
    "no-lag": Config(nodes=4, max_lag=0, multipliers=0),
    "table-squares": Config(nodes=18, input_bits=7, multipliers=10, soft_squares="table"),
    "short-lists": Config(nodes=8, lanes=1, neighbours=3, max_lag=12),
    "list-lanes": Config(nodes=26, neighbours=5, max_lag=12),
}


def any_core(seed):
    rng = random.Random(seed)
    nodes, age_bits = rng.randint(3, 9), rng.randint(2, 8)
    return Config(
        nodes=nodes,
        dimensions=rng.randint(1, 5),
        lanes=rng.randint(2, nodes),
        input_bits=rng.randint(4, 16),
        fraction_bits=rng.randint(3, 10),
        rate_shifts=tuple(rng.sample(range(1, 7), rng.randint(1, 3))),
        max_lag=rng.randint(1, 70),
        age_bits=age_bits,
        stamp_bits=age_bits + rng.randint(1, 4),
        error_headroom=rng.randint(7, 20),
        multipliers=rng.choice([None, 0, 3]),
    )


def test_every_directed_case_is_reached_and_passes():
    verdict = verify(NARROW, patterns=3000)
    assert verdict.failure is None
    wanted = {
        *("tie", "identical_patterns", "corner", "last_node_won", "same_edge_twice"),
        *("edge_expired", "node_deleted", "slot_reused", "node_revived", "inserted"),
        *("error_saturated", "rescaled", "wins_wrapped", "swept"),
        *("winners_waited", "access_refused", "reset_in_mid_run", "whole_state_read"),
    }
    assert {case for case in wanted if not verdict.reached.get(case)} == set()


@pytest.mark.parametrize("name", cases(EDGES, slow=EDGES.keys() - {"two-nodes", "no-lag"}))
def test_cores_at_the_limits(name):
    verdict = verify(EDGES[name], patterns=500)
    assert verdict.failure is None
    assert verdict.reached["patterns"] >= 500
    assert verdict.reached["error_saturated"]


@pytest.mark.parametrize(
    "size",
    [
        {"nodes": 6},
        pytest.param({"nodes": 7, "lanes": 3}, marks=pytest.mark.slow),
        pytest.param({"nodes": 8, "lanes": 1, "neighbours": 3}, marks=pytest.mark.slow),
    ],
    ids=["unfolded", "folded", "lists"],
)
def test_deadlines_and_utilities(size):
    config = Config(**size, max_lag=35, age_bits=4, stamp_bits=7, algorithm="gng-u", real_time=True)
    verdict = verify(config, patterns=900)
    assert verdict.failure is None
    wanted = ("done", "stopped_early", "node_useless", "node_orphaned", "node_kept")
    assert [case for case in wanted if not verdict.reached[case]] == []


SCHEDULE, CELLS = (
    {"schedule_ended"},
    {"inserted", "node_useless", "node_orphaned", "simplices_full"},
)
SHORT = {"max_lag": 9, "age_bits": 4, "stamp_bits": 6}
RELATIVES = {
    "ng": (Config(nodes=18, dimensions=1, algorithm="ng", **SHORT), {"edge_expired", "swept"}),
    "ng-folded": (
        Config(nodes=7, lanes=3, algorithm="ng", pins=True, real_time=True, **SHORT),
        {"done"},
    ),
    "gcs": (Config(nodes=7, algorithm="gcs", real_time=True), CELLS | {"stopped_early"}),
    "gcs-lines": (Config(nodes=8, lanes=3, dimensions=1, algorithm="gcs", **SHORT), CELLS),
    "som": (Config(nodes=20, dimensions=1, algorithm="som", pins=True), {"node_pinned"}),
    "som-folded": (
        Config(nodes=15, lanes=4, algorithm="som", grid="hexagonal", grid_width=3),
        SCHEDULE,
    ),
    "competitive": (Config(nodes=2, input_bits=4, algorithm="competitive"), SCHEDULE),
    "lvq": (Config(nodes=6, input_bits=16, algorithm="lvq"), {"repelled", "weight_saturated"}),
    "lvq-folded": (Config(nodes=5, lanes=3, algorithm="lvq", pins=True, **SHORT), {"node_pinned"}),
    "adaptive": (
        Config(nodes=5, dimensions=3, algorithm="lvq", adaptive=True, pins=True, **SHORT),
        {"factors_changed", "factors_at_limit"},
    ),
    "ng-lists": (Config(nodes=8, lanes=1, neighbours=3, algorithm="ng", **SHORT), {"edge_expired"}),
    "gcs-tetrahedra": (Config(nodes=9, lanes=2, algorithm="gcs", simplex=3, real_time=True), CELLS),
    "gcs-wide": (Config(nodes=18, algorithm="gcs"), CELLS),
    "som-ring": (Config(nodes=15, algorithm="som", grid="ring", adaptive=True, **SHORT), SCHEDULE),
}
QUICK = {"som", "competitive", "lvq", "lvq-folded"}


@pytest.mark.parametrize("name", cases(RELATIVES, slow=RELATIVES.keys() - QUICK))
def test_the_relatives(name):
    config, wanted = RELATIVES[name]
    verdict = verify(config, patterns=500)
    assert verdict.failure is None
    assert {case for case in wanted if not verdict.reached[case]} == set()


@pytest.mark.parametrize(
    ("name", "modules"),
    [
        ("ng", "edges ramps rates"),
        ("gcs-lines", "cells degrees edges errors"),
        ("competitive", "mover ramps"),
        ("lvq", "mover ramps tags"),
    ],
)
def test_a_core_has_only_its_own_blocks(name, modules):
    shared = {"admission", "bank", "queue", "registers", "search", "sequencer", "slots", "upkeep"}
    source = verilog(RELATIVES[name][0])
    found = set(re.findall(r"module neurogas_core_([a-z]+)\(", source))
    assert "module \\" not in source
    assert found - shared == set(modules.split())


@pytest.mark.slow
@pytest.mark.parametrize("feature", [{"algorithm": "gng-u"}, {"real_time": True}], ids=str)
def test_each_of_the_two_alone(feature):
    assert verify(Config(nodes=18, dimensions=1, **feature), patterns=500).failure is None


@pytest.mark.parametrize("config", [NARROW, RELATIVES["lvq"][0]], ids=["gng", "lvq"])
def test_rams_may_start_as_anything(config):
    hidden = r"(synthesis translate_off\n  initial .*?[\w\] ]) = 0;( end)?\n"
    source, count = re.subn(hidden, r"\1 = {$random, $random, $random};\2\n", verilog(config))
    assert count > 3
    assert verify(config, patterns=1, source=source).failure is None


@pytest.mark.parametrize("seed", cases(range(4), slow=(0, 2, 3)))
def test_a_seeded_spread_of_cores(seed):
    verdict = verify(any_core(seed), seed=seed, patterns=600)
    assert verdict.failure is None
    assert verdict.reached["node_revived"]


@pytest.mark.parametrize(
    ("module", "right", "wrong"),
    [
        pytest.param("search_tree", " < ", " <= ", id="ties-go-up"),
        pytest.param("errors", " > ", " < ", id="least-error-splits"),
        pytest.param("edges", r"(erase\w*) <= [^;]*;", r"\1 <= 0;", id="no-sweep"),
    ],
)
def test_a_faulty_core_fails(module, right, wrong):
    source = verilog(NARROW)
    body = re.search(rf"module neurogas_core_{module}\(.*?endmodule", source, re.DOTALL)[0]
    faulty = re.sub(right, wrong, body)
    assert faulty != body
    verdict = verify(NARROW, patterns=3000, source=source.replace(body, faulty))
    assert "but the model has" in verdict.failure
