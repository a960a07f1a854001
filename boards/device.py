"""The `board` engine: a station at the other end of a serial line."""

import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurogas.boards.line import PATIENCE_S, Line, Request
from neurogas.errors import BoardError, InputError
from neurogas.golden.bounds import Bounds
from neurogas.golden.config import ceil_div, packed
from neurogas.golden.device import Device, Progress, Turn, check_patterns
from neurogas.golden.jobs import COMMAND_JOBS, Job
from neurogas.golden.link import Flag
from neurogas.golden.registers import DATA_BITS, Command, register_map
from neurogas.golden.schedule import job_durations
from neurogas.golden.station import COUNT_OFFSET, IDENTITY_WORDS, MAX_REPLAYED, Address, Station

#: Around an access: the slots of the core's barrier and reply, and the clocks of the link.
_ACCESS_SLOTS, _LINK_CLOCKS = 4, 8
_POLL_S = 0.005
_MOST_ASKED = 100


class BoardDevice(Device):
    """`cycles` is counted on the board."""

    def __init__(self, port: str) -> None:
        self._line, self.cycles = Line(port), 0
        try:
            words = [[Request(Address.IDENTITY + word, None)] for word in range(IDENTITY_WORDS)]
            station = Station.identified([word for (word,) in self._ask(words)])
        except BaseException:
            self.close()
            raise
        self.config, self.samples = station.config, station.samples
        self._words = ceil_div(station.config.pattern_bits, DATA_BITS)
        self._slots = job_durations(self.config)[:, -1].tolist()
        #: Opening the line has reset the core, which first clears itself.
        self._owed_slots = self._slots[Job.CLEAR]

    def close(self) -> None:
        self._line.close()

    def take_turns(self, turns: Sequence[Turn]) -> list[list[int]]:
        return self._ask([[self._request(*access) for access in turn] for turn in turns])

    def replay(
        self, store: NDArray[np.integer], generator: int, count: int, progress: Progress
    ) -> int:
        check_patterns(self.config, store)
        if not 1 <= len(store) <= (self.samples or 0):
            raise InputError(f"the board's store holds 1 to {self.samples:,} points")
        if not 1 <= count <= MAX_REPLAYED:
            raise InputError(f"a board learns 1 to {MAX_REPLAYED:,} patterns in one run")
        writes = [Request(Address.EMPTY, 0), Request(Address.DRAW, generator)]
        for row in store.tolist():
            pattern = packed(row, self.config.input_bits)
            *parts, last = (pattern >> DATA_BITS * i & 2**DATA_BITS - 1 for i in range(self._words))
            writes += [Request(Address.SAMPLE_PART, part) for part in parts]
            writes.append(Request(Address.SAMPLE, last))
        self._line.carry_out(writes)
        before, taken = self._read(Address.CYCLES), self._taken()
        self._line.carry_out([Request(Address.COUNT, (count - COUNT_OFFSET) % 2**DATA_BITS)])
        self._await_end(before, count, progress)
        return (self._taken() - taken) % 2**DATA_BITS if self.config.real_time else count

    def _taken(self) -> int:
        return self._read(Address.COUNT) if self.config.real_time else 0

    def _await_end(self, clock: int, count: int, progress: Progress) -> None:
        """The board's counter wraps, so it is read often."""
        fold = self.config.fold
        batch = self.config.nodes if self.config.real_time else 1
        slowest = Bounds(self.config, self.config.max_lag, batch).reserve
        self.cycles, moved = 0, time.monotonic()
        while True:
            ended, now = Flag.REPLAYING not in self._line.flags, self._read(Address.CYCLES)
            moved = moved if now == clock else time.monotonic()
            self.cycles, clock = self.cycles + (now - clock) % 2**DATA_BITS, now
            if ended:
                return progress(count)
            if self.cycles > (count + 1) * slowest or time.monotonic() - moved > PATIENCE_S:
                raise BoardError(f"the core on the board at {self._line.port} has stalled")
            progress(min(count, self.cycles // fold))
            time.sleep(_POLL_S)

    def _read(self, address: Address) -> int:
        return self._ask([[Request(address, None)]])[0][0]

    def _request(self, name: str, value: int | None) -> Request:
        job = COMMAND_JOBS.get(Command(value or 0)) if name == "command" else None
        slots = (
            _ACCESS_SLOTS
            + self._slots[Job.SERVE]
            + self._owed_slots
            + (0 if job is None else self._slots[job])
        )
        self._owed_slots = 0
        address = register_map(self.config)[name].address
        return Request(address, value, slots * self.config.fold + _LINK_CLOCKS)

    def _ask(self, turns: Sequence[Sequence[Request]]) -> list[list[int]]:
        """The board keeps no copy of a reply, so a turn whose reading is lost is taken anew."""
        answers: dict[int, list[int]] = {}
        for _ in range(_MOST_ASKED):
            wanting = [index for index in range(len(turns)) if index not in answers]
            words = iter(self._line.carry_out([r for index in wanting for r in turns[index]]))
            for index in wanting:
                pairs = zip(turns[index], words, strict=False)
                read = [word for request, word in pairs if request.value is None]
                if None not in read:
                    answers[index] = [word for word in read if word is not None]
            if len(answers) == len(turns):
                return [answers[index] for index in range(len(turns))]
        raise BoardError(f"the line to {self._line.port} loses too many replies")
