"""A device that has the core's own ports, and so needs the host to draw its patterns."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.device import Device, Progress, Turn
from neurogas.golden.draw import draw
from neurogas.golden.registers import register_map

#: Squares per chunk: few enough that a simulated core soon reports progress and hears Ctrl-C.
_CHUNK_SQUARES = 2**22


class StreamingDevice(Device):
    #: The patterns between reports of progress, if not by the size of the core.
    chunk: int | None = None

    @abstractmethod
    def access(self, address: int, value: int | None = None) -> int:
        """Read a register, or write `value` to it. Either is a barrier. Raises `Refused`."""

    @abstractmethod
    def feed(self, patterns: NDArray[np.integer], flush: bool) -> int:
        """Stream `patterns` (rows × dimensions) with no gap, also none between calls.

        With `flush`, the last carries the flush bit and the call returns when the core is idle.
        It also does if the core is done before all are taken. Returns how many were.
        """

    def take_turns(self, turns: Sequence[Turn]) -> list[list[int]]:
        registers, answers = register_map(self.config), []
        for turn in turns:
            words = [(value, self.access(registers[name].address, value)) for name, value in turn]
            answers.append([word for value, word in words if value is None])
        return answers

    def replay(
        self, store: NDArray[np.integer], generator: int, count: int, progress: Progress
    ) -> int:
        """Chunks make no barrier, so they change no result."""
        chunk = self.chunk or max(
            256, _CHUNK_SQUARES // (self.config.nodes * self.config.dimensions)
        )
        for start in range(0, count, chunk):
            end = min(start + chunk, count)
            indices = np.empty(end - start, np.int64)
            generator = draw(generator, len(store), indices)
            taken = start + self.feed(store.take(indices, axis=0), flush=end == count)
            if taken < end:
                return taken
            progress(end)
        return count
