"""The golden model one clock at a time: what each port of the core must show."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from neurogas.golden import schedule
from neurogas.golden.config import Config
from neurogas.golden.model import Model
from neurogas.golden.pipeline import Pipeline
from neurogas.golden.registers import Refused


class Pattern(NamedTuple):
    #: Its axes, and then its class if it has one.
    x: tuple[int, ...]
    flush: bool = False


class Winners(NamedTuple):
    """All zero when the net has fewer than two nodes."""

    found: int
    first: int
    second: int
    distance: int


class Access(NamedTuple):
    address: int
    #: `None` reads.
    value: int | None = None


class Reply(NamedTuple):
    refused: bool
    #: Zero, unless a read succeeded.
    data: int


class Outputs(NamedTuple):
    """`None` stands for a valid or ready signal that is low."""

    pattern_ready: bool
    winners: Winners | None
    reply: Reply | None
    idle: bool
    #: `None` in a core that has no such port.
    done: bool | None


class ClockedModel:
    """A core on its first clock after reset. No output depends on an input of the same clock."""

    def __init__(self, config: Config) -> None:
        self.model = Model(config)
        self.clock = 0
        pipeline = Pipeline(config)
        self._fold = config.fold
        self._latency, self._credits = pipeline.winner_latency, pipeline.winner_credits
        self._winners: deque[tuple[int, Winners]] = deque()
        self._reply = Reply(False, 0)
        self.outputs = self._outputs()

    def step(self, pattern: Pattern | None, winners_ready: bool, access: Access | None) -> None:
        """One rising edge with these inputs. An access must stay until its reply."""
        if self.outputs.winners is not None and winners_ready:
            self._winners.popleft()
        if self.clock % self._fold == 0:
            events = schedule.NO_PATTERN
            if pattern is not None and self.outputs.pattern_ready:
                winners, all_events = self.model.present(np.array([pattern.x]), pattern.flush)
                self._winners.append((self.clock + self._latency, Winners(*winners[0].tolist())))
                events = int(all_events[0])
            noticed = schedule.listens(self.model.schedule)
            schedule.tick(self.model.schedule, events, access is not None)
            if access is not None and noticed:
                self._reply = Reply(True, 0)
                with suppress(Refused):
                    self._reply = Reply(False, self.model.serve(*access))
        self.clock += 1
        self.outputs = self._outputs()

    def _outputs(self) -> Outputs:
        plan, ticking = self.model.schedule, self.clock % self._fold == 0
        arrived = self._winners and self._winners[0][0] <= self.clock
        return Outputs(
            ticking and len(self._winners) < self._credits and schedule.admits(plan),
            self._winners[0][1] if arrived else None,
            self._reply if ticking and schedule.replies(plan) else None,
            schedule.is_idle(plan),
            schedule.is_done(plan) if self.model.config.real_time else None,
        )
