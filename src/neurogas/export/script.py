"""What the exported bench does to a design, and what the golden model says must come out.

A script is about words and not clocks, so it holds under any stalls and after any synthesis.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.export.words import pattern_word, record_word, winners_word
from neurogas.golden import Settings
from neurogas.golden.design import Design
from neurogas.golden.device import (
    Procedure,
    perform,
    read_state,
    write_settings,
    write_state,
)
from neurogas.golden.model import Model
from neurogas.golden.registers import ADDRESS_BITS, DATA_BITS, Refused
from neurogas.golden.sampler import Record, Sampler, records
from neurogas.golden.streaming import StreamingDevice


class Action(IntEnum):
    SEND = 1
    #: From bit 0: the word written or expected, the address, write, and whether it is refused.
    ACCESS = 2
    #: Until this many words have come out.
    AWAIT = 3
    PAUSE = 4
    AWAIT_IRQ = 5


class Step(NamedTuple):
    action: Action
    #: For `SEND`, by port.
    value: int | dict[str, int] = 0


class Script(StreamingDevice):
    """Also a device, so that the driver's procedures write their own steps."""

    def __init__(self, design: Design) -> None:
        self.design, self.config = design, design.config
        self.steps: list[Step] = []
        self.outputs: list[dict[str, int]] = []
        self.model, self.cycles = Model(design.config), 0
        self._sampler, self._frames, self._budget = Sampler(design.sampler), 0, 0
        self._learnt = 0
        settings = Settings.of(design.config, learning=0) if design.frozen else design.settings
        if settings:
            perform(self.model, write_settings(design.config, settings))
        if design.state:
            perform(self.model, write_state(design.state))

    def perform[T](self, procedure: Procedure[T]) -> T:
        return perform(self, procedure)

    def access(self, address: int, value: int | None = None) -> int:
        """Of the core's registers."""
        try:
            answer = self.model.access(address, value)
        except Refused:
            self.expect(address, value, refused=True)
            return 0
        self.expect(address, value, answer)
        return answer

    def expect(self, address: int, value: int | None, read: int = 0, refused: bool = False) -> None:
        flags = (value is not None) | refused << 1
        word = (read if value is None else value) | (address | flags << ADDRESS_BITS) << DATA_BITS
        self.steps.append(Step(Action.ACCESS, int(word)))

    def feed(self, patterns: NDArray[np.integer], flush: bool) -> int:
        """One packet."""
        winners, _ = self.model.present(patterns, flush)
        for index, (x, found) in enumerate(zip(patterns.tolist(), winners.tolist(), strict=True)):
            last = index == len(patterns) - 1
            self.steps.append(Step(Action.SEND, pattern_word(self.design, x, flush and last, last)))
            self.outputs.append(winners_word(self.design, found, last))
        self.steps.append(Step(Action.AWAIT, len(self.outputs)))
        return len(patterns)

    def set_budget(self, patterns: int) -> None:
        """A sampler's results do not depend on time, if each frame leaves time for its budget."""
        self._budget = patterns
        self.expect(self.design.registers["budget"].address, patterns)

    def frame(self, points: NDArray[np.integer], invalid: NDArray[np.bool_]) -> list[Record]:
        """Returns the net that leaves at its end. Afterwards, `cycles` must pass for learning."""
        for index, (x, marked) in enumerate(zip(points.tolist(), invalid.tolist(), strict=True)):
            word = pattern_word(self.design, x, marked, index == len(points) - 1)
            self.steps.append(Step(Action.SEND, word))
        state = perform(self.model, read_state(self.config))
        net = records(state, self.config.dimensions, self._frames, self._learnt)
        self.outputs += [record_word(self.design, record) for record in net]

        self._sampler.take_frame(points[~invalid])
        self._frames += 1
        self._learnt = self._budget if len(self._sampler.store) else 0
        self.model.feed(self._sampler.replay(self._learnt), flush=True)
        self.cycles = self.model.cycles
        return net
