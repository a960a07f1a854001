"""The cycle model: on which slot the core accepts, releases, inserts and answers."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurogas.golden.bounds import Bounds
from neurogas.golden.config import Config
from neurogas.golden.growth import begin_round, round_size
from neurogas.golden.jobs import Job, first_top, job_slots
from neurogas.golden.learning import FLUSHED, INSERTED, LEARNT, RESCALED, SEEDED, STOPPED, present
from neurogas.golden.limits import ENDLESS
from neurogas.golden.net import Net, Scratch, compiled
from neurogas.golden.pipeline import Pipeline

NO_PATTERN = -1
_SWEEP, _BARRIER, _SEED, _INSERT, _SERVE, _CLEAR, _PLACE, _JOIN, _, _, _ADD_CORNER, _, _REPLY = (
    1 << job for job in Job
)

SCALARS = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("loop_slots", "settle_slots", "sweep_every", "first_top", "last_top", "lag", "hold"),
            *("slot", "open", "quiet_slots", "due", "command", "busy", "top", "until_sweep"),
            *("accepted", "released", "sweeps", "job", "repeats", "batch", "last_batch", "rounds"),
            *("fold", "base_reserve", "insertion_clocks", "reserve", "coming_reserve", "deadline"),
            *("rearming", "start", "armed", "running", "left", "closing", "ended_slots"),
        )
    ]
)


class Schedule(NamedTuple):
    #: One record of `SCALARS`.
    scalars: NDArray[Any]
    #: Jobs × highest slot in use.
    durations: NDArray[np.int64]
    #: The slots on which the pending patterns were accepted.
    accepted_on: NDArray[np.int64]


@cache
def job_durations(config: Config) -> NDArray[np.int64]:
    tops: Any = np.arange(config.nodes)
    return np.array([np.broadcast_to(job_slots(config, job, tops), config.nodes) for job in Job])


def after_reset(config: Config, lag: int) -> Schedule:
    pipeline = Pipeline(config)
    scalars = np.zeros(1, SCALARS)
    scalars["loop_slots"], scalars["settle_slots"] = pipeline.loop_slots, pipeline.settle_slots
    scalars["sweep_every"] = config.sweep_every if config.has_stamps else 0
    scalars["first_top"], scalars["last_top"] = first_top(config), config.nodes - 1
    scalars["lag"], scalars["due"] = lag, _CLEAR
    base = Bounds(config, config.max_lag, batch=0)
    scalars["batch"], scalars["rounds"], scalars["fold"] = 1, ENDLESS, config.fold
    scalars["base_reserve"] = base.reserve
    scalars["insertion_clocks"] = base.insertion_slots * config.fold
    return Schedule(scalars, job_durations(config), np.zeros(config.max_lag + 1, np.int64))


@compiled
def admits(schedule: Schedule) -> bool:
    """Whether the coming tick takes a pattern, given room for its winners."""
    s = schedule.scalars[0]
    return bool(s.open and s.accepted - s.released <= s.lag)


@compiled
def is_idle(schedule: Schedule) -> bool:
    s = schedule.scalars[0]
    return bool(s.quiet_slots >= s.settle_slots)


@compiled
def is_done(schedule: Schedule) -> bool:
    """The net is final: a deadline was near, or a stop was met."""
    s = schedule.scalars[0]
    return bool(s.ended_slots >= s.settle_slots)


@compiled
def replies(schedule: Schedule) -> bool:
    """Whether the coming tick completes a register access."""
    s = schedule.scalars[0]
    return bool(not s.busy and s.due == _REPLY)


@compiled
def listens(schedule: Schedule) -> bool:
    """Whether the coming tick notices a register access."""
    s = schedule.scalars[0]
    return bool(not s.busy and not s.due)


@compiled
def _dispatch(schedule: Schedule, pending: int) -> None:
    s = schedule.scalars[0]
    job = 0
    while not s.due >> job & 1:
        job += 1
    started = 1 << job
    if started == _BARRIER and pending:
        return
    s.due &= ~started
    s.job, s.busy = started, schedule.durations[job, s.top]
    if started == _SERVE:
        s.due |= s.command | _REPLY
    elif started == _INSERT:
        s.top = min(s.top + 1, s.last_top)
        s.repeats -= 1
        s.due |= _INSERT if s.repeats else 0
    elif started in (_PLACE, _JOIN, _ADD_CORNER):
        s.top = s.last_top
    elif started == _CLEAR:
        s.top = s.first_top
    if started in (_SWEEP, _CLEAR):
        s.until_sweep = s.sweep_every
        s.sweeps += started == _SWEEP


@compiled
def _jobs_after(schedule: Schedule, events: int) -> int:
    s = schedule.scalars[0]
    jobs = _BARRIER if events & (SEEDED | INSERTED | FLUSHED) else 0
    jobs |= _SEED if events & SEEDED else 0
    if events & INSERTED:
        jobs |= _INSERT
        s.repeats = begin_round(s)
        s.coming_reserve = s.base_reserve + round_size(s) * s.insertion_clocks
    if events & LEARNT:
        s.until_sweep -= 1
        jobs |= _SWEEP if events & RESCALED or s.until_sweep == 0 else 0
    return jobs


@compiled
def _keep_time(schedule: Schedule, events: int, pending: int) -> None:
    """The deadline's part of a tick. It sees the jobs as they were before."""
    s = schedule.scalars[0]
    working = (s.due | (s.job if s.busy else 0)) & (_SWEEP | _SEED | _INSERT)
    s.ended_slots += s.closing and not s.open and not pending and not working
    s.closing |= (s.armed and s.left < s.reserve) or (
        events != NO_PATTERN and events & STOPPED != 0
    )
    s.left -= s.fold * s.running
    s.running |= events != NO_PATTERN
    if s.job == _INSERT and s.busy == 2:
        s.reserve = s.coming_reserve
    elif s.job == _SERVE and s.busy == 1:
        s.reserve = s.base_reserve + round_size(s) * s.insertion_clocks
        if s.rearming:
            s.left, s.armed = s.deadline, s.deadline != 0
            s.running = s.closing = s.ended_slots = 0
        s.running |= s.start
        s.rearming = s.start = 0


