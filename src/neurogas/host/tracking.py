"""One net, carried from frame to frame with a deadline for each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from neurogas.errors import EmptyInput, InputError
from neurogas.golden import Config
from neurogas.golden.device import Device
from neurogas.golden.limits import Policy
from neurogas.golden.policies import Planner, TooShort
from neurogas.host import controls, driver, prepare
from neurogas.host.net import Net
from neurogas.host.scale import Floats
from neurogas.readers import Dataset
from neurogas.readers.frames import Frame


class Tracked(NamedTuple):
    frame: Frame
    #: `None` for an empty frame, and for the net until a frame has had points.
    data: Dataset | None
    net: Net | None
    patterns: int = 0
    cycles: int = 0


def _read(frame: Frame) -> Dataset | None:
    try:
        return frame.read()
    except EmptyInput:
        return None


def at_unit_length(frame: Frame) -> Frame:
    return Frame(frame.name, lambda: controls.at_unit_length(frame.read()))


def first_data(frames: Sequence[Frame]) -> Dataset:
    for frame in frames:
        if data := _read(frame):
            return data
    raise InputError("every frame is empty")


def extent(frames: Sequence[Frame], first: Dataset) -> tuple[Floats, Floats]:
    """The box that holds all frames, as far as they can be read."""
    if first.image_size:
        return np.zeros(2), np.array(first.image_size, np.float64) - 1
    lows, highs = first.points.min(axis=0), first.points.max(axis=0)
    for frame in frames:
        try:
            data = _read(frame)
        except InputError:
            break
        if data and data.points.shape[1] != len(lows):
            break
        if data:
            lows = np.minimum(lows, data.points.min(axis=0))
            highs = np.maximum(highs, data.points.max(axis=0))
    return lows, highs


def paced(net: Net, core: Config, deadline: int, keep_pace: bool, course: Mapping[str, Any]) -> Net:
    """With the λ that fills it in one frame. Every later frame can then replace each node once.

    A schedule is as long as a frame, and starts anew with each.
    """
    policy = Policy.CUT_OFF if keep_pace or not core.grows else Policy.FEWER_PATTERNS
    try:
        plan = Planner(core, net.settings, net.state).plan(policy, deadline)
    except TooShort as error:
        raise TooShort("the first frame", error.clocks) from error
    if not core.grows:
        return prepare.rescheduled(net, plan.patterns, course)
    return replace(net, settings=plan.settings, state=plan.state)


def track(
    net: Net, frames: Sequence[Frame], deadline: int, device: Device, samples: int | None
) -> Iterator[Tracked]:
    for frame in frames:
        data = _read(frame)
        if data is None:
            yield Tracked(frame, None, net if net.patterns else None)
            continue
        prepare.check_within(net, data, "lies outside the range of the frames; give a --range")
        plan = Planner(device.config, net.settings, net.state).plan(Policy.CUT_OFF, deadline)
        points, labels, _ = prepare.sampled(net, data, samples, device.samples)
        before, net = net.patterns, net if net.config.grows else prepare.restarted(net)
        net = driver.learn(net, points, plan.patterns, device, limits=plan.limits, labels=labels)
        yield Tracked(frame, data, net, net.patterns - before, device.cycles)
