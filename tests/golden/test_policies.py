from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from neurogas.golden import PRESETS, Config, Settings
from neurogas.golden.device import (
    empty_state,
    perform,
    read_state,
    write_limits,
    write_settings,
    write_state,
)
from neurogas.golden.limits import ENDLESS, Limits, Policy, Rule
from neurogas.golden.model import Model
from neurogas.golden.policies import Planner, TooShort
from neurogas.golden.stopwatch import timed

CORES = st.sampled_from(
    [
        Config(nodes=12, real_time=True),
        Config(nodes=9, lanes=3, age_bits=8, stamp_bits=11, real_time=True, algorithm="gng-u"),
        Config(nodes=30, neighbours=8, real_time=True),
    ]
)
POINTS = np.random.default_rng(0).integers(1024, size=(5000, 2))


def run(config, chosen, limits, patterns, state=None):
    model = Model(config)
    perform(model, write_settings(config, chosen))
    perform(model, write_state(state or empty_state(config, chosen)))
    perform(model, write_limits(model.config, limits))
    taken = model.replay(POINTS, 1, patterns, lambda done: None)
    return taken, model.cycles, perform(model, read_state(config))


@settings(max_examples=150)
@example(replace(PRESETS["tiny"], real_time=True), 48, 10_000, 700, Limits())
@given(
    CORES,
    st.sampled_from([0, 1, 5, 25, 48, 63]),
    st.sampled_from([1, 7, 900, 4321]),
    st.sampled_from([1, 50, 700]),
    st.builds(
        Limits,
        batch=st.integers(1, 3),
        last_batch=st.integers(1, 9),
        rounds=st.sampled_from([0, 1, 3, ENDLESS]),
        deadline=st.sampled_from([0, 30_000]) | st.integers(0, 60_000),
    ),
)
def test_the_stopwatch_skips_nothing_that_counts(config, lag, insert_every, half_life, limits):
    chosen = Settings.of(config, lag=lag, insert_every=insert_every, half_life=half_life)
    assert timed(config, chosen, 12_000, limits)[:2] == run(config, chosen, limits, 12_000)[:2]


@given(CORES, st.sampled_from(Policy), st.integers(1, 300_000))
def test_a_plan_is_what_happens_or_names_the_shortest_deadline(config, policy, deadline):
    chosen = Settings.of(config, insert_every=2000)
    planner = Planner(config, chosen, empty_state(config, chosen))
    try:
        plan = planner.plan(policy, deadline)
    except TooShort as error:
        with pytest.raises(TooShort):
            planner.plan(policy, error.clocks - 1)
        plan, deadline = planner.plan(policy, error.clocks), error.clocks
    taken, cycles, state = run(config, plan.settings, plan.limits, plan.patterns, plan.state)
    assert (taken, cycles) == (plan.patterns, plan.cycles) and cycles <= deadline
    assert run(config, plan.settings, plan.limits, taken + 1, plan.state)[0] == taken
    assert len(state.nodes) == plan.nodes == config.nodes or policy is Policy.CUT_OFF


def test_fewer_patterns_takes_the_largest_interval_that_fills_the_net():
    config = Config(nodes=12, real_time=True)
    chosen = Settings.of(config)
    plan = Planner(config, chosen, empty_state(config, chosen)).plan(Policy.FEWER_PATTERNS, 30_000)
    slower = replace(chosen, insert_every=plan.settings.insert_every + 1)
    assert len(run(config, slower, plan.limits, 10**6)[2].nodes) == 11


def test_settling_ages_no_edge_and_keeping_deletes_no_node():
    config = Config(nodes=12, real_time=True)
    chosen = Settings.of(config, insert_every=50, age_limit=1)

    def state(rules, patterns):
        return run(config, chosen, Limits(1, 8, 3, rules), patterns)[2]

    assert len(state(0, 3000).nodes) < len(state(Rule.KEEP_NODES, 3000).nodes)
    filled, settled = (state(Rule.SETTLE, patterns) for patterns in (152, 3000))
    assert {edge[:2] for edge in filled.edges} < {edge[:2] for edge in settled.edges}


def test_a_model_that_is_done_takes_the_next_deadline():
    model = Model(Config(nodes=12, real_time=True))
    for _ in range(3):
        perform(model, write_limits(model.config, Limits(deadline=2000)))
        assert 1500 < model.replay(POINTS, 1, 10**4, lambda done: None) < model.cycles <= 2000
