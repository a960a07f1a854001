"""Cases for every core."""

from neurogas.golden.registers import (
    Command,
    edge_limits,
    pack_edge,
)
from neurogas.sim.steps import Steps
from neurogas.sim.trace import Trace


class CommonCases(Steps):
    def episodes(self) -> Trace:
        config = self.config
        for episode in (self._paused, self._crowd, self.revival):
            yield from episode()
        yield from self._next_edges() if config.has_edges else ()

    def _paused(self) -> Trace:
        """Patterns wait while the core is on hold, and then pass it while it does not learn."""
        tracer = self.tracer
        yield from self._access("hold", 1)
        tracer.waiting.extend(self._any.scattered(12))
        yield from tracer.until(lambda: tracer.clocked.outputs.idle)
        for name in ("learning", "hold"):
            yield from self._access(name, 0)
        yield from tracer.stream()
        yield from self._read()

    def _crowd(self) -> Trace:
        """The last node, alone in the top corner, with its error nearly full; the others tie."""
        config, top = self.config, self._top
        places = {slot: 0 for slot in (0, 1, config.nodes // 2)} | {config.nodes - 1: top}
        yield from self._load(places, error=2**config.error_bits - 2, half_life=3)
        xs = [top - 1, top, top, top // 2, 0, 0, top // 2 + 1, 1] * 2
        yield from self.tracer.stream(map(self._any.pattern, xs))
        yield from self._read(*places)

    def revival(self) -> Trace:
        """The first pattern deletes the last node, which the pending second has as its winner.
        The third deletes it for good, and an insertion then takes its slot."""
        config, top = self.config, self._top
        places = {0: 0, 1: top // 4, min(2, config.nodes - 1): top}
        yield from self._load(places, error=1, age_limit=1, insert_every=5)
        xs = [top // 4, top, top // 4, top // 4, 0, 1]
        yield from self.tracer.stream(map(self._any.pattern, xs))
        yield from self._read(*places)

    def _next_edges(self) -> Trace:
        """The search for the next starts after what `edge` holds, but only if that was found."""
        last = min(3, self.config.nodes - 1)
        yield from self._load(dict.fromkeys(range(last + 1), 0), error=0)
        limits = edge_limits(self.config)
        for found in range(2):
            yield from self._access("node", 0)
            yield from self._access("edge", pack_edge(**limits | {"found": found}))
            yield from self._access("command", Command.NEXT_EDGE)
            yield from self._access("edge")
