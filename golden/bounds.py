"""Worst cases in clocks, as closed formulas. docs/real-time.md derives them.

They hold for every input. Those of stalls assume a ready reader and no register access.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from neurogas.errors import InputError
from neurogas.golden.config import EPOCHS, Config
from neurogas.golden.jobs import Job, job_slots
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.settings import Settings

#: Patterns are admitted for this many slots after the time that the core last found enough.
_CLOSING_SLOTS = 3


@dataclass(frozen=True)
class Bounds:
    config: Config
    #: The bounds also hold for any smaller lag that is not below the loop.
    lag: int
    #: The most insertions in one round.
    batch: int = 1

    @classmethod
    def of(cls, config: Config) -> Bounds:
        """For any lag."""
        return cls(config, config.max_lag)

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(self.config)

    def _job(self, job: Job) -> int:
        """In a full net, with the slot that starts it."""
        return 1 + job_slots(self.config, job, self.config.nodes - 1)

    @property
    def insertion_slots(self) -> int:
        """Or those of a seed, which is all that adds a node to a scheduled net."""
        return self._job(Job.INSERT if self.config.grows else Job.SEED)

    @property
    def sweep_slots(self) -> int:
        return self._job(Job.SWEEP)

    @property
    def drain_slots(self) -> int:
        """From a pattern with a barrier until the last move is released, one to a slot."""
        return max(self._pipeline.loop_slots, self.lag)

    @property
    def _applying(self) -> int:
        """From a move's release until the last of its weights is in its register."""
        return self._pipeline.weights + self.config.fold

    @property
    def winner(self) -> int:
        """From taking a pattern to offering its winners, once the earlier ones have left."""
        return self._pipeline.winner_latency

    @property
    def release_to_move(self) -> int:
        """From taking the pattern that releases a move until that is applied. Worst at lag 0."""
        return self._pipeline.loop_slots * self.config.fold + self._applying

    @property
    def flush_to_move(self) -> int:
        """From taking a pattern with the flush bit until every move is applied."""
        return self.drain_slots * self.config.fold + self._applying

    def _pause_slots(self, sweeps: bool) -> int:
        """From a pattern that starts a round until the core listens. A sweep hides the drain."""
        barrier = max(self.sweep_slots * sweeps, self.drain_slots) + 1
        return barrier + 1 + self.batch * self.insertion_slots

    def _gap(self, slots: int) -> int:
        """Between two patterns, if the core listens again so many `slots` after the first."""
        return (slots + 1) * self.config.fold

    @property
    def stall(self) -> int:
        """The most clocks in a row on which a pattern is offered and not taken."""
        return self._gap(self._pause_slots(True)) - 1

    @property
    def reserve(self) -> int:
        """The time before its deadline at which a core stops admitting, if `batch` is next."""
        slots = _CLOSING_SLOTS + self._pause_slots(True) + self._pipeline.settle_slots - 1
        return slots * self.config.fold + 1

    def _bursts(self) -> list[int]:
        """The longest times for one, two and three patterns in a row.

        A rescaling can follow the edge table's own sweep at once, and a round can follow that.
        """
        sweep = self._gap(1 + self.sweep_slots)
        both, alone = (self._gap(self._pause_slots(sweeps)) for sweeps in (True, False))
        if not self.config.grows:
            # Each seed has a barrier, at which no move is pending. Sweeps come later.
            seed = self._gap(3 + self.insertion_slots)
            return [
                sweep * self.config.has_stamps + seed * n for n in range(1, self.config.seeds + 1)
            ]
        if self.config.has_stamps:
            return [both, sweep + both, 2 * sweep + alone]
        return [both, sweep + alone]

    def _spacing(self, settings: Settings) -> int:
        """The most clocks between two patterns while no job runs."""
        loop = self._pipeline.loop_slots
        return (1 if settings.lag >= loop else loop + 1) * self.config.fold

    def shortest_period(self, settings: Settings) -> Fraction:
        """Clocks per pattern of the fastest sensor that `fifo_depth` covers: the FIFO then empties
        between two rounds, and between two sweeps of a kind."""
        config = self.config
        calms = [config.sweep_every] * config.has_stamps
        if settings.insert_every and settings.half_life:
            calms += [settings.insert_every, EPOCHS * settings.half_life]
        paused = Fraction(self._bursts()[-1], min(calms)) if calms else Fraction(0)
        return self._spacing(settings) + paused

    def fifo_depth(self, settings: Settings, period: Fraction) -> int:
        """The most patterns that ever wait, if a sensor gives one every `period` clocks."""
        if period < (least := self.shortest_period(settings)):
            raise InputError(
                f"no FIFO is sure to be deep enough: the sensor gives a pattern every "
                f"{float(period):.4g} clocks, and these settings need {float(least):.4g}"
            )
        # The pattern that starts a burst has waited for its slot, or for the one before it.
        waited = self._spacing(settings) - 1
        arrived = (math.ceil((waited + burst) / period) - 1 for burst in self._bursts())
        return max(1, *(count - taken for taken, count in enumerate(arrived)))
