"""Change a core's size or settings, and let its number formats follow."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from neurogas.golden import Config
from neurogas.golden.config import require
from neurogas.golden.ramps import Course

_MAX_FRACTION_BITS, _MAX_RATES, _MAX_LAG, _MAX_AGE = 14, 8, 1023, 4095


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def resized(config: Config, **changes: Any) -> Config:
    """`config` with those of `changes` that are not `None`."""
    fields = given(**changes)
    if config.lanes and "lanes" not in fields:
        fields["lanes"] = min(config.lanes, fields.get("nodes", config.nodes))
    bits = fields.get("input_bits", config.input_bits)
    require("input bits", bits, 4, 16)
    # A weight must be wider than the longest shift.
    fraction_bits = max(config.fraction_bits, max(config.rate_shifts) + 1 - bits)
    return replace(config, fraction_bits=fraction_bits, **fields)


def able_to_hold(
    config: Config, settings: Mapping[str, int], course: Mapping[str, Any] | None = None
) -> Config:
    """`config`, grown where its registers are too narrow for `settings`, and otherwise the same,
    so that runs share a compiled core."""
    lag, age_limit = settings.get("lag", 0), settings.get("age_limit", 1)
    if course:
        age_limit = math.ceil(max(replace(Course.usual(config), **course).age or [1]))
    require("lag", lag, 0, _MAX_LAG)
    require("the age limit", age_limit, 1, _MAX_AGE)
    more_age_bits = max(0, age_limit.bit_length() - config.age_bits)

    wanted = [settings[name] for name in ("winner_shift", "neighbour_shift") if name in settings]
    shifts = list(dict.fromkeys([*wanted, *config.rate_shifts]))[:_MAX_RATES]
    # A slower rate needs finer weights, or its moves round to nothing.
    finer = config.fraction_bits + max(0, max(shifts) - max(config.rate_shifts))
    return replace(
        config,
        max_lag=max(config.max_lag, lag),
        age_bits=config.age_bits + more_age_bits,
        stamp_bits=config.stamp_bits + more_age_bits,
        rate_shifts=tuple(shifts),
        fraction_bits=min(finer, _MAX_FRACTION_BITS),
    )


def like(config: Config, preset: Config) -> Config:
    """`preset`, with the algorithm of `config` and the options that go with it."""
    names = ("algorithm", "real_time", "grid", "simplex", "pins", "adaptive")
    own = {name: getattr(config, name) for name in names}
    return replace(
        preset, **own, grid_width=config.grid_width if config.nodes == preset.nodes else None
    )
