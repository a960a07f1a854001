"""What the cycle model says of a core's rate and of its longest waits."""

from fractions import Fraction

from neurogas.golden.bounds import Bounds
from neurogas.golden.config import Config
from neurogas.golden.ramps import DEFAULT_SCHEDULE
from neurogas.golden.settings import Settings
from neurogas.golden.stopwatch import timed

WORST_CASES = {
    "pattern_to_winner": "From taking a pattern to its winners",
    "release_to_move": "From the pattern that releases a move until it is applied",
    "flush_to_move": "From a flush until every move is applied",
    "input_stall": "The longest stall of the input",
}


def cycles_per_pattern(config: Config, settings: Settings) -> float:
    """The mean over a run from reset, with all pauses: of `insert_every` patterns for each node,
    or of the usual schedule."""
    count = config.nodes * settings.insert_every if settings.insert_every else DEFAULT_SCHEDULE
    patterns, cycles, _ = timed(config, settings, count)
    return cycles / patterns


def worst_case_cycles(config: Config) -> int:
    """The most clocks from offering a pattern to its winners."""
    bounds = Bounds.of(config)
    return bounds.stall + bounds.winner


def worst_cases(config: Config) -> dict[str, int]:
    """In clocks, at any lag, with one insertion to a round."""
    bounds = Bounds.of(config)
    clocks = bounds.winner, bounds.release_to_move, bounds.flush_to_move, bounds.stall
    return dict(zip(WORST_CASES, clocks, strict=True))


def fifo_depths(
    config: Config, settings: Settings, mhz: float, sensor_mhz: float | None = None
) -> list[dict[str, int | None]]:
    """For sensors of a few rates, or of the given one: the FIFO that loses nothing, if any does."""
    bounds, clock = Bounds(config, settings.lag), Fraction(mhz) * 10**6
    fastest = clock / bounds.shortest_period(settings)
    rates = (
        [round(sensor_mhz * 10**6)]
        if sensor_mhz
        else [int(fastest / n) or 1 for n in (100, 10, 2, 1)]
    )
    return [
        {
            "patterns_per_s": rate,
            "depth": bounds.fifo_depth(settings, clock / rate) if rate <= fastest else None,
        }
        for rate in rates
    ]
