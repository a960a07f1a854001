"""The beat of a folded core: where in its slot each clock is."""

from amaranth import Const, Module, Mux, Signal, Value


class Slots:
    """Strobes and counters for any offset from the tick, built as they are asked for."""

    def __init__(self, fold: int) -> None:
        self.fold = fold
        self.m = Module()
        self._firsts: dict[int, Value] = {}
        self._steps: dict[int, Value] = {}
        self._phase = Signal(range(fold), name="phase")
        if fold > 1:
            self.m.d.sync += self._phase.eq(Mux(self._phase == fold - 1, 0, self._phase + 1))

    def first(self, offset: int) -> Value:
        """High on the clocks that are `offset` after a tick."""
        if self.fold == 1:
            return Const(1)
        offset %= self.fold
        if offset not in self._firsts:
            strobe = self._firsts[offset] = Signal(name=f"at_{offset}", init=offset == 0)
            self.m.d.sync += strobe.eq(self._phase == (offset - 1) % self.fold)
        return self._firsts[offset]

    def step(self, offset: int) -> Value:
        """Counts from 0 on those clocks: which of its nodes a lane has at that offset."""
        if self.fold == 1:
            return Const(0, 0)
        offset %= self.fold
        if offset == 0:
            return self._phase
        if offset not in self._steps:
            count = Signal(range(self.fold), name=f"step_{offset}", reset_less=True)
            self.m.d.sync += count.eq(Mux(self.first(offset - 1), 0, count + 1))
            self._steps[offset] = count
        return self._steps[offset]
