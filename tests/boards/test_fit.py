from dataclasses import replace

import pytest

from neurogas.boards import flow
from neurogas.boards.catalogue import BOARDS
from neurogas.boards.estimate import estimate
from neurogas.boards.fit import fit, forms
from neurogas.errors import InputError
from neurogas.golden import PRESETS, Config

TABLE = Config(nodes=21, dimensions=3, lanes=3)
LISTS = Config(nodes=400, input_bits=9, lanes=5, neighbours=10)


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("ecp5-evn", TABLE),
        pytest.param("icebreaker", LISTS, marks=pytest.mark.slow),
        pytest.param("tang-nano-9k", TABLE, marks=pytest.mark.slow),
        pytest.param("ecp5-evn", LISTS, marks=pytest.mark.slow),
        pytest.param("icebreaker", TABLE, marks=pytest.mark.slow),
        pytest.param("tang-nano-9k", LISTS, marks=pytest.mark.slow),
    ],
)
def test_the_estimate_holds_for_cores_that_it_was_not_fitted_to(name, config):
    board = BOARDS[name]
    config = next(forms(config, board))
    used = flow.synthesised_resources(config, board)
    assert estimate(config, board.family) == pytest.approx(used, rel=0.15)


def test_the_next_lane_count_does_not_fit():
    board = BOARDS["icebreaker"]
    fitted = fit(PRESETS["tiny"], board)
    with pytest.raises(InputError, match="does not fit icebreaker"):
        fit(replace(PRESETS["tiny"], lanes=fitted.built_lanes + 1), board)


def test_stated_lanes_are_kept():
    assert fit(Config(lanes=10), BOARDS["ecp5-evn"]).built_lanes == 10


@pytest.mark.parametrize(
    ("config", "short"),
    [(PRESETS["scene"], "block RAMs"), (Config(nodes=2, dimensions=64, max_lag=0), "LUTs")],
)
def test_a_core_that_cannot_fit_names_what_is_short(config, short):
    with pytest.raises(InputError, match=rf"needs about [\d,]+ {short}"):
        fit(config, BOARDS["icebreaker"])


@pytest.mark.slow
def test_squares_in_logic_are_not_free_on_a_part_with_many_multipliers():
    board, config = BOARDS["ecp5-evn"], Config(nodes=8, dimensions=3, multipliers=0)
    used = flow.synthesised_resources(config, board)
    assert estimate(config, board.family) == pytest.approx(used, rel=0.15)
