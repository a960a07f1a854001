"""From --deadline and --clock to clocks, and back."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from neurogas.cli import cores, values
from neurogas.errors import InputError
from neurogas.golden import PRESETS, Config
from neurogas.golden.limits import MAX_DEADLINE


class Clock(NamedTuple):
    mhz: Fraction
    #: Where it comes from, in words.
    source: str
    #: Those of the core that was timed, if one was.
    lanes: int | None = None

    def cycles(self, deadline: str) -> int:
        cycles = math.floor(values.seconds(deadline) * self.mhz * 10**6)
        if cycles > MAX_DEADLINE:
            raise InputError(f"--deadline can be at most {self.time(MAX_DEADLINE, math.floor)}")
        return max(1, cycles)

    def time(self, cycles: int, rounding=math.ceil) -> str:  # type: ignore[no-untyped-def]
        """As --deadline takes it, in four digits."""
        ns = cycles * 1000 / self.mhz
        digit = Fraction(10) ** (len(str(int(ns))) - 4)
        unit = next(u for u in ("s", "ms", "us", "ns") if ns >= values.NANOSECONDS[u] or u == "ns")
        return f"{float(rounding(ns / digit) * digit / values.NANOSECONDS[unit]):g}{unit}"

    @property
    def fields(self) -> dict[str, object]:
        return {"clock_mhz": float(self.mhz), "clock_source": self.source}

    def __str__(self) -> str:
        return f"{float(self.mhz):g} MHz, from {self.source}"

    def with_core(self, config: Config, preset: str | None) -> tuple[Config, Clock]:
        """A report's clock goes with its lanes, unless others were chosen. For a core that is not
        the report's, the source says so."""
        if self.lanes is None:
            return config, self
        timed = replace(
            PRESETS[preset or cores.DEFAULT_PRESET], lanes=self.lanes, algorithm=config.algorithm
        )
        if not config.lanes and config.nodes == timed.nodes and config.fold != timed.fold:
            config = replace(config, lanes=self.lanes)
        sizes = ("nodes", "dimensions", "input_bits", "fold", "list_length")
        if all(getattr(config, size) == getattr(timed, size) for size in sizes):
            return config, self
        return config, self._replace(source=f"{self.source}; this core's size was not timed")

    @contextmanager
    def naming_the_shortest(self, deadline: str, advice: str = "") -> Iterator[None]:
        from neurogas.golden.policies import TooShort

        try:
            yield
        except TooShort as error:
            raise InputError(
                f"--deadline {deadline} is too short at {float(self.mhz):g} MHz: {error}. "
                f"{advice}The shortest that would do is {self.time(error.clocks)}"
            ) from error


def clock_of(
    text: str | None, preset: str | None, board: str | None, port: str | None, algorithm: str
) -> Clock:
    if text is not None:
        return Clock(Fraction(f"{values.megahertz(text):.12g}"), "--clock")
    if port is not None:
        raise InputError("a deadline on a board needs --clock: give the one that `build` reported")
    from neurogas.boards.shipped import report_of

    name = preset or cores.DEFAULT_PRESET
    report = report_of(name, board and cores.board_named(board).name, algorithm)
    if report is None:
        raise InputError(f"there is no timing report of {name} on {board}; give --clock")
    source = f"the timing report of the preset {name} on {report['board']}"
    source += "" if report.get("real_time") else ", without the real-time logic"
    if report["algorithm"] != algorithm and algorithm != "gng-u":
        return Clock(Fraction(str(report["fmax_mhz"])), f"{source}, and for gng")
    return Clock(Fraction(str(report["fmax_mhz"])), source, report["lanes"])
