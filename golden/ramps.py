"""Schedules, and how a rate falls with rank or with distance on a grid.

Both work on logarithms to base 2. A geometric schedule is then a sum, and a node's rate is a shift.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from neurogas.errors import InputError
from neurogas.golden.config import SHIFT_BITS, Config, ceil_div, require

#: The bits below the point of a logarithm: while it is used, and while a schedule sums it.
FINE_BITS, RAMP_BITS = 4, 16
STEP_BITS, STEP_EVERY_BITS = 10, 24
MAX_SCHEDULE = (2**STEP_BITS - 1) * 2**STEP_EVERY_BITS
DEFAULT_SCHEDULE = 1_000_000
#: The width of each register that a schedule changes.
RAMPS = {"rate": SHIFT_BITS + RAMP_BITS, "reach": 5 + RAMP_BITS, "age": 4 + RAMP_BITS}
#: A reach is stored times 2 to the power of this, so that its logarithm is not negative.
_REACH_OFFSET = 8
#: `exponents` spans this many octaves, with a distance equal to the reach in the middle.
_OCTAVES = 8
EXPONENTS = _OCTAVES << FINE_BITS
#: An exponent with which no rate is left, and a level beyond every reach.
OUT_OF_REACH, FARTHEST = 2 ** (SHIFT_BITS + FINE_BITS) - 1, 2**10 - 1

Span = tuple[float, float]
#: The values that each part of a `Course` can take.
LIMITS = {"rate": (2**-15, 0.5), "radius": (2**-4, 2048), "ranks": (2**-8, 4096), "age": (1, 4095)}


@lru_cache(maxsize=2**14)
def _log2(value: float, bits: int) -> int:
    """Decimal's logarithm is rounded exactly, so it is the same on every machine."""
    return round(Decimal(value).ln() / Decimal(2).ln() * 2**bits)


def level(distance: int) -> int:
    """The logarithm of a rank, or of a squared distance on the grid."""
    offset = _REACH_OFFSET + _OCTAVES // 2 << FINE_BITS
    return _log2(distance, FINE_BITS) + offset if distance else 0


@cache
def levels(config: Config) -> tuple[int, ...]:
    """By rank; or by rows apart, above as many bits of columns apart as the width needs."""
    if not config.has_grid:
        return tuple(map(level, range(config.nodes if config.has_ranks else 0)))
    grid = config.map_grid
    columns = range(1 << (grid.width - 1).bit_length())
    rows = range(grid.height)
    return tuple(level(grid.squared_distance(a, down)) for down in rows for a in columns)


@cache
def exponents(config: Config) -> tuple[int, ...]:
    """By a level less the reach: how much longer a node's shift is than the winner's.

    That is exp(-k/λ) or exp(-d²/2σ²). A grid's second half is the bubble, in which d ≤ σ.
    """
    middle, unit = EXPONENTS // 2, 2**FINE_BITS / math.log(2) / (2 if config.has_grid else 1)
    inner = (round(unit * 2 ** ((i - middle) / 2**FINE_BITS)) for i in range(1, EXPONENTS - 1))
    smooth = (0, *(min(exponent, OUT_OF_REACH) for exponent in inner), OUT_OF_REACH)
    bubble = tuple(OUT_OF_REACH * (i > middle) for i in range(EXPONENTS))
    return smooth + bubble * config.has_grid


@dataclass(frozen=True)
class Course:
    """Each part goes from its first value to its last, geometrically, over `patterns`."""

    patterns: int
    rate: Span
    #: σ, in nodes of the grid.
    radius: Span | None = None
    #: Neural Gas's λ, and its age limit.
    ranks: Span | None = None
    age: Span | None = None

    def __post_init__(self) -> None:
        require("a schedule's patterns", self.patterns, 1, MAX_SCHEDULE)
        for name, (low, high) in LIMITS.items():
            for value in getattr(self, name) or ():
                if not low <= value <= high:
                    raise InputError(f"the {name} must be from {low:g} to {high:g}, not {value:g}")

    @classmethod
    def usual(cls, config: Config, patterns: int = DEFAULT_SCHEDULE) -> Course:
        if config.has_ranks:
            ages = min(20, config.max_age), min(200, config.max_age)
            return cls(patterns, (0.5, 0.005), ranks=(10, 0.01), age=ages)
        if config.has_grid:
            grid = config.map_grid
            # A narrower start leaves a long map folded. A ring is at most half its length across.
            share = 0.1 if grid.kind == "ring" else 0.3
            radius = max(1, share * max(grid.width, grid.height))
            return cls(patterns, (0.5, 0.005), radius=(radius, 0.5))
        return cls(patterns, (1 / 32, 1 / 1024) if config.has_labels else (0.5, 0.005))

    @classmethod
    def of(cls, config: Config, settings: Mapping[str, int]) -> Course:
        """The reverse of `settings`, to three digits and within the `LIMITS`."""

        def span(ramp: str, part: str, power: float, offset: int = 0) -> Span:
            first = settings[f"first_{ramp}"]
            ends = first, last_value(ramp, first, settings[f"{ramp}_step"], settings["steps"])
            values = (float(f"{2 ** (power * (end / 2**RAMP_BITS - offset)):.3g}") for end in ends)
            start, stop = (min(max(value, LIMITS[part][0]), LIMITS[part][1]) for value in values)
            return start, stop

        return cls(
            min((settings["steps"] + 1) * settings["step_every"], MAX_SCHEDULE),
            span("rate", "rate", -1),
            span("reach", "radius", 0.5, _REACH_OFFSET) if config.has_grid else None,
            span("reach", "ranks", 1, _REACH_OFFSET) if config.has_ranks else None,
            span("age", "age", 1) if config.has_ranks else None,
        )

    @property
    def settings(self) -> dict[str, int]:
        """The fields of `Settings` that run it."""
        every = ceil_div(self.patterns, 2**STEP_BITS)
        every = min(every, 2**STEP_EVERY_BITS - 1)
        steps = min((self.patterns - 1) // every, 2**STEP_BITS - 1)
        reach = self.ranks or (self.radius and [sigma * sigma for sigma in self.radius])
        linear = {
            "rate": [1 / rate for rate in self.rate],
            "reach": reach and [value * 2**_REACH_OFFSET for value in reach],
            "age": self.age,
        }
        fields = {"steps": steps, "step_every": every}
        for name, ends in linear.items():
            if ends:
                first, last = (_log2(end, RAMP_BITS) for end in ends)
                # Towards zero, so that the sum never passes the last value.
                step = int((last - first) / max(1, steps))
                fields |= {f"first_{name}": first, f"{name}_step": step % 2 ** RAMPS[name]}
        return fields


def last_value(name: str, value: int, step: int, steps: int) -> int:
    """Where a ramp would end if its register did not wrap."""
    half = 2 ** (RAMPS[name] - 1)
    if steps == 1:
        # One step may span more than half the range, so its sign cannot be told.
        return (value + step) % (2 * half)
    return value + steps * ((step + half) % (2 * half) - half)


def patterns_left(settings: Mapping[str, int], counters: Mapping[str, int]) -> int:
    """Until a schedule has its last values."""
    steps = counters["steps_left"]
    return counters["until_step"] + (steps - 1) * settings["step_every"] if steps else 0
