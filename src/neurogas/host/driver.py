"""The one driver: it takes a net through a run on any device."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from neurogas.golden.device import Device, perform, read_state, write_settings, write_state
from neurogas.golden.draw import draw
from neurogas.host.net import Net
from neurogas.host.scale import Floats

#: Squares per chunk: few enough that a simulated core soon reports progress and hears Ctrl-C.
_CHUNK_SQUARES = 2**22


def learn(
    net: Net,
    points: Floats,
    patterns: int,
    device: Device,
    progress: Callable[[int], None] = lambda done: None,
) -> Net:
    """`net` after `patterns` random draws from `points`. `device.cycles` then describes the run.

    `progress` hears the patterns sent so far. Chunks make no barrier, so they change no result.
    """
    config, generator = net.config, net.draw
    store = net.scale.patterns(points, config.input_bits)
    perform(device, write_settings(config, net.settings))
    perform(device, write_state(net.state))
    chunk = max(256, _CHUNK_SQUARES // (config.nodes * config.dimensions))
    for start in range(0, patterns, chunk):
        end = min(start + chunk, patterns)
        indices = np.empty(end - start, np.int64)
        generator = draw(generator, len(store), indices)
        device.feed(store.take(indices, axis=0), flush=end == patterns)
        progress(end)
    state = perform(device, read_state(config))
    return replace(net, state=state, draw=generator, patterns=net.patterns + patterns)
