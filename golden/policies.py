"""The four ways to learn under a deadline, planned with the cycle model alone."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from neurogas.errors import InputError
from neurogas.golden.config import INSERT_EVERY_BITS, Config, ceil_div
from neurogas.golden.device import State
from neurogas.golden.limits import ENDLESS, MAX_DEADLINE, Limits, Policy, Rule
from neurogas.golden.settings import Settings
from neurogas.golden.stopwatch import Timing, timed

#: After `fill` has inserted the missing nodes, at least this many patterns follow for each node.
SETTLING_PER_NODE = 300


class TooShort(InputError):
    def __init__(self, job: str, clocks: int) -> None:
        super().__init__(f"{job} needs at least {clocks:,} clocks")
        self.clocks = clocks


@dataclass(frozen=True)
class Plan:
    policy: Policy
    #: The net's own, but for λ.
    settings: Settings
    state: State
    limits: Limits
    patterns: int
    cycles: int
    #: In the end, if none is deleted.
    nodes: int


class _Choice(NamedTuple):
    insert_every: int
    limits: Limits
    #: The patterns that must follow the last round.
    settling: int = 0


@dataclass(frozen=True)
class Planner:
    """For a net with `settings` and `state`, on the core `config`. One of fixed size is cut off."""

    config: Config
    settings: Settings
    state: State

    @property
    def _seeds_left(self) -> int:
        return min(self.config.seeds, self.settings.node_limit) - self.state.counters["seeded"]

    @property
    def _nodes(self) -> int:
        return len(self.state.nodes) + self._seeds_left

    @property
    def _missing(self) -> int:
        return max(0, self.settings.node_limit - self._nodes)

    def plan(self, policy: Policy, deadline: int, most_patterns: int = MAX_DEADLINE) -> Plan:
        """The policy's slowest choice that fits `deadline` clocks, run until the deadline."""
        steps, choose = self._choices(policy, deadline)

        def misses(step: int, clocks: int = deadline) -> bool:
            needed = self._needed(choose(step))
            return needed > most_patterns or self._time(choose(step), clocks, needed)[0] < needed

        if self._needed(choose(steps[0])) > most_patterns:
            raise InputError(f"{policy} needs at least {self._needed(choose(steps[0])):,} patterns")
        if misses(steps[0]):
            later = range(deadline, MAX_DEADLINE + 1)
            shortest = deadline + bisect_left(later, True, key=lambda d: not misses(steps[0], d))
            raise TooShort(policy if self.config.grows else "one pattern", shortest)
        low, high = 0, len(steps)
        if policy is Policy.FEWER_PATTERNS and self._missing:
            # Each try is a whole run, so start where the patterns of one say that λ must be.
            patterns = self._time(choose(steps[-1]), deadline, most_patterns).patterns
            low, high = _bracket(steps, patterns // self._missing, misses)
        choice = choose(steps[bisect_left(steps, True, low + 1, high, key=misses) - 1])
        patterns = self._time(choice, deadline, most_patterns).patterns
        # Again, since the last of them will carry the flush bit.
        timing = self._time(choice, deadline, patterns)
        added = timing.rounds if policy is Policy.CUT_OFF else self._missing
        limits = replace(choice.limits, deadline=deadline)
        nodes = self._nodes + min(added, self._missing)
        return Plan(policy, *self._with(choice), limits, patterns, timing.cycles, nodes)

    def _choices(
        self, policy: Policy, deadline: int
    ) -> tuple[Sequence[int], Callable[[int], _Choice]]:
        """From the quickest to the slowest."""
        missing, usual, keep = self._missing, self.settings.insert_every or 0, int(Rule.KEEP_NODES)

        def fewer_patterns(insert_every: int) -> _Choice:
            return _Choice(insert_every, Limits(rounds=missing, rules=keep))

        def several_insertions(batch: int) -> _Choice:
            rounds = ceil_div(missing, batch)
            return _Choice(usual, Limits(batch, missing - (rounds - 1) * batch, rounds, keep))

        def fill(singly: int) -> _Choice:
            limits = Limits(1, missing - singly, singly + 1, keep | int(Rule.SETTLE))
            return _Choice(usual, limits, SETTLING_PER_NODE * self.settings.node_limit)

        if policy is Policy.CUT_OFF:
            return [0], lambda _: _Choice(usual, Limits())
        if not missing:
            return [0], lambda _: _Choice(usual, Limits(rounds=0, rules=keep))
        slowest = min(max(1, deadline // (self.config.fold * missing)), 2**INSERT_EVERY_BITS - 1)
        return {
            Policy.FEWER_PATTERNS: (range(1, slowest + 1), fewer_patterns),
            Policy.SEVERAL_INSERTIONS: (range(missing, 0, -1), several_insertions),
            Policy.FILL: (range(missing), fill),
        }[policy]

    def _with(self, choice: _Choice) -> tuple[Settings, State]:
        counters = self.state.counters
        if not self.config.grows:
            return self.settings, self.state
        if choice.insert_every != self.settings.insert_every:
            counters = counters | {"until_insertion": choice.insert_every}
        settings = replace(self.settings, insert_every=choice.insert_every)
        return settings, replace(self.state, counters=counters)

    def _needed(self, choice: _Choice) -> int:
        """The fewest patterns with which `choice` does what it promises."""
        counters, rounds = self._with(choice)[1].counters, choice.limits.rounds
        growing = counters.get("until_insertion", 0) + (rounds - 1) * choice.insert_every
        return max(1, self._seeds_left + growing * (0 < rounds < ENDLESS) + choice.settling)

    def _time(self, choice: _Choice, deadline: int, patterns: int) -> Timing:
        settings, state = self._with(choice)
        limits = replace(choice.limits, deadline=deadline)
        return timed(self.config, settings, patterns, limits, state)


def _bracket(steps: Sequence[int], guess: int, misses: Callable[[int], bool]) -> tuple[int, int]:
    """Indices near `guess` of a step that fits, and of one that misses or of the end."""
    low, reach = min(guess, len(steps) - 1), 1
    while low and misses(steps[low]):
        low, reach = max(0, low - reach), 4 * reach
    while low + reach < len(steps) and not misses(steps[low + reach]):
        low, reach = low + reach, 4 * reach
    return low, min(low + reach, len(steps))
