"""The fixed-point model against a plain float GNG."""

import numpy as np
import pytest
from float_gng import float_gng, float_gng_slots
from hypothesis import given
from hypothesis import strategies as st

from neurogas.golden import Config, Settings
from neurogas.golden.device import perform, read_state, write_settings, write_state
from neurogas.golden.model import Model
from neurogas.golden.net import cell_centre, moved


def started(config, **changes):
    model = Model(config)
    perform(model, write_settings(config, Settings.of(config, **changes)))
    return model


def state_of(model):
    return perform(model, read_state(model.config))


def uniform(seed, count, config):
    rng = np.random.default_rng(seed)
    return rng.integers(2**config.input_bits, size=(count, config.dimensions))


@pytest.mark.parametrize("lag", [0, 1, 7, 48])
@pytest.mark.parametrize("age_limit", [3, 250])
def test_wide_numbers_follow_float_step_by_step(lag, age_limit):
    config = Config(nodes=12, input_bits=16, fraction_bits=14)
    patterns = uniform(lag, 400, config)
    model = started(config, lag=lag, age_limit=age_limit, insert_every=25, half_life=2**20 - 1)
    winners, _ = model.present(patterns, flush=True)
    rates = {"winner_rate": 2**-4, "neighbour_rate": 2**-10, "decay": 0}
    weights, alive, ages, errors, expected = float_gng_slots(
        patterns + 0.5, nodes=12, insert_every=25, age_limit=age_limit, lag=lag, **rates
    )
    state = state_of(model)
    assert winners[2:, 1:3].tolist() == expected[2:].tolist()
    assert [node.slot for node in state.nodes] == np.flatnonzero(alive).tolist()
    assert {(e.low, e.high): age_limit - e.life for e in state.edges} == {
        (a, b): ages[a, b] for a, b in np.argwhere(np.triu(ages >= 0)).tolist()
    }
    places = np.array([node.weights for node in state.nodes]) / 2**14
    assert places == pytest.approx(weights[alive], abs=0.01)
    assert [node.error for node in state.nodes] == pytest.approx(errors[alive], rel=1e-3)
    assert age_limit > 3 or model.reached()["edge_expired"]


def test_lazy_decay_puts_nodes_where_float_does():
    """Nine tenths of the points are in one half, so a wrong decay would show in the counts."""
    config, rng = Config(nodes=40), np.random.default_rng(0)
    patterns = uniform(0, 200_000, config) // [2, 1]
    patterns[:, 0] += 512 * (rng.random(len(patterns)) < 0.1)
    model = started(config, insert_every=4000)
    model.present(patterns, flush=True)
    ours = sum(node.weights[0] >> 8 < 512 for node in state_of(model).nodes)
    rates = {"winner_rate": 2**-4, "neighbour_rate": 2**-10, "decay": 0.05 / 40}
    nodes, _ = float_gng(patterns, nodes=40, insert_every=4000, age_limit=250, lag=48, **rates)
    assert abs(ours - (nodes[:, 0] < 512).sum()) <= 2
    assert model.reached()["rescaled"] > 10


@given(st.integers(0, 2**18 - 1), st.integers(0, 1023), st.integers(1, 17))
def test_a_move_stays_between_the_weight_and_the_pattern(weight, x, shift):
    target = cell_centre(x, 8)
    after = moved(weight, target, shift)
    assert min(weight, target) <= after <= max(weight, target + 1)
    assert abs(after - weight - (target + 0.5 - weight) / 2**shift) < 0.5


@given(st.integers(0, 2**18 - 1), st.integers(0, 1023), st.integers(1, 17))
def test_moves_do_not_drift(weight, x, shift):
    top = 2**18 - 1
    mirrored = moved(top - weight, cell_centre(1023 - x, 8), shift)
    assert mirrored == top - moved(weight, cell_centre(x, 8), shift)


@given(st.integers(0, 99), st.integers(1, 299), st.integers(0, 63), st.sampled_from([None, 3]))
def test_a_state_moved_to_another_core_goes_on_bit_for_bit(seed, cut, lag, neighbours):
    config = Config(nodes=9, neighbours=neighbours)
    settings = {"lag": lag, "age_limit": 4, "insert_every": 11, "half_life": 5}
    first, second, patterns = (
        *(started(config, **settings) for _ in "ab"),
        uniform(seed, 300, config),
    )
    first.feed(patterns[:cut], flush=True)
    perform(second, write_state(state_of(first)))
    for model in (first, second):
        model.feed(patterns[cut:], flush=True)
    assert state_of(first) == state_of(second)


@given(st.integers(0, 99), st.lists(st.integers(1, 299), max_size=4), st.integers(1, 9))
def test_chunks_and_lanes_change_no_result(seed, cuts, lanes):
    whole, parts = (started(Config(nodes=9, lanes=n), insert_every=20) for n in (9, lanes))
    patterns = uniform(seed, 300, whole.config)
    whole.feed(patterns, flush=True)
    *chunks, last = np.split(patterns, sorted(cuts))
    for chunk in chunks:
        parts.feed(chunk, flush=False)
    parts.feed(last, flush=True)
    assert state_of(whole) == state_of(parts)
    assert (whole.cycles == parts.cycles) == (parts.config.fold == 1)


def test_a_full_list_gives_up_the_new_edge_and_counts_it():
    config = Config(nodes=30, dimensions=3, neighbours=3)
    model = started(config, insert_every=50)
    model.feed(uniform(0, 3000, config), flush=True)
    state = state_of(model)
    assert state.counters["given_up"] > 0
    assert np.bincount([end for edge in state.edges for end in edge[:2]]).max() == 3