@compiled
def tick(schedule: Schedule, events: int, asked: bool) -> None:
    """One slot, in which a pattern with `events` is accepted or `NO_PATTERN` is."""
    s = schedule.scalars[0]
    pending, listening, closing = s.accepted - s.released, listens(schedule), s.closing
    _keep_time(schedule, events, pending)
    ring = len(schedule.accepted_on)
    jobs = _BARRIER | _SERVE if asked and listening else 0
    if events != NO_PATTERN:
        jobs |= _jobs_after(schedule, events)
        if events & LEARNT:
            schedule.accepted_on[s.accepted % ring] = s.slot
            s.accepted += 1

    wanted = s.accepted - s.released > s.lag or s.due & _BARRIER or closing
    if wanted and pending and schedule.accepted_on[s.released % ring] + s.loop_slots <= s.slot:
        s.released += 1

    if s.busy:
        s.busy -= 1
    elif s.due:
        _dispatch(schedule, pending)
    s.due |= jobs
    s.open = listening and not jobs and not s.hold and not closing
    s.quiet_slots = s.quiet_slots + 1 if listening and not pending and events == NO_PATTERN else 0
    s.slot += 1


@compiled
def await_turn(schedule: Schedule) -> bool:
    """Run until a pattern would be taken. False if none will be, because the core is closing."""
    s = schedule.scalars[0]
    while not admits(schedule):
        if s.closing and not s.rearming:
            return False
        tick(schedule, NO_PATTERN, False)
    return True


@compiled
def ask(schedule: Schedule) -> None:
    """Run until a register access has been noticed."""
    while not listens(schedule):
        tick(schedule, NO_PATTERN, False)
    tick(schedule, NO_PATTERN, True)


@compiled
def finish(schedule: Schedule) -> None:
    """Run until idle, which only comes after a barrier or on closing."""
    while not is_idle(schedule):
        tick(schedule, NO_PATTERN, False)


@compiled
def offer(
    net: Net, schedule: Schedule, patterns: NDArray[np.int32], flush: bool, scratch: Scratch
) -> tuple[int, int]:
    """Offer patterns without a gap, to a reader that is always ready.

    Returns how many were taken, and the slot of the first.
    """
    first = 0
    for t in range(len(patterns)):
        if not await_turn(schedule):
            return t, first
        first = first if t else schedule.scalars[0].slot
        tick(schedule, present(net, patterns[t], flush and t == len(patterns) - 1, scratch), False)
    return len(patterns), first


def finish_run(schedule: Schedule, first_slot: int | None) -> int:
    """Returns the clocks from the pattern of `first_slot` until idle; 0 if there was none."""
    finish(schedule)
    s = schedule.scalars[0]
    return 0 if first_slot is None else int((s["slot"] - 1 - first_slot) * s["fold"] + 1)
