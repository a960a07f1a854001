"""The rules of GNG's relatives, one at a time."""

import numpy as np
import pytest
from float_family import grid_distances
from hypothesis import given
from hypothesis import strategies as st

from neurogas.errors import InputError
from neurogas.golden import Config, Settings
from neurogas.golden.device import (
    State,
    empty_state,
    perform,
    plain_node,
    read_state,
    write_settings,
    write_state,
)
from neurogas.golden.grid import GRIDS, Grid
from neurogas.golden.model import Model
from neurogas.golden.ramps import Course, patterns_left
from neurogas.golden.registers import check_settings, register_map
from neurogas.golden.station import Station


def loaded(config, weights, course, **fields):
    model, settings = Model(config), Settings.of(config, lag=0).changed(**course.settings)
    nodes = tuple(plain_node(config, slot, row, **fields) for slot, row in enumerate(weights))
    counters = empty_state(config, settings).counters | {"seeded": config.nodes}
    perform(model, write_settings(config, settings))
    perform(model, write_state(State(nodes, (), counters)))
    return model


def mean_rates(config, course, weights):
    """Over the turns of the dither, for a pattern at 0."""
    rates = []
    for dither in range(16):
        model = loaded(config, weights, course)
        model.access(register_map(config)["dither"].address, dither)
        model.feed(np.zeros((1, 1), int), flush=True)
        rates.append(1 - model.net.weights[0] / np.ravel(weights))
    return np.mean(rates, axis=0)


@given(st.permutations(range(1, 9)), st.floats(0.05, 0.5), st.floats(2, 10))
def test_neural_gas_moves_every_node_by_its_rank(order, rate, ranks):
    config = Config(nodes=8, dimensions=1, algorithm="ng", fraction_bits=14)
    course = Course(1, (rate, rate), ranks=(ranks, ranks), age=(5, 5))
    rates = mean_rates(config, course, [[place << 20] for place in order])
    assert rates == pytest.approx(rate * np.exp((1 - np.array(order)) / ranks), rel=0.2)
    assert (np.diff(rates[np.argsort(order)]) < 0).all()


@given(st.sampled_from(GRIDS), st.integers(1, 5), st.integers(2, 5))
def test_a_grid_has_the_distances_of_its_drawing(kind, width, height):
    width, height = (width * height, 1) if kind in ("line", "ring") else (width, height)
    grid, apart = Grid(kind, width, height), grid_distances(kind, width, height)
    assert grid.edges() == list(map(tuple, np.argwhere(np.triu(apart == 1))))
    config = Config(nodes=len(apart), dimensions=1, algorithm="som", grid=kind, grid_width=width)
    weights = [[1 << 16]] + [[1 << 17]] * (len(apart) - 1)
    rates = mean_rates(config, Course(1, (0.5, 0.5), radius=(4, 4)), weights)
    near = apart[0] < 100
    assert rates[near] == pytest.approx(0.5 * np.exp(-apart[0, near] / 32), rel=0.2)


@given(st.integers(2, 5000), st.floats(2**-15, 0.5), st.floats(2**-15, 0.5))
def test_a_schedule_ends_on_its_last_value_and_stays(patterns, first, last):
    config = Config(nodes=2, dimensions=1, algorithm="competitive")
    course = Course(patterns, (first, last))
    model = loaded(config, [[0], [9]], course)
    for count in (patterns, 77):
        model.feed(np.zeros((count, 1), int), flush=True)
        counters = perform(model, read_state(config)).counters
        assert patterns_left(course.settings, counters) == 0
        assert 2 ** -(counters["rate"] / 2**16) == pytest.approx(last, rel=0.012)


def test_a_schedule_that_would_wrap_is_refused():
    config = Config(algorithm="competitive")
    for step in (2**12, 2**20 - 2**12):
        with pytest.raises(InputError, match="takes its rate out of range"):
            check_settings(config, Settings.of(config, rate_step=step))


@pytest.mark.parametrize(("start", "x", "end"), [(1000, 30, 0), (260_000, 900, 2**18 - 1)])
def test_a_repelled_node_stops_at_the_wall(start, x, end):
    config = Config(nodes=2, dimensions=1, algorithm="lvq")
    model = loaded(config, [[start], [2**17]], Course(1, (0.5, 0.5)), label=0)
    model.feed(np.array([(x, 1)] * 3), flush=True)
    assert model.net.weights[0].tolist() == [end, 2**17]


@given(st.integers(0, 99), st.integers(2, 5))
def test_adaptive_factors_keep_their_product(seed, axes):
    config = Config(nodes=3, dimensions=axes, algorithm="competitive", adaptive=True)
    model, spans = Model(config), 2 ** np.arange(10, 10 - 2 * axes, -2)
    model.feed(np.random.default_rng(seed).integers(spans, size=(9000, axes)), flush=True)
    logarithms = model.net.factors[0]
    assert (logarithms.sum(axis=0) == 0).all()
    assert (logarithms[0] < logarithms[-1]).any()


@pytest.mark.parametrize(
    "fields",
    [
        {"algorithm": "som", "grid": "hexagonal", "grid_width": 20, "pins": True},
        {"algorithm": "gcs", "simplex": 3, "real_time": True},
        {"algorithm": "ng", "adaptive": True, "neighbours": 9},
    ],
)
def test_a_station_says_what_it_is(fields):
    station = Station(Config(lanes=5, **fields), 64)
    assert Station.identified(station.identity) == station
