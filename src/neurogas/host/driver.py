"""The one driver: it takes a net through a run on any device."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from neurogas.errors import InputError
from neurogas.golden.device import (
    Device,
    Progress,
    node_for,
    perform,
    read_state,
    write_limits,
    write_settings,
    write_state,
)
from neurogas.golden.draw import skipped
from neurogas.golden.limits import NO_LIMITS, Limits, Stop
from neurogas.host.net import Net
from neurogas.host.scale import Floats


def learn(
    net: Net,
    points: Floats,
    patterns: int,
    device: Device,
    progress: Progress = lambda done: None,
    limits: Limits = NO_LIMITS,
    labels: NDArray[np.intp] | None = None,
) -> Net:
    """`net` after `patterns` random draws from `points`, or as many as `limits` let in.

    `labels` are their positions in `net.classes`. `device.cycles` then describes the run.
    """
    if limits != NO_LIMITS and not device.config.real_time:
        raise InputError("deadlines and stops need a real-time core")
    perform(device, write_settings(device.config, net.settings))
    # A board may have pins that this net does without.
    nodes = [node_for(device.config, node) for node in net.state.nodes]
    perform(device, write_state(replace(net.state, nodes=tuple(nodes))))
    if device.config.real_time:
        perform(device, write_limits(device.config, limits))
    store = net.scale.patterns(points, net.config.input_bits)
    store = store if labels is None else np.column_stack([store, labels.astype(store.dtype)])
    taken = device.replay(store, net.draw, patterns, progress)
    state = perform(device, read_state(net.config))
    return replace(net, state=state, draw=skipped(net.draw, taken), patterns=net.patterns + taken)


def stops_met(device: Device) -> list[str]:
    """Of the last run."""
    stops = device.config.real_time and device.config.grows
    ((word,),) = device.take_turns([[("stopped", None)]]) if stops else [[0]]
    return [str(cause.name).lower() for cause in Stop(word)]
