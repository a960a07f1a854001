import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurogas.errors import InputError
from neurogas.golden import PRESETS, Config, Settings
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.registers import check_settings


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"nodes": 1}, "nodes"),
        ({"nodes": 4097}, "nodes"),
        ({"nodes": 2.5}, "nodes"),
        ({"dimensions": 0}, "dimensions"),
        ({"dimensions": 65}, "dimensions"),
        ({"input_bits": 3}, "input bits"),
        ({"input_bits": 17}, "input bits"),
        ({"lanes": 101}, "lanes"),
        ({"nodes": 2000, "neighbours": 1999}, "edge table"),
        ({"rate_shifts": (18,)}, "shift"),
    ],
)
def test_impossible_cores_are_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Config(**fields)


@given(st.integers(2, 4096), st.integers(1, 64), st.integers(4, 16), st.data())
def test_every_size_within_the_limits_is_a_core(nodes, dimensions, bits, data):
    lanes = data.draw(st.integers(1, nodes))
    config = Config(nodes=nodes, dimensions=dimensions, input_bits=bits, lanes=lanes)
    check_settings(config, Settings.of(config))
    assert config.built_lanes <= lanes
    assert nodes <= config.capacity < nodes + config.fold
    assert dimensions * (2**bits - 1) ** 2 < 2**config.distance_bits


@pytest.mark.parametrize("preset", PRESETS)
def test_the_default_lag_covers_the_loop(preset):
    config = PRESETS[preset]
    assert Pipeline(config).loop_slots <= Settings.of(config).lag
