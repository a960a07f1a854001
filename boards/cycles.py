"""What the cycle model says of a core's rate and of its longest wait."""

import numpy as np
from numpy.typing import NDArray

from neurogas.golden import schedule
from neurogas.golden.config import Config
from neurogas.golden.device import perform, write_settings
from neurogas.golden.gng import INSERTED, LEARNT, RESCALED
from neurogas.golden.model import Model
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.settings import Settings


class _Stopwatch(Model):
    """A model that keeps the time of a core, and searches only a net of two nodes.

    Whether a pattern seeds, inserts or rescales depends on counters alone, never on the net.
    """

    def __init__(self, config: Config, settings: Settings) -> None:
        super().__init__(config)
        perform(self, write_settings(config, settings))
        least = Config(nodes=2, dimensions=1)
        counters = {"insert_every": settings.insert_every, "half_life": settings.half_life}
        self._counter = Model(least)
        perform(self._counter, write_settings(least, Settings.of(least, **counters)))

    def present(
        self, patterns: NDArray[np.integer], flush: bool
    ) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        return self._counter.present(patterns, flush)


def cycles_per_pattern(config: Config, settings: Settings) -> float:
    """The mean over a run of `insert_every` patterns for each node, with all that lies between."""
    stopwatch = _Stopwatch(config, settings)
    patterns = np.zeros((settings.insert_every, 1), np.int32)
    for node in range(config.nodes):
        stopwatch.feed(patterns, flush=node == config.nodes - 1)
    return stopwatch.cycles / (config.nodes * len(patterns))


def worst_case_cycles(config: Config) -> int:
    """The most clocks from offering a pattern to its winners, whatever the settings, with a ready
    reader and no register access.

    That pattern arrives just after one that starts both a sweep and an insertion, in a full net
    with the most moves pending.
    """
    plan = schedule.after_reset(config, config.max_lag)
    schedule.finish(plan)
    plan.scalars["top"] = plan.scalars["last_top"]
    # A sweep on the way would let the pending moves age.
    plan.scalars["until_sweep"] = 0
    schedule.offer(plan, np.full(config.max_lag, LEARNT, np.uint8))
    before = schedule.offer(plan, np.array([LEARNT | INSERTED | RESCALED], np.uint8))
    accepted = schedule.offer(plan, np.array([LEARNT], np.uint8))
    return (accepted - before) * config.fold - 1 + Pipeline(config).winner_latency
