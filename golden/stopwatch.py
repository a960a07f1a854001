"""How long a run takes, from the cycle model alone.

Whether a pattern seeds, inserts or rescales depends on counters, never on the net. So a net of two
nodes stands in, and the stretches between such events are skipped a period at a time.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.config import EPOCHS, Config
from neurogas.golden.device import (
    State,
    empty_state,
    perform,
    write_limits,
    write_settings,
    write_state,
)
from neurogas.golden.learning import seeds_left
from neurogas.golden.limits import ENDLESS, NO_LIMITS, Limits
from neurogas.golden.model import Model
from neurogas.golden.net import COMPETITIVE, GNG, Net, Scratch, compiled, empty_net, empty_scratch
from neurogas.golden.schedule import Schedule, finish_run, offer
from neurogas.golden.settings import Settings

#: The periods that are stepped through before one is taken as steady.
_WARM_UP = 3


class Timing(NamedTuple):
    patterns: int
    cycles: int
    #: The rounds of insertions among them.
    rounds: int


def timed(
    config: Config,
    settings: Settings,
    patterns: int,
    limits: Limits = NO_LIMITS,
    state: State | None = None,
) -> Timing:
    """A driver's run of at most `patterns`, from `state` or reset, if it stops only for time."""
    model = Model(replace(config, real_time=True))
    perform(model, write_settings(config, settings))
    state = state or empty_state(config, settings)
    # One node is enough to make every scan as long as a loaded net's.
    perform(model, write_state(State(state.nodes[:1], (), state.counters)))
    perform(model, write_limits(model.config, replace(limits, rules=0, error_target=0)))
    kind = "gng" if config.grows else "competitive"
    least = empty_net(Config(nodes=2, dimensions=1, max_lag=config.max_lag, algorithm=kind))
    least.scalars[:] = model.net.scalars
    least.scalars["algorithm"] = GNG if config.grows else COMPETITIVE
    scratch = empty_scratch(2)
    zeros = np.zeros((settings.lag + 1, 1), np.int32)
    taken, first, skipped = _run(least, model.schedule, patterns, zeros, scratch)
    cycles = finish_run(model.schedule, first if taken else None) + skipped * config.fold

    if not settings.insert_every:
        return Timing(taken, cycles, 0)
    before = state.counters
    learnt = taken - (config.seeds - before["seeded"])
    rounds = max(0, (learnt - before["until_insertion"]) // settings.insert_every + 1)
    return Timing(taken, cycles, rounds if limits.rounds == ENDLESS else min(rounds, limits.rounds))


@compiled
def _calm(net: Net, schedule: Schedule, most: int) -> int:
    """How many of the next `most` patterns come before one that starts a job."""
    n, s = net.scalars[0], schedule.scalars[0]
    calm = min(most, n.until_halving + (EPOCHS - 1 - n.epoch) * n.half_life) if n.grows else most
    calm = min(calm, n.until_insertion) if n.grows and n.rounds else calm
    calm = min(calm, s.until_sweep) if s.sweep_every else calm
    # The count to the next sweep stays at 0 until that has started.
    return 0 if seeds_left(net) else max(0, calm - 1)


@compiled
def _skip(net: Net, schedule: Schedule, patterns: int, slots: int) -> None:
    n, s = net.scalars[0], schedule.scalars[0]
    if n.grows:
        halvings = (patterns + n.half_life - n.until_halving) // n.half_life
        n.epoch += halvings
        n.until_halving += halvings * n.half_life - patterns
        n.until_insertion -= patterns if n.rounds else 0
    s.until_sweep -= patterns
    s.left -= slots * s.fold


@compiled
def _run(
    net: Net, schedule: Schedule, count: int, zeros: NDArray[np.int32], scratch: Scratch
) -> tuple[int, int, int]:
    """The patterns taken, the slot of the first, and the slots that were skipped."""
    s = schedule.scalars[0]
    period = s.lag + 1
    taken = first = skipped = steady = 0
    while taken < count:
        calm, before = _calm(net, schedule, count - taken), s.slot
        step = min(period, calm + 1)
        took, slot = offer(net, schedule, zeros[:step], taken + step == count, scratch)
        first, taken = first if taken else slot, taken + took
        if took < step:
            break
        steady = steady + 1 if step <= calm else 0
        if steady > _WARM_UP:
            slots, periods = s.slot - before, calm // period - 1
            if s.armed:
                periods = max(0, min(periods, (s.left - s.reserve) // (slots * s.fold)))
            _skip(net, schedule, periods * period, periods * slots)
            taken, skipped = taken + periods * period, skipped + periods * slots
    return taken, first, skipped
