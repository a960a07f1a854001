"""Everything that can be changed while a core runs."""

import math
from dataclasses import dataclass
from typing import Any

from neurogas.errors import InputError
from neurogas.golden.config import DEFAULT_LAG, Config
from neurogas.golden.ramps import Course

#: The error decay β of a net of N nodes is this over N, so that each node's error always sums
#: about as many wins.
DECAY_TIMES_NODES = 0.05
LEAST_DECAY, MAX_SHIFT = 1e-6, 16
UTILITY_SHIFTS = {"gng-u": 5, "gcs": 7}


def half_life(decay: float) -> int:
    """The patterns after which a factor of 1 - `decay` per pattern has halved an error."""
    if not LEAST_DECAY <= decay <= 0.5:
        raise InputError(f"the decay must be from {LEAST_DECAY:g} to 1/2, not {decay!r}")
    return max(1, round(math.log(0.5) / math.log1p(-decay)))


def rate_shift(name: str, rate: float) -> int:
    """That of the nearest power of two."""
    if not 2**-MAX_SHIFT <= rate <= 0.5:
        raise InputError(f"{name} must be a number from 1/{2**MAX_SHIFT} to 1/2, not {rate:g}")
    return round(-math.log2(rate))


def utility_shift(name: str, factor: float) -> int:
    if not 1 <= factor <= 2**15:
        raise InputError(f"{name} must be from 1 to {2**15}, not {factor:g}")
    return round(math.log2(factor))


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is the register of the same name, which states its meaning and range.

    It is `None` for an algorithm that has no such register.
    """

    winner_shift: int | None = None
    neighbour_shift: int | None = None
    lag: int
    age_limit: int | None = None
    node_limit: int
    insert_every: int | None = None
    half_life: int | None = None
    learning: int = 1
    utility_shift: int | None = None
    #: A schedule; `ramps.Course` gives these.
    steps: int | None = None
    step_every: int | None = None
    first_rate: int | None = None
    rate_step: int | None = None
    first_reach: int | None = None
    reach_step: int | None = None
    first_age: int | None = None
    age_step: int | None = None
    bubble: int | None = None

    @property
    def values(self) -> dict[str, int]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def changed(self, **changes: int | None) -> Settings:
        """With those of `changes` that its algorithm has."""
        return Settings(**{name: changes.get(name, value) for name, value in self.values.items()})  # type: ignore[arg-type]

    @classmethod
    def of(cls, config: Config, **changes: Any) -> Settings:
        """The settings after reset, with `changes`: the reference run's, or the nearest to them
        that this core can hold."""

        def nearest_shift(wanted: int) -> int:
            return min(config.rate_shifts, key=lambda shift: abs(shift - wanted))

        fields = {"lag": min(DEFAULT_LAG, config.max_lag), "node_limit": config.nodes}
        if config.grows:
            fields |= {
                "winner_shift": nearest_shift(4),
                "neighbour_shift": nearest_shift(10),
                "insert_every": 10_000,
                "half_life": half_life(DECAY_TIMES_NODES / changes.get("node_limit", config.nodes)),
            }
            fields |= {"age_limit": min(250, config.max_age)} if config.ages else {}
            fields |= (
                {"utility_shift": UTILITY_SHIFTS[config.algorithm]} if config.has_utility else {}
            )
        else:
            fields |= Course.usual(config).settings | ({"bubble": 0} if config.has_grid else {})
        return cls(**fields | changes)
